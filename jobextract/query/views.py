"""Opens a workspace's tables as DuckDB views."""

from collections.abc import Iterator
from typing import Any

from duckdb import DuckDBPyConnection, DuckDBPyRelation

from jobextract.schema.row import TABLES
from jobextract.workspace.database import connect, parquet
from jobextract.workspace.finding import require_workspace
from jobextract.workspace.store import Store
from jobextract.workspace.tables import Tables, columns_checksum, require_tables

BATCH = 2048  # rows


def open_tables(store: Store) -> DuckDBPyConnection:
    """Return a connection that has a view for each table of the latest merge."""
    require_workspace(store)
    tables = require_tables(store)
    database = connect(store)
    for name in TABLES:
        create_view(database, store, tables, name)
    return database


def create_view(database: DuckDBPyConnection, store: Store, tables: Tables, name: str) -> None:
    """Create the view of one table. A table that an earlier release did not write is empty until the next merge."""
    if name in tables.sizes:
        database.execute(f"CREATE VIEW {name} AS {select_all(database, store, tables, name)}")
    else:
        _empty(database, name).create(name)


def select_all(database: DuckDBPyConnection, store: Store, tables: Tables, name: str, more: str = "") -> str:
    """Return SQL for a table's columns and `more`. Those that an earlier release did not write are blank."""
    file, added = parquet(store, [tables.path(name)]), []
    if tables.columns != columns_checksum():
        written, wanted = database.sql(f"FROM {file}").columns, _empty(database, name)
        for column, kind in zip(wanted.columns, wanted.types, strict=True):
            if column not in written:
                added.append(f"{'[]' if kind.id == 'list' else 'NULL'}::{kind} AS {column}")
    return f"SELECT {', '.join(filter(None, ['*', *added, more]))} FROM {file}"


def _empty(database: DuckDBPyConnection, name: str) -> DuckDBPyRelation:
    from jobextract.schema.arrow import arrow_schema  # `status` starts faster without Arrow

    return database.from_arrow(arrow_schema(TABLES[name]).empty_table())


def records(rows: DuckDBPyRelation) -> Iterator[dict[str, Any]]:
    """Yield each row as a dict, a batch at a time."""
    from jobextract.schema.arrow import as_dicts

    for batch in rows.to_arrow_reader(BATCH):
        yield from as_dicts(batch)
