"""Common Crawl's index, usable by itself:

with Index(CrawlSettings(crawls="latest 2")) as index:
    urls = {capture.url for capture in index.search("jobs.example.com/*")}
"""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Self

import msgspec
from msgspec.structs import replace

from jobextract.download.failures import DownloadError, Garbled, StatusError
from jobextract.download.request import Policy, Response
from jobextract.download.transport import Transport
from jobextract.extract.feeds import as_list
from jobextract.util.progress import log

from .crawls import CRAWL_ID, Crawl, choose_crawls
from .index_files import filed_captures
from .index_server import served_captures
from .query import Capture, Query
from .settings import DATA_URL, INDEX_URL, CrawlSettings

DATA_RETRIES = 6  # about a minute; unlike the index server, the data host has no stand-in


class Index:
    """Asks the index server, one request at a time. Once that fails, it reads the index files instead."""

    def __init__(self, settings: CrawlSettings | None = None, known_crawls: list[Crawl] | None = None) -> None:
        """`known_crawls` is an earlier list, for when none can be had."""
        self.settings = settings = settings or CrawlSettings()
        self.known_crawls = known_crawls or []
        self.index_url = (settings.index_url or settings.base_url or INDEX_URL).rstrip("/")
        self.data_url = (settings.base_url or DATA_URL).rstrip("/")
        named = [self.index_url, self.data_url]
        self.server = Transport(Policy().with_settings(settings), named)
        data = Policy(delay=0, retries=DATA_RETRIES).with_settings(settings)
        self.data = Transport(replace(data, connections=settings.connections), named)
        self._server_is_up = not settings.index_files

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.server.close()
        self.data.close()

    def search(self, pattern: str) -> Iterator[Capture]:
        """The pattern's pages in the crawls and under the filters of the settings."""
        query = Query(pattern, as_list(self.settings.filter))
        return (capture for crawl in self.crawls() for capture in self.captures(crawl, query))

    def crawls(self) -> list[str]:
        """The ids that the settings choose, newest first."""
        return choose_crawls(as_list(self.settings.crawls), cache(self._list_crawls))

    def captures(self, crawl: str, query: Query) -> Iterator[Capture]:
        """Each capture with status 200, once, in the index's order."""
        given: set[int] = set()
        if self._server_is_up:
            try:
                for capture in served_captures(self.server, self.index_url, crawl, query):
                    given.add(hash(capture))
                    yield capture
                return
            except DownloadError as error:
                self._do_without_server(error)
        try:
            yield from (
                each for each in filed_captures(self.data, self.data_url, crawl, query) if hash(each) not in given
            )
        except StatusError as error:
            if error.status != 404:
                raise
            raise DownloadError(f"{self.data_url} has no index files of {crawl}. Check the crawl's id.") from None

    def _do_without_server(self, error: DownloadError) -> None:
        self._server_is_up = False
        cause = re.sub(r"\?\S*", "", str(error)).partition(". ")[0].rstrip(".")
        log.warning("The index server failed (%s). Reading the index files on the data host instead.", cause)

    def _list_crawls(self) -> list[Crawl]:
        if self._server_is_up:
            try:
                self.known_crawls = _crawl_list(self.server.get(f"{self.index_url}/collinfo.json", verify=_crawl_list))
                return self.known_crawls
            except DownloadError as error:
                self._do_without_server(error)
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
