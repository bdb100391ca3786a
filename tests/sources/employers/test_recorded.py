"""The services' recorded replies, served over loopback HTTP. The expected values were read from the replies."""

import csv
import gzip
import json
from collections import Counter

import pytest

from jobextract.source import Reply
from jobextract.source.registry import source_class
from tests.support.faults import Visit
from tests.support.server import Answer, Server

pytestmark = pytest.mark.slow

NVIDIA = "nvidia.wd5.myworkdayjobs.com/NVIDIAExternalCareerSite"
WORKDAY = "/wday/cxs/nvidia/nvidiaexternalcareersite"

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
}


def recording(shared, source, answer):
    if isinstance(answer, list):
        ads = [json.loads(recording(shared, source, answer[0]))]
        return {"jobs": ads} if source == "greenhouse" else ads
    if not isinstance(answer, str):
        return answer
    body = (shared / "services/ats" / source / answer).read_bytes()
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
    lines = (shared / "services/ats/replies.jsonl").read_text(encoding="utf-8").splitlines()
    return [reply for reply in map(json.loads, lines) if reply["service"] in ADS]


def test_every_listing_names_its_ads(shared, index):
    listings = [reply for reply in index if reply["kind"] in ("list", "empty")]
    assert len(listings) > 30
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
            [problem] = Visit(tmp_path, server, reply["service"], "acme", {})().problems
        assert "Check the name" in problem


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
    with gzip.open(shared / "services/ats/boards/boards.csv.gz", "rt", encoding="utf-8") as file:
        boards = [row for row in csv.DictReader(file) if row["service"] in ADS]
    assert len(boards) > 30_000
    assert [row["url"] for row in boards if not source_class(row["service"]).board(row["url"])] == []
