"""Rows from the index server, a page at a time."""

from collections.abc import Iterator
from typing import Any

import msgspec

from jobextract.download.failures import DownloadError, Garbled
from jobextract.download.request import Response
from jobextract.download.transport import Transport

from .query import Capture, Query, capture_of

FIRST_WITH_STATUS = "CC-MAIN-2016"  # some earlier indexes lack the field, so a filter on it would leave nothing

_rows = msgspec.json.Decoder(dict[str, str]).decode_lines


class _Count(msgspec.Struct):
    pages: int


def served_captures(web: Transport, index_url: str, crawl: str, query: Query) -> Iterator[Capture]:
    url = f"{index_url}/{crawl}-index"
    filters = ["=status:200"] * (crawl >= FIRST_WITH_STATUS) + [each.written for each in query.filters]
    asked = {"url": query.url, "output": "json"}
    count = _ask(web, url, asked | {"showNumPages": "true"})
    # Pages are counted before filtering, so an empty one is not the end.
    for page in range(msgspec.json.decode(count, type=_Count).pages if count else 0):
        yield from _captures(_ask(web, url, asked | {"filter": filters, "page": page}))


def _ask(web: Transport, url: str, params: dict[str, Any]) -> bytes:
    def verify(response: Response) -> None:
        try:
            _captures(response.body) if "page" in params else msgspec.json.decode(response.body, type=_Count)
        except (msgspec.DecodeError, ValueError, KeyError):
            raise Garbled("sent something other than index rows") from None

    response = web.get(url, params=params, accept=(404,), verify=verify)
    if response.status == 404 and b"no captures found" not in response.body.lower():
        raise DownloadError(f"{url} answered 404 Not Found.")
    return b"" if response.status == 404 else response.body


def _captures(body: bytes) -> list[Capture]:
    return [capture for row in _rows(body) if (capture := capture_of(row))]
