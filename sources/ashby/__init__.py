from urllib.parse import quote

from jobextract.normalise.place.hints import country_code
from jobextract.source import Address, Fields, Http, Json, Pages, Posting, Reply
from jobextract.source.employer import NamelessSource, titled
from jobextract.source.parts import address_in, pay_in, placed


class Ashby(NamelessSource):
    """Boards on Ashby. A target is a board's name or address: acme, or jobs.ashbyhq.com/acme."""

    name = "ashby"
    known_target = "browserbase"
    default_base_url = "https://api.ashbyhq.com"
    board_patterns = ("jobs.ashbyhq.com/*",)
    addresses = (r"jobs\.ashbyhq\.com/{board}", r"api\.ashbyhq\.com/posting-api/job-board/{board}")
    entries_at = "jobs"
    # Hybrid ads are `isRemote` too.
    ignored_fields = ("id", "department", "team", "isListed", "isRemote", "descriptionPlain")

    def pages(self, http: Http, target: str) -> Pages:
        url = f"{self.host(target)}/posting-api/job-board/{quote(target)}?includeCompensation=true"
        return [http.get(url, about=lambda _: self.ask_employer(http, self.board_page(target), titled("(.+) Jobs")))]

    def entries(self, reply: Reply) -> list[Json]:
        return [job for job in super().entries(reply) if job.get("isListed") is not False]

    def entry_id(self, entry: Json) -> str | None:
        """Return the `id`, else the end of the ad's URL, since the documentation promises no `id`."""
        return entry.get("id") or (entry.get("jobUrl") or "").rstrip("/").rpartition("/")[2] or None

    def normalise(self, ad: Fields) -> Posting:
        places = [{"location": ad.get("location"), "address": ad.get("address")}, *(ad.get("secondaryLocations") or ())]
        parts = ad.get("compensation.summaryComponents") or ()  # equity and bonuses too
        salary = next((part for part in parts if part.get("compensationType") == "Salary"), None)
        pay = pay_in(salary, "minValue", "maxValue", "currencyCode", "interval")
        return Posting(
            source_id=self.entry_id(ad.data) or ad.require("id"),
            title=ad.get("title"),
            url=ad.get("jobUrl"),
            apply_url=ad.get("applyUrl"),
            description=ad.get("descriptionHtml"),
            company=self.employer(ad),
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
    return address_in(parts, "addressLocality", "addressRegion", "addressCountry")
