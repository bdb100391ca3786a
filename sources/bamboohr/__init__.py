from urllib.parse import quote

from jobextract.download.paging import one_page
from jobextract.source import Address, Fields, Http, Json, Pages, Posting, Reply
from jobextract.source.api import DetailSource
from jobextract.source.employer import SUBDOMAIN, NamelessSource

MODES = {"0": "on-site", "1": "remote", "2": "hybrid"}


class BambooHR(DetailSource, NamelessSource):
    """Boards on BambooHR. A target is a board's name or address: acme, or acme.bamboohr.com/careers."""

    name = vendor = "bamboohr"
    known_target = "curtinmaritime"
    default_base_url = "https://{target}.bamboohr.com"
    board_patterns = ("*.bamboohr.com",)
    addresses = (r"(?!(?:resources|staticfe|images\d*)\.){board}\.bamboohr\.com",)
    board_name = SUBDOMAIN
    no_board_statuses = (302,)  # to www.bamboohr.com, or to a notice that the account has expired
    entries_at = "result"
    ignored_fields = (
        *("departmentId", "departmentLabel", "jobCategoryId", "jobOpeningStatus", "isRemote", "seekPromoted"),
    )

    def pages(self, http: Http, target: str) -> Pages:
        url = f"{self.host(target)}/careers/list"  # an expired account redirects within its host
        return one_page(http, lambda: http.get(url, redirects="none"), total=lambda page: page["meta"]["totalCount"])

    def detail_url(self, target: str, entry: Json) -> str:
        return f"{self.host(target)}/careers/{quote(str(entry['id']), safe='')}/detail"

    def detail_context(self, http: Http, target: str) -> Json:
        url = f"{self.host(target)}/careers/company-info"
        return self.ask_employer(http, url, lambda reply: reply.json()["result"]["name"], page=False)

    def detail(self, reply: Reply) -> Json:
        return dict(reply.json()["result"]["jobOpening"])

    def normalise(self, ad: Fields) -> Posting:
        return Posting(
            source_id=ad.require("id"),
            title=ad.get("jobOpeningName"),
            url=ad.get("jobOpeningShareUrl"),
            description=ad.get("description"),
            company=self.employer(ad),
            posted=ad.get("datePosted"),
            location=[_address(ad.get("location") or {}), _address(ad.get("atsLocation") or {})],  # office, remote
            work_mode=MODES.get(str(ad.get("locationType"))),
            employment_type=ad.get("employmentStatusLabel"),
            seniority=ad.get("minimumExperience"),
            salary=ad.get("compensation"),
        )


def _address(place: Json) -> Address:
    region, country = place.get("state") or place.get("province"), place.get("addressCountry") or place.get("country")
    return Address(city=place.get("city"), region=region, country=country)
