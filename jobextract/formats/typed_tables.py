"""Reads tables whose cells have types: workbooks and Parquet."""

from collections.abc import Callable, Iterator
from contextlib import nullcontext
from typing import TYPE_CHECKING, Any, BinaryIO

from jobextract.formats.delimited import Line
from jobextract.schema import Json
from jobextract.util.errors import BadInput

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

BATCH_ROWS = 256
LATEST_HEADER = 60  # rows


def sheets(
    file: BinaryIO, is_xlsx: bool, is_heading: Callable[[str], object] = bool
) -> Iterator[tuple[str, list[Line]]]:
    """Yield each visible sheet that has cells, by name. `is_heading` helps to find the header of a column of links."""
    from zipfile import BadZipFile
    from zlib import error as zlib_error

    from python_calamine import CalamineError, PasswordError, SheetTypeEnum, SheetVisibleEnum, load_workbook

    from jobextract.formats.xlsx_gaps import without_gaps

    try:
        with without_gaps(file) if is_xlsx else nullcontext(file) as content:
            workbook = load_workbook(content)
        for sheet in workbook.sheets_metadata:
            if sheet.typ != SheetTypeEnum.WorkSheet or sheet.visible != SheetVisibleEnum.Visible:
                continue
            cells = workbook.get_sheet_by_name(sheet.name, load_merged_cells=is_xlsx, load_hyperlinks=is_xlsx)
            if rows := cells.to_python():
                rows = _with_links(cells, _unmerged(cells, rows), is_heading) if is_xlsx else rows
                yield sheet.name, list(enumerate(rows, 1))
    except PasswordError as error:
        raise BadInput("unreadable_file", "it has a password. Save a copy without one.") from error
    except (CalamineError, BadZipFile, zlib_error) as error:
        if "Cell limit" in str(error):
            cause = "a sheet spans more than 100 million cells, the limit. Delete its stray cells or save it as CSV."
            raise BadInput("too_large", cause) from error
        raise BadInput("unreadable_file", f"it is no readable workbook ({error}). Save it again as .xlsx.") from error


def _unmerged(sheet: "CalamineSheet", rows: list[list[Any]]) -> list[list[Any]]:
    """Repeat a cell that is merged down one column in each of its rows that has other cells."""
    top, left = sheet.start or (0, 0)
    for (first, column), (last, last_column) in sheet.merged_cell_ranges or ():
        if column == last_column and 0 <= first - top < len(rows) and 0 <= column - left < len(rows[0]):
            for row in rows[first - top + 1 : last - top + 1]:
                if any(cell != "" for cell in row):
                    row[column - left] = rows[first - top][column - left]
    return rows


def _with_links(sheet: "CalamineSheet", rows: list[list[Any]], is_heading: Callable[[str], object]) -> list[list[Any]]:
    """Add a last column, `href`, with the addresses behind the column that has the most distinct links."""
    top, left = sheet.start or (0, 0)
    links: dict[int, dict[int, str]] = {}
    for link in sheet.hyperlinks:
        row, column = link.range[0][0] - top, link.range[0][1] - left
        if 0 < row < len(rows) and 0 <= column < len(rows[row]) and (link.target or "").startswith("http"):
            links.setdefault(column, {})[row] = link.target or ""
    targets = max(links.values(), key=lambda found: len(set(found.values())), default={})
    if not targets or any(target in rows[row] for row, target in targets.items()):
        return rows
    header = max(range(min(*targets, LATEST_HEADER)), key=lambda row: _header_score(rows[row], is_heading))
    return [[*cells, "href" if row == header else targets.get(row, "")] for row, cells in enumerate(rows)]


def _header_score(cells: list[Any], is_heading: Callable[[str], object]) -> tuple[int, int]:
    return sum(bool(is_heading(cell)) for cell in cells if isinstance(cell, str)), sum(cell != "" for cell in cells)


class ParquetRows:
    def __init__(self, file: BinaryIO) -> None:
        self.file = file

    def __iter__(self) -> Iterator[Json]:
        from pyarrow import ArrowException
        from pyarrow.parquet import ParquetFile

        from jobextract.schema.arrow import as_dicts

        try:
            table = ParquetFile(self.file, buffer_size=1 << 20, pre_buffer=False)
            for batch in table.iter_batches(BATCH_ROWS, use_threads=False):
                yield from as_dicts(batch)
        except (ArrowException, OSError) as error:
            raise BadInput("cut_off_file", "it is a cut-off or damaged Parquet file. Copy it again.") from error
