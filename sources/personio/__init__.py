import re
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from jobextract.extract.feeds import as_list, read_xml
from jobextract.source import Fields, Http, Json, Pages, Posting, Reply, Skip
from jobextract.source.employer import SUBDOMAIN, NamelessSource, titled
from jobextract.source.parts import pay_in, sections

if TYPE_CHECKING:
    from jobextract.workspace.raw import DownloadReport, RawStore

DE, COM = ".jobs.personio.de", ".jobs.personio.com"
NOT_HERE = (301, 302, 307, 308, 404)
OTHER_LANGUAGES = ("en", "de", "fr", "es", "nl", "it", "pt")
CONTACT = re.compile(r"(?:(?:your|dein|ihr)e? )?(?:contact(?:[ _]person)?|kontakt(?:person)?|ansprech\S+):?", re.I)
YEARS = {"lt-1": "0-1", "gt-15": "15+"}


class Personio(NamelessSource):
    """Boards on Personio. A target is a board's name or address: acme, or acme.jobs.personio.de."""

    name = vendor = "personio"
    known_target = "avian"
    default_base_url = "https://{target}.jobs.personio.de"
    default_delay = 2.0
    board_patterns = ("*.jobs.personio.de", "*.jobs.personio.com")
    addresses = (r"{board}\.jobs\.personio\.(?:de|com)",)
    board_name = SUBDOMAIN
    status_hints = {404: "Check the name. If it is right, its feed is off: read the board with `careers`."}
    no_board_statuses = (307,)  # to personio.com
    ignored_fields = ("department", "recruitingCategory", "keywords", "occupation", "occupationCategory")

    _given_as_com: frozenset[str | None] = frozenset()

    def fetch(self, raw: "RawStore", targets: Sequence[str]) -> "DownloadReport":
        """Note which boards were given at .com. A board's name is the same on both domains, so that its ids are."""
        self._given_as_com = frozenset(self.board(target) for target in targets if COM in target.lower())
        return super().fetch(raw, targets)

    def pages(self, http: Http, target: str) -> Pages:
        """Ask for the feed, and then in other languages while an ad lacks its text, which is in only some of them."""
        host, page = self._feed(http, target)
        yield page
        employer = page.context or {}
        for language in OTHER_LANGUAGES:
            if not (lacking := [job["id"] for job in self.extract(page) if not _description(job)]):
                return
            http.restart()
            other = http.get(f"{host}/xml?language={language}", context=employer | {"only": lacking}, accept=(400, 404))
            if other.status == 200:
                yield (page := other)

    def _feed(self, http: Http, target: str) -> tuple[str, Reply]:
        """Return the host that serves the board's feed, and the feed. A board may be on only one of the two domains."""
        hosts = list(dict.fromkeys([self.host(target), self.host(target).replace(DE, COM)]))
        *first, last = reversed(hosts) if target in self._given_as_com else hosts

        def about(host: str, feed: Reply) -> Json:
            is_named = feed.status != 200 or all(job.get("subcompany") for job in self.entries(feed))
            return {} if is_named else self.ask_employer(http, f"{host}/", titled("Jobs (?:at|bei) (.+)"))

        for host in first:
            if (page := http.get(f"{host}/xml", about=partial(about, host), accept=NOT_HERE)).status == 200:
                return host, page
        return last, http.get(f"{last}/xml", about=partial(about, last))

    def entries(self, reply: Reply) -> list[Json]:
        return as_list(read_xml(reply.body, "workzag-jobs").get("position"))

    def extract(self, reply: Reply) -> list[Json]:
        only = (reply.context or {}).get("only")
        return [job for job in self.entries(reply) if only is None or job.get("id") in only]

    def normalise(self, ad: Fields) -> Posting:
        if "only" in ad.context and not _description(ad.data):
            raise Skip("no_text_in_language")
        ad.ignore("jobDescriptions")
        host = self.default_host(ad.target or "")
        years = ad.get("yearsOfExperience")
        return Posting(
            source_id=ad.require("id"),
            title=ad.get("name"),
            url=f"{host.replace(DE, COM) if COM in ad.fetched_from else host}/job/{ad.get('id')}",
            description=_description(ad.data),
            company=ad.get("subcompany") or self.employer(ad),
            posted=ad.get("createdAt"),
            location=[ad.get("office"), *as_list(ad.get("additionalOffices.office"))],
            employment_type=[ad.get("schedule"), ad.get("employmentType")],
            seniority=ad.get("seniority"),
            experience=years and f"{YEARS.get(years, years)} years",
            salary=pay_in(ad.get("salaryInformation"), currency="currencyCode", period="type"),
        )


def _description(job: Json) -> str | None:
    parts = as_list((job.get("jobDescriptions") or {}).get("jobDescription"))
    return sections(
        (part.get("name"), part.get("value"))
        for part in parts
        if part and not CONTACT.fullmatch(part.get("name") or "")
    )
