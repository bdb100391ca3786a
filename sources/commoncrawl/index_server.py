"""Reads rows from the index server, a page at a time."""

import re
from collections.abc import Iterator
from typing import Any

import msgspec

from jobextract.download.failures import DownloadError, Garbled
from jobextract.download.request import Response
from jobextract.download.transport import Transport

from .query import Capture, Query, capture_of

FIRST_WITH_STATUS = "CC-MAIN-2016"  # some earlier indexes lack the field, so a filter on it would leave nothing

_NO_ROWS = re.compile(rb"No Captures found|Page \d+ invalid", re.IGNORECASE)
_rows = msgspec.json.Decoder(dict[str, str]).decode_lines


class _Count(msgspec.Struct):
    pages: int


def served_captures(web: Transport, index_url: str, crawl: str, query: Query) -> Iterator[Capture]:
    url = f"{index_url}/{crawl}-index"
    filters = ["=status:200"] * (crawl >= FIRST_WITH_STATUS) + [each.written for each in query.filters]
    asked = {"url": query.url, "output": "json"}
    yield from _captures(_ask(web, url, asked | {"filter": filters, "page": 0}))  # first, so that fetching can begin
    count = _ask(web, url, asked | {"showNumPages": "true"})
    # Pages are counted before filtering, so an empty one is not the end.
    for page in range(1, msgspec.json.decode(count, type=_Count).pages if count else 0):
        yield from _captures(_ask(web, url, asked | {"filter": filters, "page": page}))


def _ask(web: Transport, url: str, params: dict[str, Any]) -> bytes:
    def verify(response: Response) -> None:
        try:
            _captures(response.body) if "page" in params else msgspec.json.decode(response.body, type=_Count)
        except (msgspec.DecodeError, ValueError, KeyError):
            raise Garbled("sent something other than index rows") from None

    response = web.get(url, params=params, accept=(400, 404), verify=verify)
    if response.status >= 400 and not _NO_ROWS.search(response.body):
        raise DownloadError(f"{url} answered {response.status}.")
    return response.body if response.status < 400 else b""


def _captures(body: bytes) -> list[Capture]:
    """Return a page's captures, without the near misses that the server offers when an exact URL has no rows."""
    return [capture for row in _rows(body) if "is_fuzzy" not in row and (capture := capture_of(row))]
