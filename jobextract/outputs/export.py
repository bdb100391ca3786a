"""Writes rows to a file, in the format that its suffix names."""

import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import date, datetime
from pathlib import Path
from typing import Any, BinaryIO

import pyarrow as pa
from duckdb import DuckDBPyRelation

from jobextract.formats.csv_writer import csv_field, csv_line, flat
from jobextract.outputs.lines import csv_lines, json_lines, write_lines
from jobextract.query.views import BATCH, records
from jobextract.util.errors import JobextractError, UsageError
from jobextract.util.open_files import when_released
from jobextract.util.progress import log
from jobextract.workspace.store import BUCKET, is_address

SHEET_ROWS = 1_048_576
CELL_CHARS = 32_767  # Excel's limit, in UTF-16 units


def export_rows(rows: DuckDBPyRelation, place: str) -> int:
    """Write the rows and return their number. The file, or the object in S3, appears whole or not at all."""
    in_bucket = BUCKET.fullmatch(place)
    if is_address(place) and not (in_bucket and in_bucket[1] and not place.endswith("/")):
        raise UsageError("Export to a file on this machine or to s3://BUCKET/NAME, without credentials in it.")
    write = WRITERS.get(Path(place).suffix.lower())
    if write is None:
        raise UsageError(f"{place}: the name must end in one of {', '.join(WRITERS)}, which gives the format.")
    with _uploading(place) if in_bucket else replacing(Path(place).expanduser()) as file:
        return write(rows, file)


@contextmanager
def _uploading(address: str) -> Iterator[BinaryIO]:
    """Yield a local file, and upload it on success. Writing to S3 directly would leave a part after a failure."""
    from jobextract.workspace.bucket import Bucket

    folder, _, name = address.rpartition("/")
    with tempfile.TemporaryDirectory(prefix="jobextract-") as scratch:
        with replacing(draft := Path(scratch, "export")) as file:
            yield file
        Bucket(folder).upload(str(draft), name)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".jobextract-") as scratch:
            with Path(scratch, path.name).open("wb") as file:
                yield file
            when_released(lambda: Path(scratch, path.name).replace(path))
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), str(path)) from error


def write_parquet(rows: DuckDBPyRelation, file: BinaryIO) -> int:
    import pyarrow.parquet as pq

    from jobextract.schema.arrow import with_version

    batches: pa.RecordBatchReader = rows.to_arrow_reader(8 * BATCH)
    count = 0
    with pq.ParquetWriter(file, with_version(batches.schema), compression="zstd") as writer:
        for batch in batches:
            writer.write_batch(batch)
            count += len(batch)
    return count


def write_json_lines(rows: DuckDBPyRelation, file: BinaryIO) -> int:
    return write_lines(json_lines(rows), file)


def write_csv(rows: DuckDBPyRelation, file: BinaryIO) -> int:
    """Write CSV, with the byte-order mark by which Excel recognises UTF-8."""
    file.write(csv_line(map(csv_field, rows.columns)).encode("utf-8-sig"))
    return write_lines(csv_lines(rows), file)


def write_xlsx(rows: DuckDBPyRelation, file: BinaryIO) -> int:
    import xlsxwriter

    total = len(rows)
    if total >= SHEET_ROWS:
        raise JobextractError(
            f"{total:,} rows do not fit Excel's {SHEET_ROWS:,}. Filter them, or export .csv or .parquet."
        )
    with tempfile.TemporaryDirectory() as scratch:
        options = {"constant_memory": True, "remove_timezone": True, "use_zip64": True, "tmpdir": scratch}
        book = xlsxwriter.Workbook(Path(scratch, "book"), options)  # it cannot clean up after a failed write
        sheet = book.add_worksheet()
        formats = {
            date: book.add_format({"num_format": "yyyy-mm-dd"}),
            datetime: book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"}),
        }
        sheet.set_column(0, len(rows.columns) - 1, 20)
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, total, len(rows.columns) - 1)
        sheet.write_row(0, 0, rows.columns, book.add_format({"bold": True}))
        cut = 0
        for number, record in enumerate(records(rows), 1):
            for column, value in enumerate(map(flat, record.values())):
                if isinstance(value, str):
                    fitting = value if len(value) < CELL_CHARS // 2 else _fit(value)
                    cut += fitting != value
                    _write_text(sheet, number, column, fitting)
                elif value is not None:
                    sheet.write(number, column, value, formats.get(type(value)))
        try:
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None
        with Path(scratch, "book").open("rb") as written:
            shutil.copyfileobj(written, file)
    if cut:
        log.warning(
            "%s cells were cut to Excel's %s characters. The other formats keep them whole.", cut, f"{CELL_CHARS:,}"
        )
    return total


def _write_text(sheet: Any, row: int, column: int, text: str) -> None:
    # XlsxWriter would copy a string of this form into the sheet as XML.
    sheet.write_string(row, column, text + " " if text.startswith("<r>") and text.endswith("</r>") else text)


def _fit(text: str) -> str:
    return text.encode("utf-16-le")[: 2 * CELL_CHARS].decode("utf-16-le", "ignore")


WRITERS: dict[str, Callable[[DuckDBPyRelation, BinaryIO], int]] = {
    ".csv": write_csv,
    ".jsonl": write_json_lines,
    ".parquet": write_parquet,
    ".xlsx": write_xlsx,
}
