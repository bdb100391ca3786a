"""Writes a Parquet file that takes over columns of an earlier one as they are, which Arrow cannot do.

Arrow encodes everything. This only moves the encoded column chunks, and corrects their offsets in the footer.
"""

import io
from collections.abc import Mapping
from typing import BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from jobextract.formats.thrift import I64, LIST, Shape, Struct, read_struct, write_struct

MAGIC = b"PAR1"

# The ids of the fields, from the format's parquet.thrift.
FILE_ROWS, ROW_GROUPS = 3, 4
CHUNKS, GROUP_SIZE, GROUP_ROWS, GROUP_OFFSET, GROUP_STORED = 1, 2, 3, 5, 6
CHUNK_FACTS = 3
PATH, SIZE, STORED, DATA_OFFSET, DICTIONARY_OFFSET = 3, 6, 7, 9, 11
CHUNK: Shape = {CHUNK_FACTS: dict.fromkeys((SIZE, STORED, DATA_OFFSET, DICTIONARY_OFFSET))}
FOOTER: Shape = {ROW_GROUPS: {CHUNKS: CHUNK, GROUP_ROWS: None}}


class RowGroup:
    """The encoded columns of some rows in an open file."""

    def __init__(self, file: BinaryIO, group: Struct) -> None:
        self.file = file
        self.size: int = group[GROUP_ROWS][1]
        self.chunks: Mapping[bytes, Struct] = {chunk[CHUNK_FACTS][1][PATH][1]: chunk for chunk in group[CHUNKS][1]}


def row_groups(file: BinaryIO) -> list[RowGroup]:
    return [RowGroup(file, group) for group in _footer(file)[ROW_GROUPS][1]]


class SplicingWriter:
    def __init__(self, file: BinaryIO, schema: pa.Schema) -> None:
        self._file, self._schema = file, schema
        self._groups: list[Struct] = []
        self._at, self.rows = file.write(MAGIC), 0

    def write(self, rows: pa.Table, other_columns: RowGroup | None = None) -> None:
        """Add a row group. Columns that `rows` lacks come from a group of the same schema and length."""
        [new] = row_groups(_encoded(rows))
        start, chunks = self._at, []
        for path in (other_columns or new).chunks:
            holder = new if path in new.chunks or not other_columns else other_columns
            chunks.append(self._copied(holder.file, holder.chunks[path]))
        self.rows += len(rows)
        self._groups.append(
            {
                CHUNKS: (LIST, chunks),
                GROUP_SIZE: (I64, sum(chunk[CHUNK_FACTS][1][SIZE][1] for chunk in chunks)),
                GROUP_ROWS: (I64, len(rows)),
                GROUP_OFFSET: (I64, start),
                GROUP_STORED: (I64, self._at - start),
            }
        )

    def finish(self) -> None:
        empty, footer = _footer(_encoded(self._schema.empty_table())), bytearray()
        write_struct(empty | {FILE_ROWS: (I64, self.rows), ROW_GROUPS: (LIST, self._groups)}, footer)
        self._file.write(bytes(footer) + len(footer).to_bytes(4, "little") + MAGIC)

    def _copied(self, file: BinaryIO, chunk: Struct) -> Struct:
        kind, facts = chunk[CHUNK_FACTS]
        offsets = {field: facts[field][1] for field in (DATA_OFFSET, DICTIONARY_OFFSET) if field in facts}
        start = file.seek(min(offsets.values()))
        moved = {field: (I64, offset - start + self._at) for field, offset in offsets.items()}
        self._at += self._file.write(file.read(facts[STORED][1]))
        return chunk | {CHUNK_FACTS: (kind, facts | moved)}


def _encoded(rows: pa.Table) -> BinaryIO:
    buffer = pa.BufferOutputStream()
    # A page index would lie outside the chunks.
    pq.write_table(rows, buffer, max(1, len(rows)), compression="zstd", write_page_index=False)
    return io.BytesIO(buffer.getvalue())


def _footer(file: BinaryIO) -> Struct:
    end = file.seek(-8, io.SEEK_END)
    length = int.from_bytes(file.read(4), "little")
    file.seek(end - length)
    return read_struct(file.read(length), 0, FOOTER)[0]
