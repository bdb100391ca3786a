"""Reading a WARC, keeping connections busy, and the cost of a long history."""

import gzip
from functools import partial
from importlib.util import find_spec

from jobextract.sources.commoncrawl import CommonCrawl, CrawlSettings
from warcio import ArchiveIterator
from zlib_ng import gzip_ng

from benchmarks import SHARED
from benchmarks.measure import call
from jobextract.download.history import History
from jobextract.formats.warc import read_warc
from jobextract.source import Piece
from jobextract.workspace.raw import RawStore
from jobextract.workspace.store import Store
from tests.support.crawl import CRAWL, LocalCrawl, record

LATENCY = 0.1


def run(bench):
    paths = sorted((SHARED / "pages/html").glob("*.gz"))[: bench.amount(None, 5)]
    pages = [gzip.decompress(path.read_bytes()) for path in paths]
    reading(bench, pages)
    busy_connections(bench, pages, bench.amount(1000, 16))
    long_history(bench, bench.amount(1_000_000, 1000))


def reading(bench, pages):
    path = bench.scratch / "pages.warc.gz"
    path.write_bytes(b"".join(gzip.compress(record("https://example.com/", page), 6) for page in pages) * 3)
    piece = Piece(location=str(path), size=path.stat().st_size, origin=path.name)

    def decompress(module):
        with module.open(path) as file:
            while file.read(1 << 17):
                pass

    def with_warcio():
        with path.open("rb") as file:
            sum(len(each.content_stream().read()) for each in ArchiveIterator(file))

    def a_page(read):
        return lambda: call(read).per(3 * len(pages))

    others = {
        "warcio": with_warcio,
        "gzip alone": partial(decompress, gzip),
        "zlib-ng alone": partial(decompress, gzip_ng),
    }
    if find_spec("fastwarc"):
        from fastwarc.warc import ArchiveIterator as FastIterator

        others = {"FastWARC": lambda: sum(len(each.reader.read()) for each in FastIterator(str(path)))} | others
    bench.compare(
        {"a page from a WARC": a_page(lambda: sum(len(reply.body) for reply in read_warc(piece)))},
        {name: a_page(read) for name, read in others.items()},
        note="" if "FastWARC" in others else "FastWARC is not installed",
        seconds=5,
    )


def busy_connections(bench, pages, captures):
    """A connection counts as busy only while the server holds its request."""
    site = {f"https://example.com/job/{n}": b"%s<!--%d-->" % (pages[n % len(pages)], n) for n in range(captures)}
    with LocalCrawl(site, page_rows=250, latency=LATENCY) as crawl:
        settings = CrawlSettings(**crawl.settings, crawls=CRAWL)
        raw = RawStore(Store(bench.scratch), "commoncrawl")

        def how_busy():
            span = max(each.ended for each in crawl.fetches) - min(each.began for each in crawl.fetches)
            busy = sum(each.ended - each.began for each in crawl.fetches) / settings.connections / span
            return f"{settings.connections} connections {busy:.1%} busy; the CPU time includes the server's"

        what = f"{captures:,} Common Crawl captures at {LATENCY * 1000:.0f} ms of latency"
        fetch = partial(call, CommonCrawl(settings).fetch, raw, ["example.com/job/*"])
        bench.compare({what: fetch}, note=how_busy, rounds=1)


def long_history(bench, ads):
    raw, new = RawStore(Store(bench.scratch), "old"), ads // 500
    history = History(raw)
    for number in range(ads):
        history.add(str(number))
    history.save()

    def night():
        history = History(raw)
        for number in range(ads - 9 * new, ads + new):
            history.has(str(number))
        for number in range(new):
            history.add(str(number), "changed")
        history.save()

    note = f"load it, look up {10 * new:,}, add {new:,} and save it"
    bench.compare({f"a history of {ads:,} ads": partial(call, night)}, note=note)
