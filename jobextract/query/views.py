"""The tables as DuckDB views, and the filters that `export`, `publish` and `site` share."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, date, datetime, timedelta
from difflib import get_close_matches
from typing import Any

import duckdb
from duckdb import DuckDBPyConnection, DuckDBPyRelation
from msgspec import Struct, structs

from jobextract.query.spelling import as_in_table
from jobextract.schema import Json
from jobextract.schema.row import TABLES
from jobextract.schema.settings import checked
from jobextract.util.errors import UsageError
from jobextract.util.progress import log
from jobextract.workspace.database import connect, parquet, quoted
from jobextract.workspace.finding import require_workspace
from jobextract.workspace.store import Store
from jobextract.workspace.tables import require_tables

BATCH = 2048  # rows
LONG_TEXT = ("description", "description_html", "evidence", "extra", "tasks")
# A registered employer may still refuse to sponsor one job.
MAY_SPONSOR = "(len(sponsor_matches) > 0 AND visa_sponsorship IS DISTINCT FROM 'not_offered')"
SPAN = re.compile(r"(\d+) ?([hdw])")
HOURS = {"h": 1, "d": 24, "w": 7 * 24}


class Filters(Struct, kw_only=True, forbid_unknown_fields=True):
    where: str | None = None  # a SQL condition
    country: str | list[str] = []  # codes or names
    tech: bool = False
    live: bool = False
    sponsor: bool = False
    new_since: Any = None  # a date, its ISO form, or a time ago: "12h", "7d", "2w"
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


class Choice(Filters, kw_only=True):
    """With the filters whose values are looked up in the table. A job needs every skill, and one of the others."""

    role: str | list[str] = []
    skills: str | list[str] = []
    city: str | list[str] = []
    seniority: str | list[str] = []
    work_mode: str | list[str] = []

    def condition_for(self, jobs: DuckDBPyRelation) -> str:
        conditions = [self.condition()]
        for column in ("role", "city", "seniority", "work_mode", "skills"):
            if typed := _items(getattr(self, column)):
                values = list(map(quoted, as_in_table(jobs, column, typed)))
                if column == "skills":
                    conditions += [f"list_contains(skills, {value})" for value in values]
                else:
                    conditions.append(f"{column} IN ({', '.join(values)})")
        return " AND ".join(conditions)


def open_tables(store: Store) -> DuckDBPyConnection:
    """A connection with a view for each table, as published now."""
    require_workspace(store)
    tables = require_tables(store)
    database = connect(store)
    for name in tables.sizes:
        database.execute(f"CREATE VIEW {name} AS FROM {parquet(store, [tables.path(name)])}")
    return database


def select(database: DuckDBPyConnection, table: str, filters: Choice) -> DuckDBPyRelation:
    if table not in TABLES:
        raise UsageError(f"There is no table {table!r}. The tables are: {', '.join(TABLES)}.")
    rows, jobs = database.view(table), database.view("jobs")
    columns = ", ".join(f'"{name}"' for name in filters.kept_columns(rows.columns))
    _warn_of_hopeless(filters, jobs)
    with blaming_the_filter():
        if table != "companies":
            return rows.filter(filters.condition_for(rows)).select(columns)
        # `where` speaks of the table asked for, and the other filters of an employer's jobs.
        if (of_jobs := structs.replace(filters, where=None).condition_for(jobs)) != "true":
            rows = rows.filter(f"company_id IN (SELECT company_id FROM jobs WHERE {of_jobs})")
        return rows.filter(Filters(where=filters.where).condition()).select(columns)


def _warn_of_hopeless(filters: Filters, jobs: DuckDBPyRelation) -> None:
    """Two filters that a new workspace often cannot meet at all."""
    if filters.live and not jobs.filter("live").select("id").limit(1).fetchall():
        log.warning(
            "No job is live: none is open or was seen lately. Leave that filter out, or give the day on which your "
            "files were scraped with --fetched-at."
        )
    if filters.sponsor and not jobs.filter("len(sponsor_matches) > 0").select("id").limit(1).fetchall():
        log.warning(
            "No employer is on a sponsor register. `jobextract reference list` shows which registers are kept, and "
            "`jobextract reference download NAME` fetches one."
        )


@contextmanager
def blaming_the_filter() -> Iterator[None]:
    try:
        yield
    except (duckdb.ProgrammingError, duckdb.DataError) as error:
        raise UsageError(f"The filter does not fit the table: {cause_of(error)}. {advice_on(error)}") from error


def cause_of(error: BaseException) -> str:
    """DuckDB's complaint as one line, without its copy of the query."""
    return " ".join(str(error).partition("\n\nLINE")[0].split()).rstrip(".?")[:600]


def advice_on(error: BaseException) -> str:
    if "VARCHAR[]" in str(error):
        return "Ask a list column like this: 'Python' IN skills."
    return "Text in SQL takes 'single quotes'."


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
        if span := SPAN.fullmatch(text.lower()):
            return (datetime.now(UTC) - timedelta(hours=int(span[1]) * HOURS[span[2]])).isoformat()
        return datetime.fromisoformat(text).isoformat()
    except (ValueError, OverflowError):
        raise UsageError(f"{text!r} is no date. Write it as 2026-03-31, or as a time ago: 12h, 7d or 2w.") from None


def load_table(store: Store, table: str, filters: Json) -> DuckDBPyRelation:
    """Open a published table, narrowed by filters as the user typed them."""
    return select(open_tables(store), table, checked(filters, Choice, "filters"))


def records(rows: DuckDBPyRelation) -> Iterator[dict[str, Any]]:
    """Yield each row as a dict, a batch at a time."""
    from jobextract.schema.arrow import as_dicts

    for batch in rows.to_arrow_reader(BATCH):
        yield from as_dicts(batch)
