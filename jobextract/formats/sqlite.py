"""Reads the tables of an SQLite database as rows."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from jobextract.schema import Json
from jobextract.util.errors import BadInput

# Views and virtual tables run code that the file brings, so only plain tables are read.
TABLES = (
    "SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage > 0 AND name NOT LIKE 'sqlite\\_%' ESCAPE '\\'"
)


class SqliteRows:
    def __init__(self, database: sqlite3.Connection, name: str) -> None:
        self.database = database
        self.query = 'SELECT * FROM "{}"'.format(name.replace('"', '""'))
        self.names = [column[0] for column in database.execute(f"{self.query} LIMIT 0").description]

    def __iter__(self) -> Iterator[Json]:
        """Yield each row, without its binary cells."""
        with _as_bad_input():
            for cells in self.database.execute(self.query):
                yield {
                    name: None if type(cell) is bytes else cell for name, cell in zip(self.names, cells, strict=True)
                }


@contextmanager
def sqlite_tables(file: BinaryIO) -> Iterator[dict[str, SqliteRows]]:
    """Open a copy of the database, since SQLite reads only files on disk, and give its tables by name."""
    with TemporaryDirectory() as folder, _as_bad_input():
        with (path := Path(folder, "copy.db")).open("wb") as copy:
            file.seek(0)
            shutil.copyfileobj(file, copy)
        with closing(sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True, check_same_thread=False)) as database:
            database.text_factory = lambda text: text.decode(errors="replace")
            yield {name: SqliteRows(database, name) for (name,) in database.execute(TABLES).fetchall()}


@contextmanager
def _as_bad_input() -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, UnicodeDecodeError) as error:
        cause = f"it is a cut-off or damaged SQLite database ({error}). Copy it again, or export it as CSV."
        raise BadInput("cut_off_file", cause) from error
