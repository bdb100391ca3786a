from collections.abc import Iterable
from typing import TYPE_CHECKING
from urllib.parse import quote

from jobextract.normalise.place.hints import country_code
from jobextract.source import Address, Fields, Json, Pay, Posting, Reply
from jobextract.source.employer import EmployerSource, titled
from jobextract.source.parts import pay_range, placed

if TYPE_CHECKING:
    from jobextract.download.recorder import Recorder

PERIODS = {
    "1 YEAR": "year",
    "1 MONTH": "month",
    "2 WEEK": "fortnight",
    "1 WEEK": "week",
    "1 DAY": "day",
    "1 HOUR": "hour",
}


class Ashby(EmployerSource):
    """Boards on Ashby. A target is a board's name or address: acme, or jobs.ashbyhq.com/acme."""

    name = "ashby"
    default_base_url = "https://api.ashbyhq.com"
    board_patterns = ("jobs.ashbyhq.com/*",)
    addresses = (r"jobs\.ashbyhq\.com/{board}", r"api\.ashbyhq\.com/posting-api/job-board/{board}")
    entries_at = "jobs"
    ignored_fields = ("department", "team", "isListed", "isRemote", "descriptionPlain")  # hybrid ads are `isRemote` too

    def pages(self, http: "Recorder", target: str) -> Iterable[Reply]:
        url = f"{self.host(target)}/posting-api/job-board/{quote(target)}?includeCompensation=true"
        return [http.get(url, about=lambda _: self.ask_employer(http, self.board_page(target), titled("(.+) Jobs")))]

    def entries(self, reply: Reply) -> list[Json]:
        return [job for job in super().entries(reply) if job.get("isListed") is not False]

    def normalise(self, ad: Fields) -> Posting:
        places = [{"location": ad.get("location"), "address": ad.get("address")}, *(ad.get("secondaryLocations") or ())]
        pay = _pay(ad.get("compensation.summaryComponents") or [])
        return Posting(
            source_id=ad.require("id"),
            title=ad.get("title"),
            url=ad.get("jobUrl"),
            apply_url=ad.get("applyUrl"),
            description=ad.get("descriptionHtml"),
            company=ad.context.get("employer"),
            posted=ad.get("publishedAt"),
            location=[part for place in places for part in placed(place.get("location"), _address(place))],
            country_hint=country_code(_address(places[0]).country),
            work_mode=ad.get("workplaceType"),
            employment_type=ad.get("employmentType"),
            salary=None if ad.get("shouldDisplayCompensationOnJobPostings") is False else pay,
        )


def _address(place: Json) -> Address:
    address = place.get("address") or {}
    parts = address.get("postalAddress") or address  # the documentation shows secondary places without the wrapper
    return Address(
        city=parts.get("addressLocality"), region=parts.get("addressRegion"), country=parts.get("addressCountry")
    )


def _pay(components: list[Json]) -> Pay | None:
    """Equity and bonuses sit in the same list."""
    for part in components:
        if part.get("compensationType") == "Salary":
            period = PERIODS.get(part.get("interval", ""), "other")
            return pay_range(part.get("minValue"), part.get("maxValue"), part.get("currencyCode"), period)
    return None
