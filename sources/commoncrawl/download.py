"""Fetches the captures that the index finds, while the search goes on."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice

from jobextract.download.archive import Archive
from jobextract.download.failures import DownloadError, Garbled, Stopped
from jobextract.download.history import History, payload_digest
from jobextract.download.pacing import CircuitBreaker
from jobextract.download.request import Response
from jobextract.download.threads import run_all
from jobextract.extract.feeds import as_list
from jobextract.formats.warc.records import Record, records
from jobextract.formats.warc.stream import whole_members
from jobextract.util.limits import RECORD_BYTES
from jobextract.util.progress import log, progress_bar
from jobextract.util.wording import file_size
from jobextract.workspace.raw import DownloadReport, RawStore

from .crawls import Crawl
from .index import Index
from .query import Capture, Query
from .settings import CrawlSettings

CRAWL_LIST = "cache/downloads/commoncrawl/crawls.json"
AHEAD = 30_000  # captures found but not yet fetched: two pages of the index
OUTAGE = 20  # captures in a row that fail


class _Search:
    """Searches the crawls for every pattern, newest first, and goes on past a lookup that fails."""

    def __init__(self, index: Index, patterns: Sequence[str], filters: Sequence[str]) -> None:
        self.index = index
        self.queries = [Query(each, [*filters, *as_list(index.settings.filter)]) for each in dict.fromkeys(patterns)]
        self.crawls = index.crawls()
        self.problems: dict[str, str] = {}  # each problem, and its pattern
        self.empty: list[str] = []  # advice for each pattern without captures

    def __iter__(self) -> Iterator[tuple[str, str, Capture]]:
        """Yield the pattern, the crawl and the capture, once for each distinct content."""
        return islice(self._distinct(), self.index.settings.limit)

    def _distinct(self) -> Iterator[tuple[str, str, Capture]]:
        digests: set[int] = set()
        found, failed = Counter[str](), self.problems.values()
        for crawl, query in self.index.lookups(self.crawls, self.queries, found, failed):
            try:
                for capture in self.index.captures(crawl, query):
                    found[query.pattern] += 1
                    if hash(capture.digest) not in digests:
                        digests.add(hash(capture.digest))
                        yield query.pattern, crawl, capture
            except Stopped:
                raise
            except DownloadError as error:
                self.problems[f"{query.pattern} in {crawl}: {error}"] = query.pattern
        self.empty = [self._advice(each.pattern) for each in self.queries if each.pattern not in {*found, *failed}]

    def _advice(self, pattern: str) -> str:
        where = self.crawls[0] if len(self.crawls) == 1 else f"{len(self.crawls)} crawls"
        wider = "more --crawls" if "*" in pattern else f"'{pattern.rstrip('/')}/*' for all pages below it"
        return f"{pattern}: no captures in {where}. Try {wider}."


def plan(
    settings: CrawlSettings, raw: RawStore, patterns: Sequence[str], filters: Sequence[str], blocks_ccbot: bool
) -> list[str]:
    history = History(raw)
    new, had, size = (Counter[str]() for _ in range(3))
    with Index(settings, raw.store.read_json(CRAWL_LIST, list[Crawl]), blocks_ccbot) as index:
        search = _Search(index, patterns, filters)
        for pattern, crawl, capture in search:
            where, known = f"{pattern} in {crawl}", history.has(capture.digest)
            had[where] += known
            new[where] += not known
            size[where] += 0 if known else capture.length
    if search.problems:
        raise DownloadError(next(iter(search.problems)))
    lines = [_amount(where, new[where], size[where], had[where]) for where in new]
    return lines + search.empty + [_amount("in all", new.total(), size.total(), had.total())] * (len(lines) > 1)


def _amount(where: str, new: int, size: int, had: int) -> str:
    return f"{where}: {new:,} captures to fetch ({file_size(size)})" + (f", {had:,} already here" if had else "")


def download(
    settings: CrawlSettings, raw: RawStore, patterns: Sequence[str], filters: Sequence[str], blocks_ccbot: bool
) -> DownloadReport:
    failures: list[tuple[str, str]] = []
    outage = CircuitBreaker(OUTAGE)
    with Index(settings, raw.store.read_json(CRAWL_LIST, list[Crawl]), blocks_ccbot) as index:
        search = _Search(index, patterns, filters)
        with Archive(raw) as archive, progress_bar(f"download {raw.source}", None, "page") as advance:
            report = archive.report

            def wanted() -> Iterator[tuple[str, Capture]]:
                for pattern, _, capture in search:
                    if archive.history.has(capture.digest):
                        archive.count_unchanged()
                    else:
                        yield pattern, capture

            def fetch(found: tuple[str, Capture]) -> None:
                pattern, capture = found
                try:
                    member = _fetch(index, capture)
                except Stopped:
                    raise
                except DownloadError as error:
                    failures.append((pattern, str(error)))
                    outage.fail(f"{OUTAGE} captures in a row failed. {error}")
                    return
                outage.succeed()
                with archive.saving():
                    archive.write(member)
                    archive.history.add(capture.digest)
                advance(1)

            try:
                run_all(fetch, wanted(), settings.connections, AHEAD)
            except Stopped as error:
                report.problems.append(f"{raw.source}: {error} The next run goes on from here.")
                report.failed += patterns
            else:
                report.problems += _missed(failures)
                report.failed += {pattern for pattern, _ in failures} | set(search.problems.values())
        if index.known_crawls:
            raw.store.write_json(CRAWL_LIST, index.known_crawls)
    report.problems += search.problems
    if len(search.empty) == len(search.queries):
        report.problems += search.empty
    else:
        for line in search.empty:
            log.warning("%s", line)
    return report


def _missed(failures: list[tuple[str, str]]) -> list[str]:
    causes = dict(failures)
    return [
        f"{pattern}: {count:,} of its captures did not arrive; the next run fetches only those. {causes[pattern]}"
        for pattern, count in Counter(pattern for pattern, _ in failures).items()
    ]


def _fetch(index: Index, capture: Capture) -> bytes:
    if not 0 < capture.length <= RECORD_BYTES:
        raise DownloadError(f"The index gives {capture.url[:200]!r} a length of {capture.length:,} bytes.")
    url = f"{index.data_url}/{capture.filename}"
    return index.data.get(url, byte_range=(capture.offset, capture.length), verify=partial(_verify, capture)).body


def _verify(capture: Capture, response: Response) -> None:
    end, content = next(whole_members(response.body), (0, b""))
    record = next(records([content]), None)
    if end != capture.length or not isinstance(record, Record):
        raise Garbled("sent a damaged record")
    url = record.headers.get(b"warc-target-uri", b"").strip(b"<>").decode(errors="replace")
    if url != capture.url and payload_digest(record) != capture.digest:
        raise Garbled("sent another record than the index names")
