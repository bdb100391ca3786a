"""Reading WARC files, keeping connections busy, and the cost of a long history.

Run from the repository's root: `python -m benchmarks.download [FOLDER]`, where FOLDER holds gzipped pages.
"""

import gzip
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from jobextract.sources.commoncrawl import CommonCrawl, CrawlSettings
from warcio import ArchiveIterator
from zlib_ng import gzip_ng

from jobextract.download.history import History
from jobextract.extract.warc import read_warc
from jobextract.source import Piece
from jobextract.workspace.raw import RawStore
from jobextract.workspace.store import Store
from tests.support.crawl import CRAWL, LocalCrawl, record

LATENCY = 0.1
CAPTURES = 1000


def cpu(task: Callable[[], object]) -> float:
    times = []
    for _ in range(3):
        began = time.process_time()
        task()
        times.append(time.process_time() - began)
    return min(times)


def reading(pages: list[bytes], folder: Path) -> None:
    path = folder / "pages.warc.gz"
    path.write_bytes(b"".join(gzip.compress(record("https://example.com/", page), 6) for page in pages) * 3)

    def decompress(module: object) -> None:
        with module.open(path) as file:
            while file.read(1 << 17):
                pass

    def with_warcio() -> None:
        with path.open("rb") as file:
            sum(len(each.content_stream().read()) for each in ArchiveIterator(file))

    piece = Piece(location=str(path), size=path.stat().st_size, origin=path.name)
    tasks = {
        "gzip, decompression alone": lambda: decompress(gzip),
        "zlib-ng, decompression alone": lambda: decompress(gzip_ng),
        "warcio": with_warcio,
        "jobextract": lambda: sum(len(reply.body) for reply in read_warc(piece)),
    }
    try:
        from fastwarc.warc import ArchiveIterator as FastIterator

        tasks["FastWARC"] = lambda: sum(len(each.reader.read()) for each in FastIterator(str(path)))
    except ImportError:
        print("FastWARC is not installed, so it is left out.")
    for name, task in tasks.items():
        print(f"{name:30}{cpu(task) / len(pages) / 3 * 1e6:6.0f} µs of CPU a page")


def busy_connections(pages: list[bytes], folder: Path) -> None:
    """A connection counts as busy only while the server holds its request."""
    site = {f"https://example.com/job/{n}": b"%s<!--%d-->" % (pages[n % len(pages)], n) for n in range(CAPTURES)}
    with LocalCrawl(site, page_rows=250, latency=LATENCY) as crawl:
        settings = CrawlSettings(**crawl.settings | {"delay": None}, crawls=CRAWL)
        began = time.monotonic()
        report = CommonCrawl(settings).fetch(RawStore(Store(folder), "commoncrawl"), ["example.com/job/*"])
        whole = time.monotonic() - began
    fetching = max(each.ended for each in crawl.fetches) - min(each.began for each in crawl.fetches)
    busy = sum(each.ended - each.began for each in crawl.fetches) / settings.connections
    print(
        f"{report.fetched} captures on {settings.connections} connections: {busy / fetching:.1%} busy from the first "
        f"capture on, {busy / whole:.1%} with the index queries before it"
    )


def long_history(folder: Path, ads: int = 1_000_000) -> None:
    raw = RawStore(Store(folder), "old")
    history = History(raw)
    for number in range(ads):
        history.add(str(number))
    history.save()

    def night() -> None:
        history = History(raw)
        for number in range(ads - 18_000, ads + 2_000):
            history.has(str(number))
        for number in range(2_000):
            history.add(str(number), "changed")
        history.save()

    print(f"history of {ads:,} ads: {cpu(night):.2f} s of CPU to load it, look up 20,000, add 2,000 and save it")


if __name__ == "__main__":
    source = Path(sys.argv[1] if len(sys.argv) > 1 else "../shared/pages/html")
    real = [gzip.decompress(path.read_bytes()) for path in sorted(source.glob("*.gz"))]
    with tempfile.TemporaryDirectory() as scratch:
        reading(real, Path(scratch))
        busy_connections(real, Path(scratch))
        long_history(Path(scratch))
