"""Reads a reference file's rows from the publisher's page, CSV, workbook or zip, or from a copy saved from one."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from io import BytesIO
from itertools import islice
from typing import Any, BinaryIO
from zipfile import BadZipFile, ZipFile

from jobextract.formats.archives import ArchiveWalker
from jobextract.formats.delimited import NO_ROW, Delimited, Line
from jobextract.formats.detection import not_text
from jobextract.formats.streams import Entry, as_text, encoding_of
from jobextract.formats.typed_tables import sheets
from jobextract.normalise.text.characters import fix_text
from jobextract.util import limits
from jobextract.util.errors import BadInput, Dropped

MAX_HEADER_ROW = 30  # rows
TABLE_NAME = re.compile(r"(?<![^/])(?![.~])[^/]+\.(?:csv|tsv|txt|xlsx?|html?)$", re.IGNORECASE)
Table = tuple[str, Iterable[Line]]  # with what stands round it: a sheet's name, a page's text
Row = dict[str, list[str]]  # the cells of each field


def find_rows(data: bytes, fields: Mapping[str, str], required: Mapping[str, str]) -> tuple[str, Iterator[Row]]:
    """Return the caption and rows of the first table that has the `required` fields.

    `fields` are patterns for headings without case, spaces and punctuation; `required` has the publisher's headings.
    """
    for caption, table in _tables(data):
        lines = iter(table)
        for _, header in islice(lines, MAX_HEADER_ROW):
            labels = [re.sub(r"[\W_]", "", str(cell).casefold()) for cell in header]
            columns = {
                field: [at for at, label in enumerate(labels) if re.fullmatch(pattern, label)]
                for field, pattern in fields.items()
            }
            if all(columns[field] for field in required):
                return caption, _rows(lines, header, columns)
            caption += " " + " ".join(map(str, header))
    headings = " and ".join(f'"{heading}"' for heading in required.values())
    raise BadInput("no_table", f"it has no table with the headings {headings}. Check that it is the right file.")


def filled_rows(data: bytes) -> list[list[str]]:
    """Return the rows of a file's first table that are not empty, as text."""
    for _, lines in _tables(data):
        rows = ([_text(cell) if cell is not None else "" for cell in cells] for _, cells in lines)
        return [row for row in rows if any(row) and not NO_ROW.fullmatch(row[0])]
    return []


def _rows(lines: Iterator[Line], header: list[Any], columns: Mapping[str, list[int]]) -> Iterator[Row]:
    width = max(at for at, cell in enumerate(header) if cell) + 1
    last_is_short, short_rows = False, 0
    for number, cells in lines:
        if cells == header or not any(cells) or NO_ROW.fullmatch(str(cells[0])):
            continue
        if any(cells[len(header) :]):
            raise BadInput("too_many_cells", f"line {number} has {len(cells)} cells for {width} columns. Fix it.")
        last_is_short = len(cells) < width
        short_rows += last_is_short
        yield {field: [_text(cells[at]) for at in places if at < len(cells)] for field, places in columns.items()}
    if last_is_short and short_rows == 1:
        raise BadInput("cut_off_file", "its last row lacks cells, so it seems cut off. Get the whole file.")


def _text(cell: object) -> str:
    return " ".join(fix_text(str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)).split())


def _tables(data: bytes) -> Iterator[Table]:
    _refuse_large_zip(BytesIO(data))
    for found in ArchiveWalker[Table](_tables_in, TABLE_NAME.search).walk(Entry(BytesIO(data), "", len(data), {})):
        if isinstance(found, BadInput):
            raise found
        if not isinstance(found, Dropped):
            yield found


def _tables_in(kind: str, entry: Entry) -> Iterator[Table]:
    file = _whole(entry.file)
    tables: Iterable[Table]
    if kind in ("xlsx", "workbook"):
        _refuse_large_zip(file)
        file.seek(0)
        tables = sheets(file, is_xlsx=False)
    elif kind not in ("html", "delimited"):
        raise BadInput("unknown_format", f"it is a {kind} file. Give the publisher's page, CSV or Excel file.")
    elif not (encoding := encoding_of(file)):
        raise not_text()
    elif kind == "delimited":
        tables = [("", Delimited(file, encoding))]
    else:
        with as_text(file, encoding) as text:
            tables = _page_tables(text.read())
    return ((f"{entry.part or ''} {caption}", lines) for caption, lines in tables)


def _whole(stream: BinaryIO) -> BinaryIO:
    stream.seek(0)
    data = stream.read(limits.REFERENCE_BYTES + 1)
    if len(data) > limits.REFERENCE_BYTES:
        raise too_large()
    return BytesIO(data)


def _refuse_large_zip(file: BinaryIO) -> None:
    with suppress(BadZipFile, NotImplementedError, ValueError):  # no zip, or damage that the walker reports
        if sum(member.file_size for member in ZipFile(file).infolist()) > limits.REFERENCE_BYTES:
            raise too_large()


def too_large() -> BadInput:
    most = limits.REFERENCE_BYTES // limits.MIB
    return BadInput("too_large", f"it is over the limit of {most} MiB. Check that it is the right file.")


def _page_tables(page: str) -> Iterator[Table]:
    from selectolax.lexbor import LexborHTMLParser

    if page.lower().count("<table") > page.lower().count("</table"):
        raise BadInput("cut_off_file", "the page ends within its table, so it is cut off. Get the whole page.")
    tree = LexborHTMLParser(page)
    tables = [
        [[cell.text() for cell in row.iter() if cell.tag in ("th", "td")] for row in table.css("tr")]
        for table in tree.css("table")
    ]
    tree.strip_tags(["table", "script", "style"])
    for rows in tables:
        yield tree.text(separator=" "), enumerate(rows, 1)
