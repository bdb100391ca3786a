"""Creates tables and adds columns, and records which of them `publish` owns."""

from typing import Any

from msgspec import Struct
from psycopg.sql import Identifier

from jobextract.outputs.publish.connection import Postgres
from jobextract.outputs.publish.tables import Table
from jobextract.util.errors import JobextractError, UsageError
from jobextract.util.progress import log

LEDGER = "jobextract_tables"
LOCK = 0x6A6F6265  # the first half of the advisory lock's key; the schema gives the second
NAME_BYTES = 63  # PostgreSQL cuts a longer name short without a word
HASHES = {"_hash": "bigint", "_sighting_hash": "bigint"}


class Target(Struct):
    """A table in PostgreSQL that has all the columns wanted."""

    table: Table
    name: str  # as SQL, with its schema
    is_new: bool
    gained: list[str]  # columns that it had to be given
    left_out: list[str]  # columns published before and not now


class Ledger:
    """The record of the tables and columns that `publish` owns. It locks the schema until the transaction ends."""

    def __init__(self, postgres: Postgres, schema: str | None) -> None:
        if schema is not None and not (schema.isprintable() and 0 < len(schema.encode()) <= NAME_BYTES):
            raise UsageError(f"--schema takes a name of 1 to {NAME_BYTES} bytes, such as jobextract.")
        self.postgres = postgres
        postgres.execute("SET LOCAL DateStyle = ISO; SET LOCAL TimeZone = UTC")  # DuckDB reads the times that come back
        self.schema: str = schema or self._value("SELECT coalesce(current_schema(), 'public')")
        self.name = self._qualified(LEDGER)
        if not self._value("SELECT pg_try_advisory_xact_lock(%s, hashtext(%s))", LOCK, self.schema):
            log.info("Waiting for another publish to schema %s.", self.schema)
            self._value("SELECT pg_advisory_xact_lock(%s, hashtext(%s))", LOCK, self.schema)
        # IF NOT EXISTS would ask for the right to create even where there is nothing to create.
        if not self._value("SELECT count(*) FROM pg_namespace WHERE nspname = %s", self.schema):
            postgres.execute(f"CREATE SCHEMA {Identifier(self.schema).as_string()}")
        if not self._oid(LEDGER):
            postgres.execute(
                f"CREATE TABLE {self.name} "
                "(name text PRIMARY KEY, relation regclass NOT NULL, columns text[] NOT NULL, published_at timestamptz)"
            )
        # A regclass follows its table through a dump and restore, and matches no other table of that name.
        rows = postgres.execute(f"SELECT relation::oid, columns FROM {self.name}")
        self.ours: dict[int, list[str]] = dict(rows.fetchall())

    def prepare(self, table: Table) -> Target:
        name, oid, wanted = self._qualified(table.name), self._oid(table.name), table.columns | HASHES
        if oid is None:
            self.postgres.execute(f"CREATE TABLE {name} ({definitions(wanted)})")
            ours = []
        elif oid in self.ours:
            ours = self._widen(name, oid, wanted)
        else:
            raise JobextractError(
                f"{self.schema}.{table.name} exists, and publish did not create it. "
                "Nothing was changed: choose another schema, as with --schema jobextract."
            )
        left_out = [column for column in ours if column not in wanted]
        self.postgres.execute(
            f"INSERT INTO {self.name.replace('%', '%%')} VALUES (%s, %s::regclass, %s, now()) ON CONFLICT (name) "
            "DO UPDATE SET relation = excluded.relation, columns = excluded.columns, published_at = now()",
            [table.name, name, [*wanted, *left_out]],
        )
        return Target(table, name, oid is None, [column for column in wanted if column not in ours], left_out)

    def _widen(self, name: str, oid: int, wanted: dict[str, str]) -> list[str]:
        """Add the columns that a table lacks, and return the columns of ours that it already had."""
        query = "SELECT array_agg(attname::text) FROM pg_attribute WHERE attrelid = %s::oid AND NOT attisdropped"
        present = self._value(query, oid)
        for column, kind in wanted.items():
            if column not in present:
                self.postgres.execute(f"ALTER TABLE {name} ADD {definitions({column: kind})}")
            elif column not in self.ours[oid]:
                raise JobextractError(
                    f"{name} has a column {column} that publish did not create, and now needs that name. "
                    "Nothing was changed: rename your column."
                )
        return [column for column in self.ours[oid] if column in present]

    def _qualified(self, table: str) -> str:
        return Identifier(self.schema, table).as_string()

    def _oid(self, table: str) -> int | None:
        query = """SELECT max(pg_class.oid) FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace
            WHERE nspname = %s AND relname = %s"""
        oid: int | None = self._value(query, self.schema, table)
        return oid

    def _value(self, query: str, *values: object) -> Any:
        return self.postgres.execute(query, values).fetchall()[0][0]


def definitions(columns: dict[str, str]) -> str:
    return ", ".join(f'"{column}" {kind}' for column, kind in columns.items())
