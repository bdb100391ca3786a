"""Removes the empty stretches of an xlsx sheet.

The reader keeps 32 bytes for every cell between a sheet's corners, so one stray cell far away would cost gigabytes.
"""

import re
import shutil
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from operator import itemgetter
from tempfile import TemporaryFile
from typing import BinaryIO, cast
from zipfile import ZipFile, ZipInfo

from jobextract.util.limits import MIB

Used = tuple[list[int], list[int]]  # the columns and the rows that have a filled cell

FEW_CELLS = 500_000
FILLED_CELL = re.compile(rb'<(?:\w+:)?c\s[^<>]*?\br="([A-Z]{1,3})(\d{1,7})"[^<>]*(?<!/)>')
REFERENCE = re.compile(rb'(<(?:\w+:)?(?:c|mergeCell|hyperlink)\s[^<>]*?\br(?:ef)?=")([A-Z\d:]+)')
CELL = re.compile(rb"([A-Z]{1,3})(\d{1,7})")


@contextmanager
def without_gaps(file: BinaryIO) -> Iterator[BinaryIO]:
    """Provide the workbook or, if a sheet is mostly empty, a copy without that sheet's empty rows and columns."""
    with ZipFile(file) as book:
        sheets = (part for part in book.infolist() if part.filename.startswith("xl/worksheets/"))
        sparse = {part: used for part in sheets if _is_sparse(*(used := _used(book, part)))}
        if not sparse:
            file.seek(0)
            yield file
            return
        with TemporaryFile() as copy:
            with ZipFile(copy, "w") as closed:
                for part in book.infolist():
                    with closed.open(part.filename, "w", force_zip64=True) as target, book.open(part) as content:
                        if part in sparse:
                            target.writelines(_closed(book, part, *sparse[part]))
                        else:
                            shutil.copyfileobj(content, target)
            copy.seek(0)
            yield cast(BinaryIO, copy)


def _used(book: ZipFile, part: ZipInfo) -> Used:
    """Find the used columns and rows from the cells, since many writers state no size for a sheet or a wrong one."""
    columns, rows = set[bytes](), set[bytes]()
    for block in _blocks(book, part):
        cells = FILLED_CELL.findall(block)
        columns.update(map(itemgetter(0), cells))
        rows.update(map(itemgetter(1), cells))
    return sorted(map(_number, columns)), sorted(map(int, rows))


def _is_sparse(columns: list[int], rows: list[int]) -> bool:
    return bool(rows) and columns[-1] * rows[-1] > max(FEW_CELLS, 2 * len(columns) * len(rows))


def _closed(book: ZipFile, part: ZipInfo, columns: list[int], rows: list[int]) -> Iterator[bytes]:
    def moved(cell: re.Match[bytes]) -> bytes:
        return b"%s%d" % (_letters(bisect_left(columns, _number(cell[1])) + 1), bisect_left(rows, int(cell[2])) + 1)

    for block in _blocks(book, part):
        yield REFERENCE.sub(lambda found: found[1] + CELL.sub(moved, found[2]), block)


def _blocks(book: ZipFile, part: ZipInfo) -> Iterator[bytes]:
    """Yield a sheet's XML in blocks that never end within a tag."""
    rest = b""
    with book.open(part) as content:
        while block := content.read(MIB):
            whole, mark, after = block.rpartition(b"<")
            yield rest + (whole if mark else after)
            rest = mark + after if mark else b""
    yield rest


@cache
def _number(letters: bytes) -> int:
    return _number(letters[:-1]) * 26 + letters[-1] - ord("A") + 1 if letters else 0


@cache
def _letters(number: int) -> bytes:
    return _letters((number - 1) // 26) + bytes([ord("A") + (number - 1) % 26]) if number else b""
