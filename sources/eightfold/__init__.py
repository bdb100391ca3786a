from urllib.parse import quote, urlencode

from jobextract.download.paging import by_offset
from jobextract.source import Fields, Http, Json, Pages, Posting, Reply
from jobextract.source.api import DetailSource
from jobextract.source.employer import SUBDOMAIN, NamelessSource, site_name
from jobextract.source.parts import found_in, reference

SEARCH, OTHER_SEARCH = "/api/pcsx/search", "/api/apply/v2/jobs"  # an employer has one or the other
domain_of = found_in(r"""_EF_GROUP_ID\s*=\s*["']([\w.-]+)""")


class Eightfold(DetailSource, NamelessSource):
    """Career sites on Eightfold. A target is a site's name, address or own host: acme, or acme.eightfold.ai."""

    name = vendor = "eightfold"
    known_target = "morganstanley"
    default_base_url = "https://{target}.eightfold.ai"
    board_patterns = ("*.eightfold.ai",)
    addresses = (r"(?!(?:apidocs|learn)\.){board}\.eightfold\.ai",)
    board_name = SUBDOMAIN
    own_domains = True
    own_domain_sign = r"//static\.vscdn\.net/"
    status_hints = {405: "Eightfold answers so when it is asked too often. Run again later, with a longer `delay`."}
    volatile_fields = ("solrScore", "stars", "isHot")
    ignored_fields = (
        *volatile_fields,
        *("domain", "is_pcsx", "department", "location", "standardizedLocations", "creationTs", "atsJobId"),
        *(
            "positionUrl",
            "positionExtraDetails",
            "jdHighlight",
            "locationFlexibility",
            "efcustomTextPcsPostingJobLevel",
        ),
    )

    def pages(self, http: Http, target: str) -> Pages:
        host = self.host(target)
        domain, employer = http.look_up(f"{host}/careers", lambda page: (domain_of(page), site_name(page)))
        probe = http.transport.get(host + SEARCH, params={"domain": domain, "start": 0}, accept=(403,))
        url = host + (OTHER_SEARCH if b"PCSX is not enabled" in probe.body else SEARCH)
        context = {"domain": domain, "employer": employer, "is_pcsx": url.endswith(SEARCH)}
        return by_offset(
            http,
            lambda start: http.get(url, params={"domain": domain, "start": start}, context=context),
            total=lambda page: page.get("data", page).get("count"),
        )

    def entries(self, reply: Reply) -> list[Json]:
        return [entry | (reply.context or {}) for entry in _payload(reply)["positions"]]

    def detail_url(self, target: str, entry: Json) -> str:
        number = quote(str(entry["id"]), safe="")
        path = f"/api/pcsx/position_details?position_id={number}&" if entry["is_pcsx"] else f"{OTHER_SEARCH}/{number}?"
        return self.host(target) + path + urlencode({"domain": entry["domain"], "hl": "en"})

    def detail(self, reply: Reply) -> Json:
        ad = _payload(reply)
        return ad | {"id": ad["id"]}

    def account(self, target: str) -> str:
        return "" if "." in target else target

    def normalise(self, ad: Fields) -> Posting:
        return Posting(
            source_id=ad.require("id"),
            title=ad.get("name"),
            url=ad.get("publicUrl") or ad.get("canonicalPositionUrl"),
            apply_url=ad.get("positionUserActions.applyAction.applyUrl"),
            requisition_id=reference(ad.get("displayJobId") or ad.get("display_job_id")),
            description=ad.get("jobDescription") or ad.get("job_description"),
            company=self.employer(ad),
            posted=ad.get("postedTs") or ad.get("t_create"),
            location=ad.get("locations"),
            work_mode=ad.get("workLocationOption") or ad.get("work_location_option"),
            employment_type=ad.get("efcustomTextTextTimeType"),
        )


def _payload(reply: Reply) -> Json:
    body: Json = reply.json()
    return dict(body.get("data", body))
