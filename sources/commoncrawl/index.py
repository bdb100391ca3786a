"""Searches Common Crawl's index. It can be used by itself:

with Index(CrawlSettings(crawls="latest 2")) as index:
    urls = {capture.url for capture in index.search("jobs.example.com/*")}
"""

import re
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from functools import cache
from typing import Self

import msgspec
from msgspec.structs import replace

from jobextract.download.failures import DownloadError, Garbled, StatusError
from jobextract.download.request import TRANSIENT_STATUSES, Policy, Response
from jobextract.download.transport import Transport
from jobextract.extract.feeds import as_list
from jobextract.util.progress import log

from .crawls import CRAWL_ID, Crawl, choose_crawls
from .index_files import filed_captures
from .index_server import served_captures
from .query import Capture, Query
from .settings import DATA_URL, INDEX_URL, CrawlSettings

# Common Crawl's own range client waits 0.55 s. The host answers 403 or 503 to a client that is too fast, and it has no
# fallback, so it gets some four minutes of retries.
DATA_POLICY = Policy(
    delay=0.55,
    retries=6,
    backoff=8,
    retry_statuses=TRANSIENT_STATUSES | {403},
    throttle_statuses=frozenset({403, 429, 503}),
)
LOOK_BACK_CRAWLS = 12  # about a year
# A site that bars the crawler still has a few stray captures, and its last full crawl may be years old.
STRAY_CAPTURES = 100
OLDEST_CRAWL = "CC-MAIN-2020"


class Index:
    """Asks the index server, one request at a time. Once that fails, it reads the index files instead."""

    def __init__(
        self, settings: CrawlSettings | None = None, known_crawls: list[Crawl] | None = None, blocks_ccbot: bool = False
    ) -> None:
        """Set up the clients. `known_crawls` is an earlier list of crawls, used when no new one can be fetched."""
        self.blocks_ccbot = blocks_ccbot
        self.settings = settings = settings or CrawlSettings()
        self.known_crawls = known_crawls or []
        self.index_url = (settings.index_url or settings.base_url or INDEX_URL).rstrip("/")
        self.data_url = (settings.base_url or DATA_URL).rstrip("/")
        named = [self.index_url, self.data_url]
        self.server = Transport(replace(Policy().with_settings(settings), delay=settings.index_delay), named)
        self.data = Transport(replace(DATA_POLICY.with_settings(settings), connections=settings.connections), named)
        self._server_is_up = not settings.index_files

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.server.close()
        self.data.close()

    def search(self, pattern: str) -> Iterator[Capture]:
        """Yield the pattern's captures, in the crawls and under the filters of the settings."""
        found = Counter[str]()
        for crawl, query in self.lookups(self.crawls(), [Query(pattern, as_list(self.settings.filter))], found):
            for capture in self.captures(crawl, query):
                found[pattern] += 1
                yield capture

    def crawls(self) -> list[str]:
        """Return the ids of the crawls that may be searched, newest first."""
        known = cache(self._list_crawls)
        if self.settings.crawls:
            return choose_crawls(as_list(self.settings.crawls), known)
        ids = choose_crawls(["all"], known)
        return [each for each in ids if each >= OLDEST_CRAWL] if self.blocks_ccbot else ids[:LOOK_BACK_CRAWLS]

    def lookups(
        self, crawls: Sequence[str], queries: Sequence[Query], found: Counter[str], failed: Container[str] = ()
    ) -> Iterator[tuple[str, Query]]:
        """Yield each crawl with each query. Unless the user chose crawls, a query goes back only until it has captures.

        The caller keeps `found` and `failed` up to date, by pattern.
        """
        strays = STRAY_CAPTURES if self.blocks_ccbot else 0
        for crawl in crawls:
            for query in queries:
                if self.settings.crawls or crawl == crawls[0]:
                    yield crawl, query
                elif found[query.pattern] <= strays and query.pattern not in failed:
                    log.info("%s: %s captures so far; going back to %s.", query.pattern, found[query.pattern], crawl)
                    yield crawl, query

    def captures(self, crawl: str, query: Query) -> Iterator[Capture]:
        """Yield each capture with status 200 once, in the index's order."""
        given: set[int] = set()
        if self._server_is_up:
            try:
                for capture in served_captures(self.server, self.index_url, crawl, query):
                    given.add(hash(capture))
                    yield capture
                return
            except DownloadError as error:
                self._switch_to_index_files(error)
        try:
            yield from (
                each for each in filed_captures(self.data, self.data_url, crawl, query) if hash(each) not in given
            )
        except StatusError as error:
            if error.status != 404:
                raise
            raise DownloadError(f"{self.data_url} has no index files of {crawl}. Check the crawl's id.") from None

    def _switch_to_index_files(self, error: DownloadError) -> None:
        self._server_is_up = False
        cause = re.sub(r"\?\S*", "", str(error)).partition(". ")[0].rstrip(".")
        log.warning("The index server failed (%s). Reading the index files on the data host instead.", cause)

    def _list_crawls(self) -> list[Crawl]:
        if self._server_is_up:
            try:
                self.known_crawls = _crawl_list(self.server.get(f"{self.index_url}/collinfo.json", verify=_crawl_list))
                return self.known_crawls
            except DownloadError as error:
                self._switch_to_index_files(error)
        dated = {crawl.id: crawl for crawl in self.known_crawls}
        ids = sorted({*dated, *self._ids_on_data_host()})
        if not ids:
            raise DownloadError(
                f"Neither {self.index_url} nor {self.data_url} gave the list of crawls. Try again later, or name a "
                "crawl, as in --crawls CC-MAIN-2025-33."
            )
        return [dated.get(each) or Crawl(each) for each in ids]

    def _ids_on_data_host(self) -> Iterable[str]:
        try:
            page = self.data.get(f"{self.data_url}/crawl-data/index.html")
        except DownloadError:
            return ()
        return (found[0] for found in CRAWL_ID.finditer(page.text()))


def _crawl_list(response: Response) -> list[Crawl]:
    try:
        if crawls := [
            each for each in msgspec.json.decode(response.body, type=list[Crawl]) if CRAWL_ID.fullmatch(each.id)
        ]:
            return crawls
    except (msgspec.DecodeError, UnicodeDecodeError):
        pass
    raise Garbled("sent something other than the list of crawls")
