"""Brings one table up to date. Each published row carries hashes, so only keys are read and only changes sent."""

from pathlib import Path

import pyarrow as pa
from duckdb import DuckDBPyConnection
from psycopg.sql import Identifier
from pyarrow import csv

from jobextract.outputs.publish.connection import Postgres
from jobextract.outputs.publish.history import COMPARED
from jobextract.outputs.publish.ledger import HASHES, Target, definitions
from jobextract.outputs.publish.tables import Table
from jobextract.outputs.publish.wire import literal
from jobextract.query.selection import column_list

BATCH = 512
STAGE = "pg_temp.jobextract_stage"


def fetch_published(duck: DuckDBPyConnection, postgres: Postgres, target: Target, scratch: str) -> None:
    """Copy the published keys, hashes and `COMPARED` columns into DuckDB's `published_<table>`."""
    table, path = target.table, Path(scratch, "published.csv")
    present = [*table.columns, *target.left_out]
    compared = {column: kind for column, kind in COMPARED.get(table.name, {}).items() if column in present}
    columns = {column: table.columns[column] for column in table.key} | compared | HASHES
    query = f"COPY {target.name} ({column_list(columns)}) TO STDOUT (FORMAT csv, FORCE_QUOTE *)"
    with postgres.cursor().copy(query) as copy, path.open("wb") as file:
        file.writelines(copy)
    duck.execute(f"CREATE OR REPLACE TABLE published_{table.name} ({definitions(columns)})")
    options = "AUTO_DETECT false, HEADER false, ALLOW_QUOTED_NULLS false"
    duck.execute(f"COPY published_{table.name} FROM ? ({options})", [str(path)])


def sync(duck: DuckDBPyConnection, postgres: Postgres, target: Target) -> dict[str, int]:
    table, name = target.table, target.name
    key, columns = column_list(table.key), [*table.columns, *HASHES]
    counts = _plan(duck, table, rewrite=bool(target.gained))
    same_key = " AND ".join(f'kept."{column}" = stage."{column}"' for column in table.key)

    def rows(action: str, chosen: list[str]) -> pa.RecordBatchReader:
        values = ", ".join(f'{literal(column, (table.columns | HASHES)[column])} AS "{column}"' for column in chosen)
        source = f"(FROM plan WHERE action = '{action}')"
        if action != "removed":
            source = f"wanted_{table.name} JOIN {source} USING ({key})"
        return duck.sql(f"SELECT {values} FROM {source}").to_arrow_reader(BATCH)

    def through_stage(action: str, chosen: list[str], statement: str) -> None:
        if counts[action]:
            postgres.execute(f"CREATE TABLE {STAGE} AS SELECT {column_list(chosen)} FROM {name} WITH NO DATA")
            _copy(postgres, STAGE, rows(action, chosen))
            postgres.execute(f"{statement} {STAGE} AS stage WHERE {same_key}")
            postgres.execute(f"DROP TABLE {STAGE}")

    def update(action: str, chosen: list[str], emptied: list[str]) -> None:
        values = [f'"{column}" = stage."{column}"' for column in chosen if column not in table.key]
        values += [f"{Identifier(column).as_string()} = NULL" for column in emptied]
        through_stage(action, chosen, f"UPDATE {name} AS kept SET {', '.join(values)} FROM")

    through_stage("removed", table.key, f"DELETE FROM {name} AS kept USING")
    update("changed", columns, target.left_out)
    update("seen", [*table.key, *table.sighting, "_sighting_hash"], [])
    if counts["added"]:
        _copy(postgres, name, rows("added", columns))
    if target.is_new:  # an index is built faster after the rows than with them
        postgres.execute(f"ALTER TABLE {name} ADD PRIMARY KEY ({key})")
        for column in table.indexed:
            postgres.execute(f'CREATE INDEX ON {name} ("{column}")')
    duck.execute(f"DROP TABLE plan; DROP TABLE published_{table.name}")
    return counts


def _plan(duck: DuckDBPyConnection, table: Table, rewrite: bool) -> dict[str, int]:
    """Write each key's action and new hashes to DuckDB's `plan`, and count the actions."""
    key, steady = column_list(table.key), [column for column in table.columns if column not in table.sighting]
    # With the names in the hash, a column that is left out, or comes back, changes every row.
    names = f"'{' '.join(sorted(table.columns))}'"
    duck.execute(f"""
        CREATE TABLE hashed AS
        SELECT {key}, {_hash(steady, f"md5({names})")} AS _hash, {_hash(table.sighting)} AS _sighting_hash
        FROM wanted_{table.name};
        CREATE TABLE plan AS
        SELECT {key}, hashed._hash, hashed._sighting_hash, CASE
            WHEN hashed."{table.key[0]}" IS NULL THEN 'removed'
            WHEN published."{table.key[0]}" IS NULL THEN 'added'
            WHEN {rewrite} OR hashed._hash IS DISTINCT FROM published._hash THEN 'changed'
            WHEN hashed._sighting_hash IS DISTINCT FROM published._sighting_hash THEN 'seen'
            END AS action
        FROM hashed FULL JOIN published_{table.name} AS published USING ({key});
        DROP TABLE hashed""")
    found = dict(duck.sql("SELECT action, count(*) FROM plan GROUP BY action").fetchall())
    rows = sum(found.values()) - found.get("removed", 0)
    return {"rows": rows} | {action: found.get(action, 0) for action in ("added", "changed", "seen", "removed")}


def _hash(columns: list[str], *more: str) -> str:
    """Return SQL for 63 bits of the columns' MD5. DuckDB's hash collides on lists, and may change between versions."""
    values = ", ".join([*(f'"{column}"' for column in sorted(columns)), *more])
    return f"(md5_number_lower(json_array({values})::VARCHAR) >> 1)::BIGINT" if columns else "NULL::BIGINT"


def _copy(postgres: Postgres, name: str, batches: pa.RecordBatchReader) -> None:
    with postgres.cursor().copy(f"COPY {name} ({column_list(batches.schema.names)}) FROM STDIN (FORMAT csv)") as copy:
        for batch in batches:
            text = pa.BufferOutputStream()
            csv.write_csv(batch, text, csv.WriteOptions(include_header=False))  # quotes every string, and no null
            copy.write(memoryview(text.getvalue()))
