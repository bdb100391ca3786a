from urllib.parse import quote

from jobextract.download.paging import by_offset
from jobextract.source import Fields, Http, Json, Pages, Posting
from jobextract.source.api import DetailSource
from jobextract.source.employer import EmployerSource
from jobextract.source.parts import address_in, pay_in, reference, sections
from jobextract.util.progress import log


class SmartRecruiters(DetailSource, EmployerSource):
    """Boards on SmartRecruiters. A target is a board's name or address: acme, or jobs.smartrecruiters.com/Acme."""

    name = "smartrecruiters"
    known_target = "equinox"
    default_base_url = "https://api.smartrecruiters.com"
    default_delay = 0.2  # half of the documented ten requests a second
    board_patterns = ("jobs.smartrecruiters.com/*", "careers.smartrecruiters.com/*")
    addresses = (
        r"jobs\.smartrecruiters\.com/(?:oneclick-ui|external-referrals)/company/{board}",
        r"(?:jobs|careers)\.smartrecruiters\.com/(?!oneclick-ui|my-applications|sr-jobs){board}",
        r"api\.smartrecruiters\.com/v1/companies/{board}",
    )
    board_name = r"\w[\w-]{0,99}"
    detail_field = "jobAd"
    entries_at = "content"
    ignored_fields = (
        *("uuid", "jobId", "jobAdId", "defaultJobAd", "ref", "referralUrl", "active", "visibility", "creator"),
        *("department", "function", "customField", "language"),
    )

    def pages(self, http: Http, target: str) -> Pages:
        url = f"{self._postings(target)}?limit=100&offset="
        for page in by_offset(http, lambda offset: http.get(f"{url}{offset}"), total=lambda page: page["totalFound"]):
            if page.url.endswith("offset=0") and not self.entries(page):
                log.warning("smartrecruiters %s: no ads. An unknown board looks the same, so check the name.", target)
            yield page

    def detail_url(self, target: str, entry: Json) -> str:
        return f"{self._postings(target)}/{quote(str(entry['id']), safe='')}"

    def normalise(self, ad: Fields) -> Posting:
        parts = (ad.get("jobAd.sections") or {}).values()
        return Posting(
            source_id=ad.require("id"),
            title=ad.get("name"),
            url=ad.get("postingUrl"),
            apply_url=ad.get("applyUrl"),
            requisition_id=reference(ad.get("refNumber")),
            description=sections((part.get("title"), part.get("text")) for part in parts),
            company=ad.get("company.name"),
            company_industry=ad.get("industry.label"),
            posted=ad.get("releasedDate"),
            location=address_in(ad.get("location")),
            work_mode=next((mode for mode in ("hybrid", "remote") if ad.get(f"location.{mode}")), None),
            employment_type=ad.get("typeOfEmployment.label") or ad.get("typeOfEmployment.id"),
            seniority=ad.get("experienceLevel.label") or ad.get("experienceLevel.id"),
            salary=pay_in(ad.get("compensation")),
        )

    def _postings(self, target: str) -> str:
        return f"{self.host(target)}/v1/companies/{target}/postings"
