"""Runs a model's query as a child process: a `Request` goes in, and Arrow rows or an error message come out."""

import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import duckdb
import msgspec
import pyarrow as pa
import pyarrow.dataset as ds
from duckdb import DuckDBPyConnection

from jobextract.llm.ask.limits import Limits
from jobextract.llm.ask.query import INVALID, REFUSED, TOO_SLOW, Request
from jobextract.query.sql import cause_of, plain
from jobextract.schema.arrow import arrow_schema
from jobextract.schema.row import TABLES
from jobextract.util.errors import JobextractError
from jobextract.util.limits import MIB
from jobextract.workspace.finding import store_at
from jobextract.workspace.store import Store
from jobextract.workspace.tables import require_tables

RESULT_BYTES = 64 * MIB
HEADROOM = 1500  # MB for Python, threads and the reading of Parquet
PATIENCE = 2.0  # seconds for an interrupt to be heeded
ROW_MAKERS = ("unnest", "range", "generate_series")
SYSTEM_VIEWS = ("duckdb_", "pg_", "pragma_", "sqlite_")  # a WITH of such a name must not vouch for the view
SETTING_READERS = ("current_setting", "getvariable", "getenv")


def locked_database(store: Store, limits: Limits) -> DuckDBPyConnection:
    """Open a database that may touch no file, not even to spill. Arrow reads the tables for it."""
    database = duckdb.connect(
        config={
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
            "allow_community_extensions": False,
            "python_enable_replacements": False,
            "memory_limit": f"{limits.max_memory}MB",
            "temp_directory": "",
            "threads": 2,
        }
    )
    tables = require_tables(store)
    for name in TABLES.keys() - tables.sizes.keys():  # written by an earlier release
        database.register(name, arrow_schema(TABLES[name]).empty_table())
    for name in tables.sizes:
        path = f"{store.root}/{tables.path(name)}"
        database.register(name, ds.dataset([path], format="parquet", filesystem=None if store.is_local else store.fs))
    database.execute("""
        SET GLOBAL TimeZone = 'UTC'; SET enable_progress_bar = false;
        SET enable_external_access = false; SET lock_configuration = true
    """)
    return database


def check_query(database: DuckDBPyConnection, sql: str) -> None:
    """Refuse anything but one SELECT over the tables, as judged by DuckDB's own parser."""
    statements = database.extract_statements(sql)
    if [statement.type for statement in statements] != [duckdb.StatementType.SELECT]:
        raise JobextractError("The query was refused: it is not one SELECT")
    tree = msgspec.json.decode(database.execute("SELECT json_serialize_sql(?)", [sql]).fetchall()[0][0])
    if tree["error"]:
        raise JobextractError("The query was refused: it is not one SELECT")
    nodes = list(_nodes(tree))
    own = {entry["key"].lower() for node in nodes for entry in node.get("cte_map", {}).get("map", ())}
    tables = {*TABLES, *(name for name in own if not name.startswith(SYSTEM_VIEWS))}
    for node in nodes:
        if name := _foreign_name(node, tables):
            raise JobextractError(f"The query was refused: it uses {name!a:.80}, and may read only {', '.join(TABLES)}")


def _nodes(tree: Any) -> Iterator[dict[str, Any]]:
    if isinstance(tree, dict):
        yield tree
    for child in tree.values() if isinstance(tree, dict) else tree if isinstance(tree, list) else ():
        yield from _nodes(child)


def _foreign_name(node: dict[str, Any], tables: set[str]) -> str | None:
    match node:
        case {"type": "BASE_TABLE", "table_name": str(name), "schema_name": schema}:
            return None if name.lower() in tables and schema in ("", "main") else name
        case {"type": "TABLE_FUNCTION", "function": {"function_name": str(name)}}:
            return None if name.lower() in ROW_MAKERS else name
        case {"type": "FUNCTION", "function_name": str(name)}:
            return name if name.lower() in SETTING_READERS else None
        case {"type": "SHOW_REF"}:
            return "SHOW"
    return None


def _rows(request: Request) -> pa.Table:
    limits = request.limits
    database = locked_database(store_at(request.workspace), limits)
    threading.Thread(target=_keep_time, args=(database, limits.max_seconds), daemon=True).start()
    check_query(database, request.sql)
    table = plain(database.sql(request.sql)).limit(limits.max_rows + 1).to_arrow_table()
    if table.nbytes > RESULT_BYTES:
        raise JobextractError(f"The query's result is larger than {RESULT_BYTES // MIB} MiB")
    return table


def _keep_time(database: DuckDBPyConnection, seconds: float) -> None:
    time.sleep(seconds)
    database.interrupt()
    time.sleep(PATIENCE)
    os._exit(TOO_SLOW)


def _limit_process(limits: Limits) -> None:
    with suppress(ImportError, ValueError, OSError):  # where the system has no such limits, or lower ones
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_CPU, (int(2 * limits.max_seconds) + 30,) * 2)  # should the parent be killed
        resource.setrlimit(resource.RLIMIT_DATA, ((limits.max_memory + HEADROOM) * MIB,) * 2)


def main() -> int:
    request = msgspec.json.decode(sys.stdin.buffer.read(), type=Request)
    _limit_process(request.limits)
    try:
        table = _rows(request)
    except (duckdb.ParserException, duckdb.BinderException, duckdb.CatalogException) as error:
        cause, status = f"The query does not fit the tables: {cause_of(error)}", INVALID
    except duckdb.InterruptException:
        return TOO_SLOW
    except (duckdb.OutOfMemoryException, MemoryError):
        cause, status = f"The query was stopped at its limit of {request.limits.max_memory:,} MB", REFUSED
    except JobextractError as error:
        cause, status = str(error), REFUSED
    except (duckdb.Error, pa.ArrowException, RecursionError) as error:
        cause, status = f"The query failed: {cause_of(error)}", REFUSED
    else:
        with pa.ipc.new_stream(sys.stdout.buffer, table.schema) as writer:
            writer.write_table(table)
        return 0
    sys.stdout.buffer.write("".join(filter(str.isprintable, cause)).encode())
    return status


if __name__ == "__main__":
    exit_status = main()
    sys.stdout.buffer.flush()
    os._exit(exit_status)  # Arrow's threads may still be reading ahead, and would hold up an orderly exit
