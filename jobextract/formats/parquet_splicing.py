"""Writes a Parquet file from new rows and those of an earlier file, encoding as little as it can. Arrow cannot do that.

A whole earlier row group keeps its column chunks. In any other, the columns of long texts keep their unchanged pages.
"""

import io
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, groupby
from typing import BinaryIO, TypeAlias

import pyarrow as pa
import pyarrow.parquet as pq

from jobextract.formats.parquet_chunks import (
    MAGIC,
    Chunk,
    ChunkWriter,
    Page,
    encoded,
    read_footer,
    row_groups,
    split_pages,
)

Piece: TypeAlias = pa.Table | range  # new rows, or the numbers of earlier ones
Located: TypeAlias = tuple[int, Piece]  # earlier rows have the number of their row group, and are counted within it

PAGE_BYTES = 1 << 16  # a changed text costs its page; texts take a tenth more room than in pages of a megabyte


class SplicingWriter:
    """Writes row groups in turn. An earlier file must be of such a writer, with the same schema and texts."""

    def __init__(self, file: BinaryIO, schema: pa.Schema, texts: Sequence[str], earlier: BinaryIO | None) -> None:
        empty = encoded(schema.empty_table())
        self._writer, self._paths = ChunkWriter(file, read_footer(empty)), list(row_groups(empty)[0].chunks)
        self._texts = [_TextColumn(schema.field(name)) for name in texts]
        self._others = pa.schema(field for field in schema if field.name not in texts)
        self._groups = row_groups(earlier) if earlier else []
        self._starts = [0, *accumulate(group.rows for group in self._groups)]
        self._reader = pq.ParquetFile(earlier or empty, pre_buffer=False)
        self._read_others = lru_cache(1)(self._decode_others)

    def write(self, pieces: Sequence[Piece], columns: pa.Table) -> None:
        """Add a row group of these pieces, whose earlier rows must ascend. `columns` replace theirs of those names."""
        located = [each for piece in pieces for each in self._located(piece)]
        group, first = located[0]
        if len(located) == 1 and isinstance(first, range) and len(first) == self._groups[group].rows:
            chunks = self._groups[group].chunks | _chunks(columns)
        else:
            rows = pa.concat_tables(self._other_columns(located)).combine_chunks()
            for name in columns.column_names:
                rows = rows.set_column(rows.schema.get_field_index(name), name, columns[name])
            chunks = _chunks(rows)
            chunks |= {text.path: text.chunk(self._text_parts(text, located)) for text in self._texts}
        self._writer.write(len(columns), (chunks[path] for path in self._paths))

    def finish(self) -> None:
        self._writer.finish()

    def _located(self, piece: Piece) -> Iterator[Located]:
        yield from _overlaps(self._starts, piece) if isinstance(piece, range) else [(-1, piece)]

    def _text_parts(self, text: "_TextColumn", located: Iterable[Located]) -> Iterator[Page | pa.ChunkedArray]:
        for group, piece in located:
            if isinstance(piece, range):
                yield from text.read(self._groups[group].chunks[text.path], piece)
            else:
                yield piece[text.name]

    def _other_columns(self, located: Iterable[Located]) -> Iterator[pa.Table]:
        for group, piece in located:
            if isinstance(piece, range):
                yield self._read_others(group)[piece.start : piece.stop]
            else:
                yield piece.select(self._others.names)

    def _decode_others(self, group: int) -> pa.Table:
        return self._reader.read_row_group(group, self._others.names, use_threads=False).cast(self._others)


class _TextColumn:
    """Encodes and reads a column of long texts in small pages, each of which stands alone."""

    def __init__(self, field: pa.Field) -> None:
        self.name, self._schema = field.name, pa.schema([field])
        sample = self._encoded([pa.array([""], field.type)])
        self._footer = read_footer(sample)
        [(self.path, self._sample)] = row_groups(sample)[0].chunks.items()
        self._last: tuple[Chunk, list[Page], list[int]] | None = None
        self._decoded = lru_cache(1)(self._decode)

    def chunk(self, parts: Iterable[Page | pa.ChunkedArray]) -> Chunk:
        pages: list[Page] = []
        for is_page, alike in groupby(parts, lambda part: isinstance(part, Page)):
            stretch = list(alike)
            pages += stretch if is_page else self._as_pages(stretch)
        return self._sample.with_pages(pages)

    def read(self, chunk: Chunk, rows: range) -> Iterator[Page | pa.ChunkedArray]:
        """Yield the pages of which all rows are wanted, and the wanted texts of the others."""
        if not self._last or self._last[0] is not chunk:
            pages = chunk.pages()
            self._last = chunk, pages, [0, *accumulate(page.rows for page in pages)]
        _, pages, starts = self._last
        for number, wanted in _overlaps(starts, rows):
            page = pages[number]
            yield page if len(wanted) == page.rows else self._decoded(page)[wanted.start : wanted.stop]

    def _as_pages(self, columns: Sequence[pa.ChunkedArray]) -> Iterator[Page]:
        texts = [chunk for column in columns for chunk in column.chunks]
        return split_pages(self._encoded(texts).getvalue(), sum(map(len, texts)), len(MAGIC))

    def _decode(self, page: Page) -> pa.ChunkedArray:
        writer = ChunkWriter(file := io.BytesIO(), self._footer)
        writer.write(page.rows, [self._sample.with_pages([page])])
        writer.finish()
        return pq.ParquetFile(pa.BufferReader(file.getvalue()), pre_buffer=False).read(use_threads=False)[0]

    def _encoded(self, texts: Sequence[pa.Array]) -> io.BytesIO:
        rows = pa.table([pa.chunked_array(texts)], schema=self._schema)
        options = {"use_dictionary": False, "write_statistics": False, "store_schema": False}
        return encoded(rows, data_page_size=PAGE_BYTES, write_batch_size=4, data_page_version="1.0", **options)


def _chunks(rows: pa.Table) -> dict[bytes, Chunk]:
    flat = [field.name for field in rows.schema if not pa.types.is_nested(field.type)]  # no reader skips by a list's
    return row_groups(encoded(rows, write_statistics=flat, store_schema=False))[0].chunks


def _overlaps(starts: Sequence[int], rows: range) -> Iterator[tuple[int, range]]:
    """Yield the number of each stretch that has some of the rows, and their numbers within it.

    >>> list(_overlaps([0, 4, 6, 9], range(5, 8)))
    [(1, range(1, 2)), (2, range(0, 2))]
    """
    for number in range(bisect_right(starts, rows[0]) - 1, bisect_right(starts, rows[-1])):
        start, end = starts[number], starts[number + 1]
        yield number, range(max(rows.start, start) - start, min(rows.stop, end) - start)
