import re
from functools import cache
from urllib.parse import quote

from jobextract.download.failures import TooLarge
from jobextract.download.paging import by_offset
from jobextract.source import Address, Fields, Http, Pages, Posting
from jobextract.source.employer import NamelessSource, titled
from jobextract.source.parts import pay_in, placed, sections


class Lever(NamelessSource):
    """Boards on Lever. A target is a board's name or address: acme, eu/acme, or jobs.lever.co/acme."""

    name = "lever"
    known_target = "idealistconsulting"
    default_base_url = "https://api.lever.co"
    board_patterns = ("jobs.lever.co/*", "jobs.eu.lever.co/*")
    addresses = (
        r"jobs\.(?P<eu>eu\.)?lever\.co/{board}",
        r"api\.(?P<eu>eu\.)?lever\.co/v0/postings/{board}",
    )
    keeps_case = True
    blocks_ccbot = True  # since October 2025
    ignored_fields = (
        *("descriptionPlain", "descriptionBody", "descriptionBodyPlain", "opening", "openingPlain"),
        *("additionalPlain", "salaryDescriptionPlain"),
    )

    @classmethod
    def board_in(cls, address: re.Match[str]) -> str:
        return ("eu/" if address["eu"] else "") + address["board"]

    @classmethod
    def board(cls, target: str) -> str | None:
        return super().board(re.sub(r"(?i)^\s*eu/", "jobs.eu.lever.co/", target))

    def default_host(self, target: str) -> str:
        return "https://api.eu.lever.co" if "/" in target else self.default_base_url

    def pages(self, http: Http, target: str) -> Pages:
        url = f"{self.host(target)}/v0/postings/{quote(target.removeprefix('eu/'))}?mode=json"
        name = cache(lambda: self.ask_employer(http, self.board_page(target), titled("(.+)")))
        try:
            return [http.get(url, about=lambda _: name())]
        except TooLarge:
            return by_offset(http, lambda skip: http.get(f"{url}&limit=500&skip={skip}", about=lambda _: name()))

    def normalise(self, ad: Fields) -> Posting:
        lists = [(part.get("text"), f"<ul>{part.get('content') or ''}</ul>") for part in ad.get("lists") or ()]
        closing = [(None, ad.get("salaryDescription")), (None, ad.get("additional"))]
        first = placed(ad.get("categories.location"), Address(country=ad.get("country")))
        return Posting(
            source_id=ad.require("id"),
            title=ad.get("text"),
            url=ad.get("hostedUrl"),
            apply_url=ad.get("applyUrl"),
            description=sections([(None, ad.get("description")), *lists, *closing]),
            company=self.employer(ad),
            posted=ad.get("createdAt"),
            location=[*first, *(ad.get("categories.allLocations") or ())],
            country_hint=ad.get("country"),
            work_mode=ad.get("workplaceType"),
            employment_type=ad.get("categories.commitment"),
            seniority=ad.get("categories.level"),
            salary=pay_in(ad.get("salaryRange"), period="interval"),
        )
