"""The services' recorded replies, served over loopback HTTP. The expected values were read from the replies."""

import csv
import gzip
import json
import re
from collections import Counter

import pytest

from jobextract.source import Reply
from jobextract.source.registry import source_class
from tests.support.faults import Visit
from tests.support.markup import next_data
from tests.support.server import Answer, Server

pytestmark = pytest.mark.slow

NVIDIA = "nvidia.wd5.myworkdayjobs.com/NVIDIAExternalCareerSite"
WORKDAY = "/wday/cxs/nvidia/nvidiaexternalcareersite"
ORACLE = "fa-euwp-saasfaprod1.fa.ocs.oraclecloud.com/hcmUI/CandidateExperience/en/sites/CX_1"
ORACLE_API = "/hcmRestApi/resources/latest/recruitingCEJobRequisition"
ORACLE_ENTRY = {"Id": "386920", "PrimaryLocation": "Phoenix, AZ, United States"}  # no recorded page lists this ad
PAYLOCITY = "3ecffcba-6b5a-4a7e-b71b-bbb54a4527ab"
DAYFORCE_SITE = {"queryKey": ["site-info"], "state": {"data": {"cultureCode": "en-US"}}}
DAYFORCE = {
    "/*": Answer(next_data({"dehydratedState": {"queries": [DAYFORCE_SITE]}})),
    "/api/auth/csrf": Answer({"csrfToken": "t"}, headers={"Set-Cookie": "csrf-token=t"}),
    "/api/geo/*": Answer(status=404),
}

# The source, the target, and the file on each route. A list of one file is that ad as the whole listing.
BOARDS = [
    *(("greenhouse", name, {f"/v1/boards/{name}/jobs": file}) for name, file in [
        ("safariai", "list-safariai.json"), ("amplitude", "list-content-amplitude.json"),
        ("anthropic", ["detail-pay-anthropic.json"]), ("nopay", ["detail-anthropic.json"]),
    ]),
    *(("lever", name, {f"/v0/postings/{name}": file}) for name, file in [
        ("leverdemo", "list-leverdemo.json"), ("idealist", "list-idealistconsulting.json"),
        ("spotify", ["detail-spotify.json"]), ("one", ["detail-leverdemo.json"]),
    ]),
    *(("ashby", name, {f"/posting-api/job-board/{name}": f"list-{name}.json"}) for name in [
        "browserbase", "pay-browserbase", "nulls-weaviate", "hybrid-highlightta",
    ]),
    ("workable", "careers", {"/api/v1/widget/accounts/careers": "widget-workable.json"}),
    *(("recruitee", name, {"/api/offers/": f"list-{name}.json{suffix}"}) for name, suffix in [
        ("bunq", ".gz"), ("germanzero", ""), ("nulls-handmade", ""),
    ]),
    *(("personio", name, {"/xml": f"list-{name}.xml"}) for name in ["rtc-rath", "excerpt-avian"]),
    *(("teamtailor", name, {"/jobs.json": f"list-{name}.json"}) for name in ["knauf", "tiptapp", "pay-leaseweb"]),
    ("teamtailor", "chalhoub", {
        "/jobs.json": "list-page1-chalhoub.json", "/jobs.json?page=2": "list-page2-chalhoub.json",
    }),
    ("breezy", "matroid", {"/json": "list-matroid.json", "/p/*": Answer("refused", 500)}),
    ("bamboohr", "curtin", {"/careers/list": "list-curtin.json", "/careers/201/detail": "detail-curtin.json"}),
    ("bamboohr", "zapier", {"/careers/list": "empty-zapier.json"}),
    ("rippling", "pythian", {
        "/platform/api/ats/v1/board/pythian/jobs": "list-pythian.json",
        "/platform/api/ats/v1/board/pythian/jobs/144f31c4*": "detail-pythian.json",
    }),
    ("smartrecruiters", "equinox", {
        "/v1/companies/equinox/postings?offset=0": "list-equinox.json",
        "/v1/companies/equinox/postings": "unknown-board.json",
        "/v1/companies/equinox/postings/744000137225639": "detail-equinox.json",
    }),
    ("workday", NVIDIA, {
        f"{WORKDAY}/jobs": ("list-search-nvidia.json", {"total": 0, "jobPostings": []}),
        f"{WORKDAY}/job/Israel-Yokneam/Senior-Software-Golang-Kubernetes-Engineer_JR2015916": "detail-nvidia.json",
    }),
    ("workable", "blueground", {
        "/api/v3/accounts/blueground/jobs": tuple(f"list-{n}-blueground.json" for n in ("page1", "page2", "last")),
        "/api/v2/accounts/blueground/jobs/B02DA69C8F": "detail-blueground.json",
    }),
    ("oracle", ORACLE, {
        f"{ORACLE_API}s": (
            "list-mayo.json", {"items": [{"requisitionList": [ORACLE_ENTRY]}]}, {"items": [{"requisitionList": []}]},
        ),
        f"{ORACLE_API}Details": "unknown-job.json",
        f'{ORACLE_API}Details?finder=ById;Id="386920",siteNumber=CX_1': "detail-mayo.json",
    }),
    ("successfactors", "jobs.sap.com", {
        "/search/": ("list-sap.html", "empty-sap.html"),
        "/job/Bangalore-Developer-Associate-560066/1414343333/": "detail-sap.html",
    }),
    ("eightfold", "morganstanley", {
        "/careers": Answer('_EF_GROUP_ID = "morganstanley.com"'),
        "/api/pcsx/search?start=0": "list-morganstanley.json",
        "/api/pcsx/search": {"data": {"positions": []}},
        "/api/pcsx/position_details?position_id=549798858854": "detail-morganstanley.json",
    }),
    ("paylocity", PAYLOCITY, {
        f"/Recruiting/Jobs/All/{PAYLOCITY}": "list-sendcutsend.html.gz",
        "/Recruiting/Jobs/Details/4272751": "detail-sendcutsend.html.gz",
    }),
    ("dayforce", "pca/CANDIDATEPORTAL", DAYFORCE | {
        "/api/geo/pca/jobposting/search": ("list-page1-pca.json.gz", "list-page2-pca.json.gz", {"jobPostings": []}),
        "/api/geo/pca/jobposting/pca/en-US/1/62374": "detail-pay-pca.json.gz",
    }),
    ("jobvite", "barracuda-networks-inc", {
        "/barracuda-networks-inc/search": ("list-excerpt-barracuda.html", Answer('<body class="jv-page">')),
        "/barracuda-networks-inc/job/oQMuAfwq": "detail-excerpt.html",  # another board's ad
    }),
    ("jazzhr", "restopros", {
        "/apply/jobs": "list-excerpt-restopros.html", "/apply/oVX1rAxJJi": "detail-excerpt-paradromics.html",  # so too
    }),
    ("pinpoint", "jed", {"/postings.json": "list-jed.json"}),
    ("join", "routinelabs", {
        "/companies/routinelabs": "company-routinelabs.html",
        "/candidate-api/graphql": "list-routinelabs.json",
        "/companies/routinelabs/16397229*": "detail-routinelabs.html",
    }),
]  # fmt: skip

# Where a list needs details, only the ad whose detail was recorded gives a row.
ADS = {
    "greenhouse": 11,
    "lever": 7,
    "ashby": 16,
    "recruitee": 23,
    "personio": 5,
    "teamtailor": 9,
    "breezy": 10,
    "workable": 2,
    "workday": 1,
    "smartrecruiters": 1,
    "bamboohr": 1,
    "rippling": 1,
    **dict.fromkeys(("oracle", "eightfold", "paylocity", "dayforce", "jobvite", "jazzhr", "join"), 1),
    "successfactors": 1,
    "pinpoint": 4,
}
# By the start of the source's id: employer, date, city, country, number of places, work mode, pay.
ROWS = {
    "4461450008": "Anthropic|2024-12-20|San Francisco|US|2|onsite|222800 290000 USD year",
    "8636903002": "Amplitude|2026-07-16|London|GB|1|-|",
    "5117812007": "Safari AI|2026-04-27|-|-|0|remote|",
    "1ff4a4e3": "Spotify|2026-03-12|Toronto|CA|1|hybrid|103628 148040 CAD year",
    "a24ec4e5": "Idealist|2025-11-27|Chicago|US|1|remote|",
    "7724fbe3": "Pay Browserbase|2025-08-25|San Francisco|US|2|onsite|132000 330000 USD year",
    "fc2f1f85": "Hybrid Highlightta|2026-07-08|Toronto|CA|1|hybrid|102800 137000 CAD year",
    "JR2015916": "Nvidia|2026-04-24|Yoqneam|IL|3|-|",
    "744000137225639": "Equinox|2026-07-10|Houston|US|1|-|",
    "401786A940": "Workable|2026-06-22|Boston|US|1|-|80000 95000 USD year",
    "B02DA69C8F": "-|2026-07-14|Athens|GR|1|remote|",
    "1830648": "RTC-Rath GmbH|2024-11-11|Koblenz|DE|3|-|18.5 - EUR hour",
    "2642824": "Innovire AG|2026-05-20|Zürich|CH|1|-|",
    "2675345": "bunq|2026-07-13|Sofia|BG|3|hybrid|",
    "2691426": "GermanZero e.V.|2026-07-27|Berlin|DE|1|hybrid|3500 3800 EUR month",
    "07f2ee9b": "Leaseweb|2026-03-03|Frankfurt am Main|DE|1|-|61220 90000 EUR year",
    "a97df59d": "Knauf Belgium|2026-06-11|Engis|BE|1|-|",
    "201": "Curtin|2025-04-22|Long Beach|US|1|onsite|300 425 USD day",
    "85d196b3c592": "Matroid|2026-06-25|Palo Alto|US|1|-|35 40 USD hour",
    "24cb84e0dcba": "Matroid|2026-03-30|-|US|1|remote|",
    "144f31c4": "Pythian|2026-06-25|-|IN|5|-|",
    "386920": "-|2026-07-14|Phoenix|US|1|-|",
    "1414343333": "SAP|2026-07-13|Bengaluru|IN|1|-|",
    "549798858854": "Morganstanley|2026-07-13|Bengaluru|IN|1|hybrid|",
    "4272751": "SendCutSend Inc|2026-06-22|Paris|US|1|-|22 40 USD hour",
    "62374": "-|2026-08-10|Massillon|US|13|-|25 30 USD hour",
    "oQMuAfwq": "Barracuda Networks Inc|2025-11-06|Fort Myers|US|1|-|",
    "oVX1rAxJJi": "RestoPros|2026-09-08|Austin|US|1|-|",
    "541307": "JED|-|-|-|0|remote|105000 135000 USD year",
    "15393396": "Routine Labs|2025-12-18|Berlin|DE|1|onsite|",
}


def recording(shared, source, answer):
    if isinstance(answer, list):
        ads = [json.loads(recording(shared, source, answer[0]))]
        return {"jobs": ads} if source == "greenhouse" else ads
    if not isinstance(answer, str):
        return answer
    [file] = shared.glob(f"services/*/{source}/{answer}")
    body = file.read_bytes()
    return gzip.decompress(body) if answer.endswith(".gz") else body


@pytest.fixture(scope="module")
def recorded(shared, tmp_path_factory):
    folder = tmp_path_factory.mktemp("recorded")
    for source, target, routes in BOARDS:
        with Server() as server:
            for route, answers in routes.items():
                in_turn = answers if isinstance(answers, tuple) else [answers]
                server.on(route, *(recording(shared, source, answer) for answer in in_turn))
            visit = Visit(folder, server, source, target, {"each_ad": True} if target == "blueground" else {})
            visit(retries=0)
    return visit


@pytest.fixture(scope="module")
def rows(recorded):
    return recorded.rows()


@pytest.fixture(scope="module")
def index(shared):
    files = (shared / "services" / folder / "replies.jsonl" for folder in ("ats", "more"))
    lines = [line for file in files for line in file.read_text(encoding="utf-8").splitlines()]
    return [reply for reply in map(json.loads, lines) if reply["service"] in ADS]


def test_every_listing_names_its_ads(shared, index):
    listings = [reply for reply in index if reply["kind"] in ("list", "empty")]
    listings = [reply for reply in listings if not re.search("unknown-job|join/company|feed-zurich", reply["file"])]
    assert len(listings) > 45
    for reply in listings:
        body = recording(shared, reply["service"], reply["file"].partition("/")[2])
        listed = source_class(reply["service"])().listed(Reply(url=reply["url"], body=body))
        assert len(set(listed)) == reply["jobs"], reply["file"]


def test_no_error_passes_for_a_listing(shared, index, tmp_path):
    for reply in (reply for reply in index if reply["kind"] == "error"):
        with Server() as server:
            server.on(
                "/*", Answer(recording(shared, reply["service"], reply["file"].partition("/")[2]), reply["status"])
            )
            target = next(target for source, target, _ in BOARDS if source == reply["service"])
            [problem] = Visit(tmp_path, server, reply["service"], target, {})().problems
        assert ("Check the name" if reply["status"] != 200 else "wrong shape") in problem.replace(
            "`careers`", "wrong shape"
        )


def test_the_number_of_ads(rows):
    assert Counter(row["source"] for row in rows) == ADS


def test_nothing_is_unread_or_set_aside(recorded, rows):
    for name, source in recorded.workspace.status()["sources"].items():
        assert (source["unread_fields"], source["extract"]["set_aside"], source["normalise"]["set_aside"]) == (
            {},
        ) * 3, name


@pytest.mark.parametrize(("source_id", "expected"), ROWS.items())
def test_rows(rows, source_id, expected):
    found = [row for row in rows if row["source_id"].startswith(source_id)]
    row = max(found, key=lambda row: row["salary_min"] or 0)  # of an ad recorded with and without its pay
    pay = " ".join(str(row[f"salary_{part}"]).removesuffix(".0") for part in ("min", "max", "currency", "period"))
    values = (row["company"], row["posted_at"], row["city"], row["country"], len(row["locations"]), row["work_mode"])
    assert "|".join([*map(str, values), pay]).replace("None None None None", "").replace("None", "-") == expected


def test_every_known_board_is_recognised(shared):
    boards = []
    for path in shared.glob("services/ats/boards/*.csv.gz"):
        with gzip.open(path, "rt", encoding="utf-8") as file:
            boards += [row for row in csv.DictReader(file) if row["service"] in ADS]
    assert len(boards) > 60_000
    unknown = [row["url"] for row in boards if not source_class(row["service"]).board(row["url"])]
    barred = [url for url in unknown if re.search(r"\.(?:successfactors|sapsf)\.", url)]
    assert (len(barred), len(unknown) - len(barred)) == (118, 2)  # those two are Oracle's, on their own domains
