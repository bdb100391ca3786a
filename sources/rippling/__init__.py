from urllib.parse import quote

from jobextract.source import Fields, Http, Json, Pages, Posting, Reply
from jobextract.source.api import DetailSource
from jobextract.source.employer import EmployerSource
from jobextract.source.parts import pay_in, sections


class Rippling(DetailSource, EmployerSource):
    """Boards on Rippling. A target is a board's name or address: acme, or ats.rippling.com/acme/jobs."""

    name = "rippling"
    known_target = "pythian"
    default_base_url = "https://api.rippling.com"
    board_patterns = ("ats.rippling.com/*",)
    addresses = (
        r"(?:api|ats)\.rippling\.com/(?:platform/)?api/(?:ats/)?v\d/board/{board}",
        r"ats\.rippling\.com/(?:embed/|[a-z]{2}-(?:[a-z]{2}|\d{3})/(?!jobs\b))?{board}",
    )
    board_name = r"[a-z0-9][\w-]{0,99}"
    keeps_case = True
    detail_field = "description"
    id_field = "uuid"
    ignored_fields = (
        *("department", "board", "activeJobApplication", "applicationConfirmationTemplate", "unlistedFromSearch"),
        *("eeocQuestionnaireEnabled", "eeocQuestionnaireEnabledForJobPost", "hasAIEvaluationsEnabled", "jsonLd"),
    )

    def pages(self, http: Http, target: str) -> Pages:
        return [http.get(self._jobs(target))]

    def entries(self, reply: Reply) -> list[Json]:
        """Return each ad once. The list repeats an ad for each of its places, in no fixed order."""
        jobs: dict[str, Json] = {}
        for entry in super().entries(reply):
            place = (entry.pop("workLocation", None) or {}).get("label")
            job = jobs.setdefault(entry["uuid"], {**entry, "listedLocations": []})
            job["listedLocations"] = sorted(filter(None, {*job["listedLocations"], place}))
        return list(jobs.values())

    def detail_url(self, target: str, entry: Json) -> str:
        return f"{self._jobs(target)}/{quote(entry['uuid'], safe='')}"

    def normalise(self, ad: Fields) -> Posting:
        return Posting(
            source_id=ad.require("uuid"),
            title=ad.get("name"),
            url=ad.get("url"),
            description=sections([(None, ad.get("description.company")), (None, ad.get("description.role"))]),
            company=ad.get("companyName"),
            posted=ad.get("createdOn"),
            location=[*(ad.get("workLocations") or ()), *(ad.get("listedLocations") or ())],
            employment_type=ad.get("employmentType.label"),  # the code; `id` has the employer's words
            salary=pay_in(ad.get("payRangeDetails.0"), "rangeStart", "rangeEnd", period="frequency"),
        )

    def _jobs(self, target: str) -> str:
        return f"{self.host(target)}/platform/api/ats/v1/board/{target}/jobs"
