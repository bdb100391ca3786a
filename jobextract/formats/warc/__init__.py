"""Reads web archives: any tool's WARC or ARC, plain, gzipped by record or gzipped as one stream.

FastWARC and warcio end a cut-off file without a word, and either stop at damage or pass it in silence. So the
records are cut from the stream here, at little cost: most of the time goes to zlib-ng.
"""

from collections.abc import Iterator
from contextlib import nullcontext
from typing import BinaryIO

from msgspec.structs import replace

from jobextract.formats.warc.records import Record, records
from jobextract.formats.warc.replies import to_reply
from jobextract.formats.warc.stream import chunks, next_boundary
from jobextract.schema import Piece, Reply
from jobextract.util.errors import BadInput, Dropped
from jobextract.util.limits import MIB

PIECE_BYTES = 16 * MIB


def read_warc(piece: Piece, file: BinaryIO | None = None) -> Iterator[Reply | Dropped]:
    """Yield the piece's replies in order, with a `BadInput` in the place of each stretch that cannot be read.

    `piece` is a whole file or comes from `split_warc`. `file` is a seekable stream to read in place of
    `piece.open()`, such as a member of a zip file; it is left open.
    """
    with nullcontext(file) if file else piece.open() as stream:
        empty = True
        for record in records(chunks(stream, piece.start, piece.end)):
            empty = False
            reply = to_reply(record) if isinstance(record, Record) else record
            if reply is not None:
                yield reply
        if empty:
            yield BadInput("empty_file", "it holds no WARC records. Download or copy it again.")


def split_warc(piece: Piece, size: int = PIECE_BYTES) -> list[Piece]:
    """Cut a whole file, where a record begins, into pieces of about `size` bytes. One gzip stream stays whole."""
    marks = range(size, piece.size - size // 2, size)
    if not marks:
        return [piece]
    with piece.open() as file:
        starts = [0, *(start for mark in marks if (start := next_boundary(file, mark, mark + size)) is not None)]
    return [replace(piece, start=start, end=end) for start, end in zip(starts, [*starts[1:], None], strict=True)]
