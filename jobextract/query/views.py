"""Opens a workspace's tables as DuckDB views."""

from collections.abc import Iterator
from typing import Any

from duckdb import DuckDBPyConnection, DuckDBPyRelation

from jobextract.workspace.database import connect, parquet
from jobextract.workspace.finding import require_workspace
from jobextract.workspace.store import Store
from jobextract.workspace.tables import require_tables

BATCH = 2048  # rows


def open_tables(store: Store) -> DuckDBPyConnection:
    """Return a connection that has a view for each table of the latest merge."""
    require_workspace(store)
    tables = require_tables(store)
    database = connect(store)
    for name in tables.sizes:
        database.execute(f"CREATE VIEW {name} AS FROM {parquet(store, [tables.path(name)])}")
    return database


def records(rows: DuckDBPyRelation) -> Iterator[dict[str, Any]]:
    """Yield each row as a dict, a batch at a time."""
    from jobextract.schema.arrow import as_dicts

    for batch in rows.to_arrow_reader(BATCH):
        yield from as_dicts(batch)
