"""The tables as DuckDB views, and the filters that `export`, `publish` and `site` share."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, date, datetime, timedelta
from difflib import get_close_matches
from typing import Any

import duckdb
from duckdb import DuckDBPyConnection, DuckDBPyRelation
from msgspec import Struct

from jobextract.errors import UsageError
from jobextract.schema.row import TABLES
from jobextract.workspace.database import connect, parquet, quoted
from jobextract.workspace.lock import check_format
from jobextract.workspace.store import Store
from jobextract.workspace.tables import require_tables

LONG_TEXT = ("description", "description_html", "evidence", "extra", "tasks")
# A registered employer may still refuse to sponsor one job.
MAY_SPONSOR = "(len(sponsor_matches) > 0 AND visa_sponsorship IS DISTINCT FROM 'not_offered')"


class Filters(Struct, kw_only=True, forbid_unknown_fields=True):
    where: str | None = None  # a SQL condition
    country: str | list[str] = []  # codes or names
    tech: bool = False
    live: bool = False
    sponsor: bool = False
    new_since: Any = None  # a date, its ISO form, or days before now: "7d"
    columns: str | list[str] = []
    light: bool = False

    def condition(self) -> str:
        conditions = [f"({self.where}\n)"] if self.where else []
        if self.country:
            conditions.append(f"country IN ({', '.join(quoted(_country(name)) for name in _items(self.country))})")
        conditions += ["is_tech"] * self.tech + ["live"] * self.live + [MAY_SPONSOR] * self.sponsor
        if self.new_since:
            conditions.append(f"coalesce(first_seen, posted_at::TIMESTAMPTZ) >= {quoted(_moment(self.new_since))}")
        return " AND ".join(conditions) or "true"

    def kept_columns(self, available: Sequence[str]) -> list[str]:
        asked = [name.lower() for name in _items(self.columns)]
        for name in asked:
            if name not in available:
                guess = "".join(f" Did you mean {near}?" for near in get_close_matches(name, available, 1))
                raise UsageError(f"There is no column {name!r}.{guess} docs/columns.md lists them.")
        return list(dict.fromkeys(asked)) or [name for name in available if not (self.light and name in LONG_TEXT)]


def open_tables(store: Store) -> DuckDBPyConnection:
    """A connection with a view for each table, as published now."""
    check_format(store)
    tables = require_tables(store)
    database = connect(store)
    for name in tables.sizes:
        database.execute(f"CREATE VIEW {name} AS FROM {parquet(store, [tables.path(name)])}")
    return database


def select(database: DuckDBPyConnection, table: str, filters: Filters) -> DuckDBPyRelation:
    if table not in TABLES:
        raise UsageError(f"There is no table {table!r}. The tables are: {', '.join(TABLES)}.")
    rows = database.view(table)
    with blaming_the_filter():
        return rows.filter(filters.condition()).select(
            ", ".join(f'"{name}"' for name in filters.kept_columns(rows.columns))
        )


@contextmanager
def blaming_the_filter() -> Iterator[None]:
    try:
        yield
    except (duckdb.ProgrammingError, duckdb.DataError) as error:
        cause = " ".join(str(error).partition("\n\nLINE")[0].split())
        raise UsageError(f"The filter does not fit the table: {cause}. Text in SQL takes 'single quotes'.") from error


def _items(value: str | list[str]) -> list[str]:
    texts = [value] if isinstance(value, str) else value
    return [item.strip() for text in texts for item in text.split(",") if item.strip()]


def _country(name: str) -> str:
    from jobextract.normalise.place import country_code

    if code := country_code(name) or country_code(name.upper()):
        return code
    raise UsageError(f"{name!r} is no country that is known. Give an ISO code such as DE, or an English name.")


def _moment(since: str | date) -> str:
    text = str(since).strip()
    try:
        if text[-1:].lower() == "d":
            return (datetime.now(UTC) - timedelta(days=int(text[:-1]))).isoformat()
        return datetime.fromisoformat(text).isoformat()
    except (ValueError, OverflowError):
        raise UsageError(f"{text!r} is no date. Write it as 2026-03-31, or as days before now: 7d.") from None
