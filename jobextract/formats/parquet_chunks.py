"""Takes a Parquet file apart into its encoded column chunks and pages, and puts one together from them.

Arrow encodes and decodes everything. This only moves the bytes, and corrects their offsets in the footer.
"""

import io
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, BinaryIO, NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from jobextract.formats.thrift import I64, LIST, Shape, Struct, read_struct, write_struct

MAGIC = b"PAR1"

# The ids of the fields, from the format's parquet.thrift.
FILE_ROWS, ROW_GROUPS = 3, 4
CHUNKS, GROUP_SIZE, GROUP_ROWS, GROUP_OFFSET, GROUP_STORED = 1, 2, 3, 5, 6
CHUNK_FACTS = 3
PATH, VALUES, SIZE, STORED, DATA_OFFSET, DICTIONARY_OFFSET = 3, 5, 6, 7, 9, 11
PAGE_SIZE, PAGE_STORED, PAGE_FACTS, PAGE_VALUES = 2, 3, 5, 1
CHUNK: Shape = {CHUNK_FACTS: dict.fromkeys((VALUES, SIZE, STORED, DATA_OFFSET, DICTIONARY_OFFSET))}
FOOTER: Shape = {ROW_GROUPS: {CHUNKS: CHUNK, GROUP_ROWS: None}}
PAGE: Shape = {PAGE_SIZE: None, PAGE_STORED: None, PAGE_FACTS: {PAGE_VALUES: None}}


class Page(NamedTuple):
    rows: int
    size: int  # without compression
    content: bytes


class Chunk(NamedTuple):
    """One column of a row group in an open file."""

    file: BinaryIO
    footer: Struct

    @property
    def facts(self) -> Struct:
        facts: Struct = self.footer[CHUNK_FACTS][1]
        return facts

    @property
    def offsets(self) -> dict[int, int]:
        return {field: self.facts[field][1] for field in (DATA_OFFSET, DICTIONARY_OFFSET) if field in self.facts}

    def read(self) -> bytes:
        self.file.seek(min(self.offsets.values()))
        return self.file.read(self.facts[STORED][1])

    def pages(self) -> list[Page]:
        return list(split_pages(self.read(), self.facts[VALUES][1]))

    def with_pages(self, pages: Sequence[Page]) -> "Chunk":
        """Return a chunk of the same column that has these pages. It must be flat and have no dictionary."""
        content = b"".join(page.content for page in pages)
        rows, size = sum(page.rows for page in pages), sum(page.size for page in pages)
        numbers = {VALUES: rows, SIZE: size, STORED: len(content), DATA_OFFSET: 0}
        facts = {field: fact for field, fact in self.facts.items() if field <= DATA_OFFSET}  # then come statistics
        return Chunk(io.BytesIO(content), self.changed(facts, numbers))

    def changed(self, facts: Struct, numbers: dict[int, int]) -> Struct:
        kind, _ = self.footer[CHUNK_FACTS]
        return self.footer | {CHUNK_FACTS: (kind, facts | {field: (I64, value) for field, value in numbers.items()})}


class RowGroup(NamedTuple):
    rows: int
    chunks: dict[bytes, Chunk]  # by their encoded paths


def row_groups(file: BinaryIO) -> list[RowGroup]:
    return [
        RowGroup(group[GROUP_ROWS][1], {each[CHUNK_FACTS][1][PATH][1]: Chunk(file, each) for each in group[CHUNKS][1]})
        for group in read_footer(file)[ROW_GROUPS][1]
    ]


def read_footer(file: BinaryIO) -> Struct:
    end = file.seek(-8, io.SEEK_END)
    length = int.from_bytes(file.read(4), "little")
    file.seek(end - length)
    return read_struct(file.read(length), 0, FOOTER)[0]


def split_pages(content: bytes, rows: int, start: int = 0) -> Iterator[Page]:
    """Yield the pages that hold so many rows of a flat column without a dictionary."""
    while rows:
        header, at = read_struct(content, start, PAGE)
        count, end = header[PAGE_FACTS][1][PAGE_VALUES][1], at + header[PAGE_STORED][1]
        yield Page(count, at - start + header[PAGE_SIZE][1], content[start:end])
        rows, start = rows - count, end


def encoded(rows: pa.Table, **options: Any) -> io.BytesIO:
    """Return a file of one row group. It has no page index, which would lie outside the chunks."""
    buffer = pa.BufferOutputStream()
    pq.write_table(rows, buffer, max(1, len(rows)), compression="zstd", write_page_index=False, **options)
    return io.BytesIO(buffer.getvalue())


class ChunkWriter:
    def __init__(self, file: BinaryIO, footer: Struct) -> None:
        """`footer` is that of any file with the same schema."""
        self._file, self._footer = file, footer
        self._groups: list[Struct] = []
        self._at, self.rows = file.write(MAGIC), 0

    def write(self, rows: int, chunks: Iterable[Chunk]) -> None:
        """Add a row group."""
        start, footers = self._at, list(map(self._copied, chunks))
        self.rows += rows
        self._groups.append(
            {
                CHUNKS: (LIST, footers),
                GROUP_SIZE: (I64, sum(footer[CHUNK_FACTS][1][SIZE][1] for footer in footers)),
                GROUP_ROWS: (I64, rows),
                GROUP_OFFSET: (I64, start),
                GROUP_STORED: (I64, self._at - start),
            }
        )

    def finish(self) -> None:
        footer = bytearray()
        write_struct(self._footer | {FILE_ROWS: (I64, self.rows), ROW_GROUPS: (LIST, self._groups)}, footer)
        self._file.write(bytes(footer) + len(footer).to_bytes(4, "little") + MAGIC)

    def _copied(self, chunk: Chunk) -> Struct:
        offsets = chunk.offsets
        shift = self._at - min(offsets.values())
        self._at += self._file.write(chunk.read())
        return chunk.changed(chunk.facts, {field: offset + shift for field, offset in offsets.items()})
