import re
from typing import TYPE_CHECKING
from urllib.parse import quote

from jobextract.download.paging import by_offset
from jobextract.extract.pages import script_object
from jobextract.source import Fields, Http, Json, Pages, Posting, Reply
from jobextract.source.api import DetailSource
from jobextract.source.employer import NamelessSource
from jobextract.source.parts import address_in, pay_range, reference, sections

if TYPE_CHECKING:
    from jobextract.download.request import Response

CULTURE = r"[a-z]{2}-[a-z]{2}"
DEPARTMENT = re.compile(r"\b(?:human resources|hr|recruit\w+|talent acquisition|careers|hiring|no.?reply)\b", re.I)


class Dayforce(DetailSource, NamelessSource):
    """Boards on Dayforce. A target is a board's address on jobs.dayforcehcm.com, or its end: acme/CANDIDATEPORTAL."""

    name = "dayforce"
    known_target = "pca/CANDIDATEPORTAL"
    default_base_url = "https://jobs.dayforcehcm.com"
    board_patterns = ("jobs.dayforcehcm.com/*",)
    example = "jobs.dayforcehcm.com/en-US/acme/CANDIDATEPORTAL"
    addresses = (rf"jobs\.dayforcehcm\.com/(?:{CULTURE}/)?+(?!api/|_next/){{board}}",)
    board_name = r"\w[\w-]{0,62}/\w[\w-]{0,99}"
    entries_at, id_field, detail_field = "jobPostings", "jobPostingId", "jobPostingContent"
    volatile_fields = ("searchScore",)
    ignored_fields = (
        *("searchScore", "clientNamespace", "jobBoardId", "jobDescription", "isEvergreen", "isInternal", "postingType"),
        *("reapplyPeriodDays", "postingAppliedStatus", "createdTimestampUTC", "lastModifiedTimestampUTC", "hasApplied"),
        *("jobApplicationTemplateId", "canApplyAgain", "postingStatus", "relocationEligible", "assessmentId"),
        *("assessmentSentType", "postingThemeOverrideBoardCode"),
    )

    _headers: dict[str, str] | None = None  # one token serves all boards

    def pages(self, http: Http, target: str) -> Pages:
        """Ask in each of the board's languages, since it answers any other as if it had no ads."""
        host, (tenant, board) = self.host(target), target.split("/")
        cultures, employer = http.look_up(f"{host}/{tenant}/{board.upper()}", _site)
        self._headers = self._headers or http.look_up(f"{host}/api/auth/csrf", _csrf_headers)
        for culture in cultures:
            search = {"clientNamespace": tenant, "jobBoardCode": board.upper(), "cultureCode": culture}
            context = {"culture": culture, "employer": employer}
            yield from self._search(http, f"{host}/api/geo/{tenant}/jobposting/search", search, context)

    def _search(self, http: Http, url: str, search: Json, context: Json) -> Pages:
        def ask(start: int) -> Reply:
            return http.post(
                url, json=search | {"paginationStart": start}, headers=self._headers or {}, context=context
            )

        return by_offset(http, ask, total=lambda page: page["maxCount"])

    def entries(self, reply: Reply) -> list[Json]:
        return [entry | (reply.context or {}) for entry in super().entries(reply)]

    def detail_url(self, target: str, entry: Json) -> str:
        tenant = target.partition("/")[0]
        ad = "/".join(quote(str(entry[key]), safe="") for key in ("culture", "jobBoardId", "jobPostingId"))
        return f"{self.host(target)}/api/geo/{tenant}/jobposting/{tenant}/{ad}"

    def account(self, target: str) -> str:
        return ""  # a tenant's name is often an abbreviation, or its parent's

    def normalise(self, ad: Fields) -> Posting:
        stated = {each.get("name"): each.get("value") for each in ad.get("jobPostingAttributes") or ()}
        period = "hour" if stated.get("PayType") == "Hourly" else None  # "Salary" also stands beside hourly rates
        parts = (ad.get(f"jobPostingContent.jobDescription{part}") for part in ("Header", "", "Footer"))
        tenant, _, board = (ad.target or "").partition("/")
        return Posting(
            source_id=ad.require("jobPostingId"),
            title=ad.get("jobTitle"),
            url=f"{self.default_base_url}/{ad.get('culture')}/{tenant}/{board.upper()}/jobs/{ad.get('jobPostingId')}",
            requisition_id=reference(ad.get("jobReqId")),
            description=sections((None, part) for part in parts),
            company=self.employer(ad),
            posted=ad.get("postingStartTimestampUTC"),
            expires=ad.get("postingExpiryTimestampUTC"),
            location=[
                address_in(place, "cityName", "stateCode", "isoCountryCode")
                for place in ad.get("postingLocations") or ()
            ],
            work_mode="remote" if ad.get("hasVirtualLocation") else None,
            salary=pay_range(
                stated.get("HiringMinRate"), stated.get("HiringMaxRate"), ad.get("isoCurrencyRegion"), period
            ),
        )


def _site(page: Reply) -> tuple[list[str], str | None]:
    """Return the board's languages and its employer, unless the name there is only a department's."""
    queries = script_object(page, "__NEXT_DATA__")["props"]["pageProps"]["dehydratedState"]["queries"]
    site = next(query["state"]["data"] for query in queries if query["queryKey"][0] == "site-info")
    name = site.get("candidateCorrespondenceClientName")
    return site.get("isoCultureCodes") or [site["cultureCode"]], None if DEPARTMENT.search(name or "") else name


def _csrf_headers(reply: "Response") -> dict[str, str]:
    token = reply.json()["csrfToken"]
    cookie = re.findall(r"[\w.-]*csrf-token=[^;,]+", reply.headers["set-cookie"])[0]
    return {"X-CSRF-TOKEN": token, "Cookie": cookie}
