"""Two months of a job board: each night's table against a model of what the employers show."""

import random
from collections import defaultdict
from datetime import timedelta

import pytest

from tests.support.ads import rows

NIGHTS = 60
FAST_CLOCK = 33
SEEN = ("last_seen", "fetched_at", "fetched_from", "raw_file", "raw_position", "_hash", "_sighting_hash")


class Model:
    """What the table may say of one employer's ads, given the delays that the manual states."""

    def __init__(self, employer):
        self.employer = employer
        self.open = set()
        self.versions = defaultdict(list)  # by number: the ad on each night that the board could be read
        self.last_listed, self.not_found, self.is_held, self.is_followed = None, 0, False, True

    def see(self, today, is_followed):
        """Take a night, and return True if the run must report a problem."""
        listed, self.is_followed = self.employer.listed, is_followed
        if not is_followed:
            return False
        if self.employer.status != 200:
            self.not_found += self.employer.status == 404
            self.open = set() if self.not_found >= 3 else self.open
            return self.employer.status != 404 or self.not_found <= 3
        lost = self.open - listed.keys()
        is_mass_loss = bool(lost) and (not listed or (len(self.open) >= 10 and 2 * len(lost) > len(self.open)))
        self.is_held, self.not_found = is_mass_loss and not self.is_held, 0
        self.open = set(listed) | (self.open if self.is_held else set())
        self.last_listed = self.last_listed if self.is_held else today
        for number, ad in listed.items():
            self.versions[number].append(ad)
        return self.is_held

    def allowed(self, number):
        """Return the ad's values as last shown or, where each ad takes a request, as shown within a week."""
        lag = 7 if self.employer.system in ("workday", "careers") else 1
        return [(ad.title, ad.pay, ad.visa, ad.remote, ad.deadline) for ad in self.versions[number][-lag:]]

    def status(self, number, deadline, today):
        if number not in self.open:
            return "closed"
        if deadline and deadline < today and not (self.is_followed and self.last_listed > deadline):
            return "expired"
        return "open" if self.is_followed else "unknown"


def play(night, world, chance, reposts):
    """Let the employers and the operator act before a night's run."""
    alder, cedar, birch, tarn, elm, fir = world.employers.values()
    for employer in (alder, cedar, birch, tarn):
        deadline = None if employer is cedar else world.day(chance.randint(2, 9))
        number = chance.choice([each for each in employer.ads if each > 3])
        edits = [{"pay": 50_000 + 100 * night}, {"pay": None}, {"visa": False}, {"remote": False}, {"deadline": None}]
        edits += [{"deadline": deadline}, {"text": "The details will follow.", "pay": None, "visa": False}]
        employer.edit(number, **chance.choice(edits))
        if chance.random() < 0.4:
            employer.post(100 + night, pay=41_000, visa=True, remote=True, deadline=deadline)
        if chance.random() < 0.3 and len(employer.ads) > 11:
            del employer.ads[chance.choice([each for each in employer.ads if each > 3])]
    if night == 5:  # a repost without the pay, which is later retitled
        alder.post(0, title=alder.ads[1].title, text=alder.ads.pop(1).text)
        reposts[alder.board, 1] = 0
    if night == 9:
        alder.edit(0, title=f"Senior {alder.ads[0].title}")
    if night == 12:
        del tarn.ads[2]
    if night == 16:  # an address is used again
        tarn.post(2, title="Wheelwright", pay=39_000)
    if night == 18:
        elm.edit(1, deadline=world.day(3))
        cedar.edit(2, text=f"{cedar.ads[2].text} Join us \ud83d")
    alder.shown = slice(0) if night == 14 else slice(None)
    cedar.shown = slice(2) if night in (26, 27) else slice(None)
    for employer in world.employers.values():
        employer.status = 503 if 20 <= night <= 22 else 200
    if 40 <= night <= 46:
        elm.status = 404
    if night == 50:
        del world.followed[fir.board]
    if night in (30, 55):
        assert world.workspace.compact("7d")["bytes"] > 0
    if night == 44:
        world.workspace.store.remove("cache")


@pytest.mark.slow
def test_sixty_nights(world, db):
    boards = {"alder": "greenhouse", "cedar": "lever", "birch": "workday", "tarn": "careers"}
    boards |= {"elm": "greenhouse", "fir": "lever"}
    models = [
        Model(world.add(system, board, 3 if len(board) == 3 else 12, pay=41_000, visa=True, remote=True))
        for board, system in boards.items()
    ]
    chance, reposts, removed, ids = random.Random(7), {}, set(), {}
    client, cursor = {}, 0
    for night in range(1, NIGHTS + 1):
        play(night, world, chance, reposts)
        if night in (24, 36):
            employer = world.employers["birch" if night == 24 else "cedar"]
            world.workspace.remove(world.address(employer, 3), erase=night == 36)
            removed.add((employer.board, 3))
        report = world.night(clock_error=timedelta(days=365 * (night == FAST_CLOCK)))
        troubled = [model.see(world.today, model.employer.board in world.followed) for model in models]
        assert bool(report.problems) == any(troubled), (night, report.problems)

        world.workspace.publish(db.url)
        published = {job["id"]: job for job in db.records("jobs")}
        if night == 1:
            db("CREATE TABLE bookmarks (id text REFERENCES job_ids); INSERT INTO bookmarks SELECT id FROM jobs")
        by_address = {job["url"]: job for job in published.values()}
        for model in models:
            for number in model.versions:
                key = model.employer.board, number
                if key in removed or key in reposts:
                    continue
                job = by_address.pop(world.address(model.employer, number))
                values = job["title"], job["salary_min"], job["visa_sponsorship"] == "offered"
                assert (*values, job["work_mode"] == "remote", job["expires_at"]) in model.allowed(number), (night, key)
                assert job["status"] == model.status(number, job["expires_at"], world.today), (night, key)
                first = next((old for old, new in reposts.items() if (old[0], new) == key), key)
                assert ids.setdefault(first, job["id"]) == job["id"], (night, key)
        assert not by_address, night

        for sequence, job_id in db("SELECT sequence, job_id FROM changes WHERE sequence > %s ORDER BY 1", cursor):
            cursor += 1
            assert sequence == cursor
            client[job_id] = published.get(job_id)
        assert {id: without_sightings(job) for id, job in client.items() if job} == {
            id: without_sightings(job) for id, job in published.items()
        }, night
    kinds = {row["change"] for row in rows(world.workspace, "changes")}
    assert kinds == {"new", "edited", "closed", "reopened", "removed"} and cursor < 10 * NIGHTS


def without_sightings(job):
    return {name: value for name, value in job.items() if name not in SEEN}
