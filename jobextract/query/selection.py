"""Turns filters into SQL over `facts`, and selects a table's rows with them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import duckdb
from duckdb import DuckDBPyRelation

from jobextract.query.facts import LISTS, facts
from jobextract.query.filters import FILTERS, Filters, Values
from jobextract.query.spelling import Speller
from jobextract.query.sql import advice_on, cause_of
from jobextract.query.views import open_tables
from jobextract.schema.row import TABLES
from jobextract.util.errors import UsageError
from jobextract.util.progress import log
from jobextract.util.wording import did_you_mean
from jobextract.workspace.database import quoted
from jobextract.workspace.store import Store
from jobextract.workspace.vocabulary import vocabulary_folder

LONG_TEXT = ("description", "description_html", "evidence", "extra", "tasks")
OPERATORS = {"is": "=", "since": ">=", "before": "<", "at_least": ">="}
# Keywords that stand for a command's flags. Outside `Market` and the API, False means that the flag is not given.
FLAGS = ("live", "tech", "sponsor", "visa")
# A removed job has no row left to test, and a client that syncs must still hear of it.
ROWS_OF_CHOSEN_JOBS = {
    "companies": "company_id IN (SELECT company_id FROM chosen)",
    "changes": "change = 'removed' OR job_id IN (SELECT unnest(posting_ids) FROM chosen)",
    "skills": "name IN (SELECT unnest(skills) FROM chosen)",
}


def condition(filters: Filters) -> str:
    """Return SQL over `facts` for filters that are already in the table's spelling.

    >>> condition({"country": ["DE", "AT"], "skills": "SQL"})
    "country IN ('DE', 'AT') AND list_contains(skills, 'SQL')"
    """
    tests = [_test(name, value) for name, value in filters.items() if name != "currency"]
    if "salary_min" in filters:
        tests.append(f"salary_currency = {quoted(filters.get('currency') or '')}")
    return " AND ".join(tests) or "true"


def _test(name: str, value: Any) -> str:
    column, kind, _ = FILTERS[name]
    if kind == "sql":
        return f"({value}\n)"  # it may end in a comment
    if kind in OPERATORS:
        return f"{column} {OPERATORS[kind]} {quoted(str(value)) if kind in ('since', 'before') else value}"
    values = [value] if isinstance(value, str) else value
    if column not in LISTS:
        return f"{column} IN ({literals(values)})"
    if kind == "all":  # list_has_all takes nine times as long
        return " AND ".join(f"list_contains({column}, {literals([each])})" for each in values)
    return f"{'NOT ' if kind == 'none' else ''}list_has_any({column}, [{literals(values)}])"


def literals(values: Iterable[str]) -> str:
    """Return the texts as SQL literals, separated by commas."""
    return ", ".join(quoted(value.replace("\0", "\ufffd")) for value in values)  # SQL text ends at a NUL


def without(filters: Filters, *names: str) -> Filters:
    """Return a copy of the filters that lacks the named ones."""
    return {name: value for name, value in filters.items() if name not in names}  # type: ignore[return-value]


def with_currency(filters: Filters, jobs: DuckDBPyRelation) -> Filters:
    """Give `salary_min` its default currency: the commonest among the `facts` that pass the other filters."""
    if "salary_min" not in filters or "currency" in filters:
        return filters
    paid = jobs.filter(condition(without(filters, "salary_min"))).filter("top_pay IS NOT NULL")
    found = paid.aggregate("salary_currency, count(*) AS jobs").order("jobs DESC, salary_currency").limit(1).fetchall()
    return {**filters, "currency": found[0][0]} if found else filters


def read_filters(store: Store, jobs: DuckDBPyRelation, typed: Mapping[str, Any]) -> Filters:
    """Spell a command's filters for these `facts`, and warn of those that no job can pass."""
    given = {name: value for name, value in typed.items() if not (name in FLAGS and value is False)}
    filters = Speller(vocabulary_folder(store)).spell_and_warn(given, jobs)
    if filters.get("live") and not jobs.filter("live").select("id").limit(1).fetchall():
        log.warning(
            "No job is live: none is open or was seen lately. Leave that filter out, or give the day on which your "
            "files were scraped with --fetched-at."
        )
    if filters.get("sponsor") and not jobs.filter("len(sponsor_matches) > 0").select("id").limit(1).fetchall():
        log.warning(
            "No employer is on a sponsor register. `jobextract reference list` shows which registers are loaded, and "
            "`jobextract reference download NAME` fetches one."
        )
    with filter_errors():
        return with_currency(filters, jobs)


def load_table(
    store: Store, table: str, typed: Mapping[str, Any], columns: Values = None, light: bool = False
) -> DuckDBPyRelation:
    """Return the rows of a table that pass the filters. `where` names that table's own columns."""
    if table not in TABLES:
        raise UsageError(f"There is no table {table!r}. The tables are: {', '.join(TABLES)}.")
    database = open_tables(store)
    rows = database.table(table)
    kept = column_list(kept_columns(rows.columns, columns, light))
    with filter_errors():
        if table in ROWS_OF_CHOSEN_JOBS:
            jobs = facts(database.table("jobs"))
            if filters := read_filters(store, jobs, {**typed, "where": None}):
                jobs.filter(condition(filters)).create_view("chosen")
                numbered = rows.select("*, row_number() OVER () AS row_in_table")  # the join would shuffle them
                rows = numbered.filter(ROWS_OF_CHOSEN_JOBS[table]).order("row_in_table")
            rows = rows.filter(condition(read_filters(store, jobs, {"where": typed.get("where")})))
        elif typed:
            rows = facts(rows if table == "jobs" else rows.select("*, [source] AS sources"))
            rows = rows.filter(condition(read_filters(store, rows, typed)))
        return (rows.order("sequence") if table == "changes" else rows).select(kept)


def kept_columns(available: Sequence[str], columns: Values, light: bool) -> list[str]:
    """Return the columns asked for. Without any, return all, or with `light` all but the long texts."""
    text = columns if isinstance(columns, str) else ",".join(columns or ())
    asked = [name.strip().lower() for name in text.split(",") if name.strip()]
    for name in asked:
        if name not in available:
            raise UsageError(f"There is no column {name!r}.{did_you_mean(name, available)} docs/columns.md lists them.")
    return list(dict.fromkeys(asked)) or [name for name in available if not (light and name in LONG_TEXT)]


def column_list(names: Iterable[str]) -> str:
    """Return the names as quoted SQL identifiers, separated by commas."""
    return ", ".join(f'"{name}"' for name in names)


@contextmanager
def filter_errors() -> Iterator[None]:
    """Report DuckDB's complaints about a `where` condition as usage errors."""
    try:
        yield
    except (duckdb.ProgrammingError, duckdb.DataError) as error:
        raise UsageError(f"The filter does not fit the table: {cause_of(error)}. {advice_on(error)}") from error
