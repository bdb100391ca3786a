"""The real index server's software, over an archive of real pages."""

import gzip
import json

import pytest
from jobextract.sources.commoncrawl import CommonCrawl, CrawlSettings
from jobextract.sources.commoncrawl.index import Index

from jobextract.formats.warc import read_warc
from jobextract.workspace.raw import RawStore
from jobextract.workspace.store import Store
from tests.support import pywb
from tests.support.crawl import CRAWL, WARC, LocalCrawl, index_files
from tests.support.server import DROP, Answer

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def bodies(shared):
    return [gzip.decompress(path.read_bytes()) for path in sorted((shared / "pages/html").glob("*.gz"))]


@pytest.fixture(scope="module")
def real_urls(shared):
    lines = (shared / "pages/pages.jsonl").read_text("utf-8").splitlines()
    return sorted({url for line in lines if (url := json.loads(line).get("url") or "").startswith("http")})


@pytest.fixture(scope="module")
def crawl(bodies, real_urls, tmp_path_factory):
    pages = {f"https://jobs.example.com/job/{number:03}": body for number, body in enumerate(bodies)}
    pages |= {f"https://jobs.example.com/job/050/{number}": (b"moved", 301) for number in range(30)}  # empty pages
    pages |= {url: url.encode() for url in real_urls}
    folder = tmp_path_factory.mktemp("pywb")
    with LocalCrawl(pages) as crawl:
        (folder / WARC).parent.mkdir(parents=True)
        (folder / WARC).write_bytes(crawl.warc.body)
        lines = pywb.index_lines(folder / WARC, folder)
        crawl.publish(lines, 4)
        for name, content in index_files(lines, 4).items():
            (folder / name).write_bytes(content)
        with pywb.serving(folder, CRAWL) as url:
            crawl.settings |= {"index_url": url, "crawls": CRAWL}
            yield crawl


def test_every_page_arrives_once(crawl, bodies, tmp_path, caplog):
    crawl.data.on(f"/{WARC}", Answer(status=503), DROP, Answer(crawl.warc.body), crawl.warc)
    raw = RawStore(Store(tmp_path), "commoncrawl")
    assert CommonCrawl(CrawlSettings(**crawl.settings)).fetch(raw, ["jobs.example.com/job/*"]).problems == []
    assert sorted(reply.body for file in raw.files() for reply in read_warc(raw.piece(file))) == sorted(set(bodies))
    assert "index server failed" not in caplog.text


@pytest.mark.parametrize("filters", [[], ["!~url:.*[0-4]$", "=mime:text/html", "url:e"]])
def test_the_index_files_find_what_the_server_finds(crawl, real_urls, filters, caplog):
    exact = [url for url in real_urls if "*" not in url]
    hosts = sorted({url.split("/")[2] for url in exact})[::4]
    patterns = [*exact, *(f"{host}/*" for host in hosts), *(f"*.{'.'.join(host.split('.')[-2:])}" for host in hosts)]
    patterns += [url[:-3] + "*" for url in exact[::4] if len(url.split("/", 3)[-1]) > 3]
    patterns += ["*.example.com/job/*1", "jobs.example.com/*/07*", "absent.example/*", "absent.zz/*", "absent.aa/*"]
    found = []
    for files in (False, True):
        with Index(CrawlSettings(**crawl.settings, filter=filters, index_files=files)) as index:
            found.append({pattern: list(index.search(pattern)) for pattern in patterns})
    assert "index server failed" not in caplog.text
    assert found[0] == found[1]
    assert sum(map(bool, found[0].values())) > (20 if filters else len(exact))
