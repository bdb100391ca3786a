from urllib.parse import quote

from jobextract.extract.pages import Page, find_ads
from jobextract.source import Fields, Http, Json, Pages, Pay, Posting, Reply
from jobextract.source.api import DetailSource
from jobextract.source.employer import SUBDOMAIN, EmployerSource
from jobextract.source.parts import address_in


class Breezy(DetailSource, EmployerSource):
    """Boards on Breezy HR. A target is a board's name or address: acme, or acme.breezy.hr."""

    name = vendor = "breezy"
    known_target = "matroid"
    default_base_url = "https://{target}.breezy.hr"
    board_patterns = ("*.breezy.hr",)
    addresses = (r"(?!(?:gallery-cdn|developer)\.){board}\.breezy\.hr",)
    board_name = SUBDOMAIN
    no_board_statuses = (302,)  # to breezy.hr
    entries_are_ads = True  # the list has all but the text, and some pages are refused
    min_fill = {"title": 0.99, "url": 0.99, "posted_at": 0.9}
    ignored_fields = ("friendly_id", "department")

    def pages(self, http: Http, target: str) -> Pages:
        return [http.get(f"{self.host(target)}/json")]

    def detail_url(self, target: str, entry: Json) -> str:
        return f"{self.host(target)}/p/{quote(entry.get('friendly_id') or entry['id'], safe='')}"

    def detail(self, reply: Reply) -> Json:
        for ad in find_ads(Page(reply)):
            if isinstance(ad, dict):
                return {"page": ad}
        raise ValueError("no ad on the page")

    def normalise(self, ad: Fields) -> Posting:
        main = ad.get("location")
        places = ad.get("locations") or ([main] if main else [])
        return Posting(
            source_id=ad.require("id"),
            title=ad.get("name"),
            url=ad.get("url"),
            description=ad.get("page.description"),
            company=ad.get("company.name"),
            company_logo=ad.get("company.logo_url"),
            posted=ad.get("published_date"),
            location=[address_in(place, "city", "state.name", "country.id") for place in places],
            work_mode=[_mode(place) for place in places[:1]],
            employment_type=ad.get("type.id"),
            salary=Pay(value=ad.get("salary"), currency=ad.get("page.baseSalary.currency")),
        )


def _mode(place: Json) -> str | None:
    """Return a place's work mode. `is_remote` alone does not tell, since it is true for hybrid ads too."""
    if not place.get("is_remote"):
        return None
    return "hybrid" if (place.get("remote_details") or {}).get("value") == "hybrid" else "remote"
