"""Connects DuckDB to a workspace's Parquet files."""

import re
from collections.abc import Iterable
from contextlib import suppress

import duckdb

from jobextract.workspace.store import Store


def connect(store: Store, **settings: str | int | bool) -> duckdb.DuckDBPyConnection:
    database = duckdb.connect(config={"autoinstall_known_extensions": False, **settings})
    database.execute("SET GLOBAL TimeZone = 'UTC'")
    with suppress(duckdb.InvalidInputException):  # in a notebook without ipywidgets, where it is off anyway
        database.execute("SET enable_progress_bar = false")
    if not store.is_local:
        database.register_filesystem(store.fs)
    return database


def quoted(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def parquet(store: Store, paths: Iterable[str]) -> str:
    """Return SQL that reads exactly these files, whatever characters the workspace's folder has in its name."""
    urls = (re.sub(r"[*?\[]", r"[\g<0>]", store.url(path)) for path in paths)
    return f"read_parquet([{', '.join(map(quoted, urls))}], hive_partitioning = false)"
