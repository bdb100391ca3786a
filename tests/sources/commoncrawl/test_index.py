import json
import random

import pytest
from jobextract.sources.commoncrawl import CommonCrawl, CrawlSettings, index_files
from jobextract.sources.commoncrawl.crawls import Crawl, choose_crawls
from jobextract.sources.commoncrawl.index import Index
from jobextract.sources.commoncrawl.query import url_key

from jobextract.formats.warc import read_warc
from jobextract.util.errors import UsageError
from jobextract.workspace.raw import RawStore
from jobextract.workspace.store import Store
from tests.support.crawl import CRAWL, INDEXES, LocalCrawl
from tests.support.server import Answer

CRAWLS = [
    Crawl("CC-MAIN-2024-10", "2024-02-20T00:00:00", "2024-03-05T00:00:00"),
    Crawl("CC-MAIN-2023-50", "2023-11-28T00:00:00", "2023-12-12T00:00:00"),
    Crawl("CC-MAIN-2023-23"),
    Crawl("CC-MAIN-2009-2010"),
]
URLS = [
    "https://example.com/",
    "https://www.example.com/job/",
    "https://example.com/job/1",
    "https://example.com/de/job/2",
    "https://example.com/jobs",
    "https://eu.example.com/job/3",
    "https://example-two.com/job/4",
]


@pytest.mark.parametrize(
    ("wishes", "chosen"),
    [
        ([], [0]),
        (["latest 2"], [0, 1]),
        (["all"], [0, 1, 2, 3]),
        (["2023"], [1, 2]),
        (["2024-03"], [0]),
        (["2023-12-12.."], [0, 1]),
        (["..2023-06"], [2, 3]),
        (["2010 to 2022", "latest"], [0, 3]),
        (["cc-main-2023-23, CC-MAIN-2024-10"], [0, 2]),
    ],
)
def test_crawls_are_chosen(wishes, chosen):
    assert choose_crawls(wishes, lambda: CRAWLS) == [CRAWLS[number].id for number in chosen]


@pytest.mark.parametrize("wish", ["2023-50", "newest", "latest 0", "2015", "2024..2023"])
def test_a_wish_that_chooses_nothing_is_refused(wish):
    with pytest.raises(UsageError):
        choose_crawls([wish], lambda: CRAWLS)


@pytest.mark.parametrize("files", [False, True])
def test_patterns(files):
    expected = {
        "example.com": [0],
        "https://www.example.com/job": [1],
        "example.com/job/*": [2],
        "example.com/job*": [1, 2, 4],
        "example.com/*": [0, 1, 2, 3, 4],
        "example.com/*/job/*": [3],
        "*.example.com": [0, 1, 2, 3, 4, 5],
        "*.example.com/job/*": [1, 2, 5],
        "example.aa/*": [],
        "example.zz/*": [],
    }
    with (
        LocalCrawl({url: url.encode() for url in URLS}) as crawl,
        Index(CrawlSettings(**crawl.settings, crawls=CRAWL, index_files=files)) as index,
    ):
        assert {each: sorted(URLS.index(found.url) for found in index.search(each)) for each in expected} == expected


def test_bisection_finds_what_a_scan_finds(monkeypatch):
    monkeypatch.setattr(index_files, "READ_BYTES", 256)
    chance = random.Random(1)
    urls = {f"https://h{chance.randrange(100, 140)}.example/{chance.randrange(10**6)}" for _ in range(900)}
    with (
        LocalCrawl({url: url.encode() for url in urls}) as crawl,
        Index(CrawlSettings(**crawl.settings, crawls=CRAWL, index_files=True)) as index,
    ):
        for host in (99, 100, 101, 113, 120, 127, 139, 140):
            crawl.data.requests.clear()
            found = sorted(capture.url for capture in index.search(f"h{host}.example/*"))
            assert found == sorted(url for url in urls if f"//h{host}." in url)
            assert len(crawl.data.requests) < 18  # a scan takes 70


@pytest.mark.slow
def test_keys_are_those_of_the_index(shared):
    lines = (shared / "services/commoncrawl/zipnum/surt-examples.tsv").read_text("utf-8").splitlines()[1:]
    expected = dict(line.split("\t") for line in lines)
    assert {url: url_key(url) for url in expected} == expected


@pytest.mark.slow
def test_recorded_replies(shared, tmp_path):
    def recorded(name, status=200):
        return Answer((shared / "services/commoncrawl" / name).read_bytes(), status, ranges="zipnum" in name)

    row = json.loads(recorded("cdx/exact-one-row.jsonl").body)
    span = {"Content-Range": "bytes 34323482-34324700/952861306"}
    with LocalCrawl({}) as crawl:
        crawl.index.on("/collinfo.json", recorded("collinfo.json"))
        crawl.index.on(f"/{CRAWL}-index?showNumPages=true", {"pages": 3})
        pages = [("cdx/504.html", 504), ("cdx/prefix-redirects.jsonl",), ("cdx/404-no-captures.json", 404)]
        crawl.index.on(f"/{CRAWL}-index", *(recorded(*page) for page in pages), recorded("cdx/exact-one-row.jsonl"))
        crawl.data.on(f"/{row['filename']}", Answer(recorded("range/example-com-200.warc.gz").body, 206, span))
        raw = RawStore(Store(tmp_path), "commoncrawl")
        source = CommonCrawl(CrawlSettings(**crawl.settings, crawls="2025-08"))
        assert source.fetch(raw, ["example.com"]).problems == []
        assert [reply.url for reply in read_warc(raw.piece(raw.files()[0]))] == [row["url"]]
        raw.store.remove("cache")
        assert source.fetch(raw, ["example.com"]).unchanged == 1

        for name in ("cluster.idx", "cdx-00000.gz"):
            crawl.data.on(f"/{INDEXES}/{name}", recorded(f"zipnum/assembled/{name}"))
        with Index(CrawlSettings(**crawl.settings, crawls=CRAWL, index_files=True)) as index:
            found = {capture.timestamp for capture in index.search("commoncrawl.org/*")}
        rows = recorded("cdx/prefix-status-200.jsonl").body.splitlines()
        assert found == {json.loads(line)["timestamp"] for line in rows}
