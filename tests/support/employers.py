"""Invented employers on Greenhouse, Lever, Workday and a site of their own, whose ads a test edits night by night."""

import json
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime, time, timedelta

import pytest
import time_machine

from tests.support.ads import prose, rows
from tests.support.server import Answer, Server

FIRST_NIGHT = date(2026, 3, 2)
VISA = "We offer visa sponsorship for this role."
TRADES = "Cooper Farrier Thatcher Glazier Mason Joiner Weaver Potter Saddler Chandler Fletcher Tanner".split()


@dataclass(frozen=True)
class Ad:
    title: str
    text: str
    pay: int | None = None
    visa: bool = False
    remote: bool = False
    deadline: date | None = None

    @property
    def html(self):
        pay = f"The salary is £{self.pay:,} a year." if self.pay else ""
        return "".join(f"<p>{line}</p>" for line in (self.text, pay, VISA * self.visa) if line)


@dataclass
class Employer:
    system: str
    board: str
    ads: dict = field(default_factory=dict)  # by number
    status: int = 200  # of its listing
    detail_status: int = 200
    shown: slice = field(default_factory=lambda: slice(None))  # the part of its ads that it lists

    @property
    def name(self):
        return self.board.title() + " Works" * (self.system != "workday")  # there it is the tenant's

    @property
    def listed(self):
        return dict(list(self.ads.items())[self.shown])

    def post(self, number, **values):
        usual = {"title": f"{TRADES[number % 12]} {number}0", "text": prose(f"{self.board} {number}")}
        self.ads[number] = Ad(**usual | values)

    def edit(self, number, **values):
        self.ads[number] = replace(self.ads[number], **values)


class World:
    """Each `night()` is a plain `run` of the workspace, a day after the one before."""

    def __init__(self, workspace, server, clock):
        self.workspace, self.server, self.clock = workspace, server, clock
        self.employers, self.followed, self.today, self.settings = {}, {}, FIRST_NIGHT - timedelta(days=1), ""

    def add(self, system, board, count, **values):
        employer = self.employers[board] = Employer(system, board)
        for number in range(1, count + 1):
            employer.post(number, **values)
        self.followed[board] = getattr(self, f"_{system}")(employer)
        return employer

    def night(self, days=1, clock_error=timedelta(0)):
        self.today += timedelta(days=days)
        self.clock.move_to(datetime.combine(self.today, time(3, 17), UTC) + clock_error)
        self.server.requests.clear()
        self.configure()
        return self.workspace.run(workers=1)

    def configure(self):
        tables = ""
        for system in dict.fromkeys(self.employers[board].system for board in self.followed):
            targets = [target for board, target in self.followed.items() if self.employers[board].system == system]
            tables += f"[sources.{system}]\ntargets = {targets}\ndelay = 0\nretries = 0\n{self.settings}\n"
            tables += f'base_url = "{self.server.url}"\n' * (system != "careers")
        self.workspace.store.write("jobextract.toml", tables.encode())

    def day(self, ahead):
        return self.today + timedelta(days=ahead)

    def job(self, employer, number):
        """Return the job that has this ad's address."""
        return self.workspace.show(self.address(employer, number))

    def statuses(self, employer):
        return [job["status"] for job in rows(self.workspace) if job["company"] == employer.name]

    def address(self, employer, number):
        if employer.system == "careers":
            return f"{self.server.url}/{employer.board}/jobs/role-{number}"
        return f"https://jobs.{employer.board}.example/ad/{number}"

    def _on(self, route, employer, body):
        self.server.on(route, lambda request: Answer(body(request), employer.status))

    def _on_detail(self, route, employer, body):
        def answer(request):
            number = int(request.path.rpartition("-")[2])
            status = employer.detail_status if number in employer.ads else 404
            return Answer(body(number, employer.ads[number]) if status == 200 else "No such page", status)

        self.server.on(route, answer)

    def _greenhouse(self, employer):
        def entry(number, ad):
            return {
                "id": number,
                "title": ad.title,
                "absolute_url": self.address(employer, number),
                "company_name": employer.name,
                "content": ad.html,
                "first_published": "2026-03-01T09:00:00Z",
                "application_deadline": ad.deadline and ad.deadline.isoformat(),
                "location": {"name": "Leeds, UK"},
                "metadata": [{"name": "Location Type", "value": "Remote"}] * ad.remote,
            }

        route = f"/v1/boards/{employer.board}/jobs"
        self._on(route, employer, lambda _: {"jobs": [entry(*each) for each in employer.listed.items()]})
        return employer.board

    def _lever(self, employer):
        def entry(number, ad):
            return {
                "id": f"ad-{number}",
                "text": ad.title,
                "hostedUrl": self.address(employer, number),
                "description": ad.html,
                "createdAt": 1772355600000,
                "categories": {"location": "Leeds, UK"},
                "workplaceType": "remote" if ad.remote else "unspecified",
            }

        self.server.on(f"/{employer.board}", f"<title>{employer.name}</title>")
        self._on(
            f"/v0/postings/{employer.board}", employer, lambda _: [entry(*each) for each in employer.listed.items()]
        )
        return employer.board

    def _workday(self, employer):
        def search(request):
            entries = [
                {"title": ad.title, "externalPath": f"/job/Leeds/Role_R-{number}", "postedOn": str(self.today)}
                for number, ad in employer.listed.items()
            ]
            return {"total": len(entries), "jobPostings": entries[request.json()["offset"] :][:20]}

        def detail(number, ad):
            info = {
                "title": ad.title,
                "jobDescription": ad.html,
                "externalUrl": self.address(employer, number),
                "location": "Leeds, UK",
                "startDate": "2026-03-01",
                "postedOn": str(self.today),
                "endDate": ad.deadline and ad.deadline.isoformat(),
                "remoteType": "Remote" if ad.remote else None,
            }
            return {"jobPostingInfo": info}

        api = f"/wday/cxs/{employer.board}/external"
        self._on(f"{api}/jobs", employer, search)
        self._on_detail(f"{api}/job/*", employer, detail)
        return f"{employer.board}.wd5.myworkdayjobs.com/External"

    def _careers(self, employer):
        def links(_):
            found = (f'<a href="{self.address(employer, n)}">{ad.title}</a>' for n, ad in employer.listed.items())
            return "".join(found) or "<p>There are no open positions at the moment.</p>"

        def page(_, ad):
            markup = {
                "@type": "JobPosting",
                "title": ad.title,
                "description": ad.html,
                "hiringOrganization": employer.name,
                "datePosted": "2026-03-01",
                "validThrough": ad.deadline and ad.deadline.isoformat(),
                "jobLocation": "Leeds, UK",
                "jobLocationType": "TELECOMMUTE" if ad.remote else None,
            }
            return f'<!-- served {self.today} --><script type="application/ld+json">{json.dumps(markup)}</script>'

        self._on(f"/{employer.board}/jobs", employer, links)
        self._on_detail(f"/{employer.board}/jobs/*", employer, page)
        return f"{self.server.url}/{employer.board}/jobs"


@pytest.fixture
def world(workspace):
    with Server() as server, time_machine.travel(datetime.combine(FIRST_NIGHT, time(), UTC)) as clock:
        yield World(workspace, server, clock)
