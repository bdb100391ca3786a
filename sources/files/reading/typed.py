"""Tables whose cells have types: workbooks and Parquet."""

from collections.abc import Iterator
from typing import BinaryIO

from jobextract.errors import BadInput
from jobextract.source import Json

from .grid import Line

BATCH_ROWS = 256


def sheets(file: BinaryIO) -> Iterator[tuple[str, list[Line]]]:
    """Each visible sheet that has cells, by name."""
    from python_calamine import CalamineError, PasswordError, SheetTypeEnum, SheetVisibleEnum, load_workbook

    try:
        workbook = load_workbook(file)
        for sheet in workbook.sheets_metadata:
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible:
                if rows := workbook.get_sheet_by_name(sheet.name).to_python():
                    yield sheet.name, list(enumerate(rows, 1))
    except PasswordError as error:
        raise BadInput("unreadable_file", "it has a password. Save a copy without one.") from error
    except CalamineError as error:
        raise BadInput("unreadable_file", f"it is no readable workbook ({error}). Save it again as .xlsx.") from error


class ParquetRows:
    def __init__(self, file: BinaryIO) -> None:
        self.file = file

    def __iter__(self) -> Iterator[Json]:
        from pyarrow import ArrowException
        from pyarrow.parquet import ParquetFile

        try:
            table = ParquetFile(self.file, buffer_size=1 << 20, pre_buffer=False)
            for batch in table.iter_batches(BATCH_ROWS, use_threads=False):
                yield from batch.to_pylist(maps_as_pydicts="lossy")
        except (ArrowException, OSError) as error:
            raise BadInput("cut_off_file", "it is a cut-off or damaged Parquet file. Copy it again.") from error
