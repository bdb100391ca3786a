"""Reads rows from the index's own files on the data host, by range requests.

`cluster.idx` (some 150 MB) is sorted text with a line for each gzipped block of rows: its first key, file, offset
and length. Bisection finds the blocks without downloading it.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import msgspec

from jobextract.download.failures import DownloadError, Garbled
from jobextract.download.request import Response
from jobextract.download.transport import Transport
from jobextract.formats.warc.stream import whole_members

from .query import Capture, Query, capture_of

READ_BYTES = 64 << 10
BATCH_BYTES = 2 << 20  # neighbouring blocks are fetched together

_fields = msgspec.json.Decoder(dict[str, str]).decode


class Span(NamedTuple):
    file: str
    offset: int
    length: int


def filed_captures(web: Transport, data_url: str, crawl: str, query: Query) -> Iterator[Capture]:
    folder = f"{data_url}/cc-index/collections/{crawl}/indexes"
    try:
        for span in _batches(_blocks(_lines_near(web, f"{folder}/cluster.idx", query.start), query)):
            data = web.get(f"{folder}/{span.file}", byte_range=(span.offset, span.length), verify=_is_gzip).body
            for _, block in whole_members(data):
                yield from _captures(block, query)
    except (msgspec.DecodeError, ValueError, KeyError):
        raise DownloadError(f"{folder} holds no index that can be read. Check base_url.") from None


def _lines_near(web: Transport, url: str, key: bytes) -> Iterator[bytes]:
    """Yield the file's lines, from the first or from one that sorts before `key`."""
    first = web.get(url, byte_range=(0, READ_BYTES))
    size = int(first.headers["content-range"].rpartition("/")[2])
    low, high, data = 0, size, first.body
    while high - low > READ_BYTES:
        middle = (low + high) // 2
        probe = web.get(url, byte_range=(middle, READ_BYTES)).body
        line_start = probe.find(b"\n") + 1
        if 0 < line_start < probe.rfind(b"\n") and probe[line_start:] < key:
            low, data = middle + line_start, probe[line_start:]
        else:
            high = middle
    low += len(data)
    while True:
        *lines, rest = data.split(b"\n")
        yield from lines
        if low >= size:
            yield from [rest] if rest else []
            return
        more = web.get(url, byte_range=(low, READ_BYTES)).body
        low, data = low + len(more), rest + more


def _blocks(lines: Iterable[bytes], query: Query) -> Iterator[Span]:
    """Yield the last block that begins before the query's range, and all that begin within it."""
    before: list[Span] = []
    for line in lines:
        if line >= query.end:
            break
        _, file, offset, length, *_ = line.split(b"\t")
        span = Span(file.decode(), int(offset), int(length))
        if line < query.start:
            before = [span]
        else:
            yield from (*before, span)
            before = []
    yield from before


def _batches(blocks: Iterable[Span]) -> Iterator[Span]:
    batch: Span | None = None
    for block in blocks:
        if batch and batch.length < BATCH_BYTES and (batch.file, batch.offset + batch.length) == block[:2]:
            batch = batch._replace(length=batch.length + block.length)
        else:
            yield from [batch] if batch else []
            batch = block
    yield from [batch] if batch else []


def _is_gzip(response: Response) -> None:
    if max((end for end, _ in whole_members(response.body)), default=0) != len(response.body):
        raise Garbled("sent a damaged block of the index")


def _captures(block: bytes, query: Query) -> Iterator[Capture]:
    for line in block.splitlines():
        if query.start <= line < query.end:
            key, timestamp, fields = line.split(b" ", 2)
            row = {"urlkey": key.decode(), "timestamp": timestamp.decode(), **_fields(fields)}
            row.setdefault("encoding", row.get("charset", ""))  # the server's name for it
            if all(each.keeps(row) for each in query.filters) and (capture := capture_of(row)):
                yield capture
