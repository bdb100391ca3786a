"""Runs the user's own SQL over the tables."""

from collections.abc import Iterator
from contextlib import contextmanager

import duckdb
from duckdb import DuckDBPyRelation

from jobextract.query.views import open_tables
from jobextract.schema.row import TABLES
from jobextract.util.errors import JobextractError, UsageError
from jobextract.workspace.store import Store

AS_TEXT = ("interval", "blob", "bit", "bignum")


def run_sql(store: Store, query: str) -> DuckDBPyRelation:
    """Run a query with the user's own rights, and return the last statement's rows. `COPY` and the like give none."""
    database = open_tables(store)
    with query_errors():
        if not database.extract_statements(query):
            raise UsageError('The query is empty. Try: jobextract sql "SELECT title, company FROM jobs LIMIT 5"')
        rows = database.sql(query)
        return database.sql("SELECT NULL::VARCHAR AS done WHERE false") if rows is None else rows


def plain(rows: DuckDBPyRelation) -> DuckDBPyRelation:
    """Make rows printable: rename repeated columns (`title, title_1`), and cast intervals and bytes to text."""
    if len(set(rows.columns)) < len(rows.columns):
        rows = rows.select("*")
    names = ('"' + name.replace('"', '""') + '"' for name in rows.columns)
    casts = [f"{name}::VARCHAR AS {name}" for name, kind in zip(names, rows.types, strict=True) if kind.id in AS_TEXT]
    return rows.select(f"* REPLACE ({', '.join(casts)})") if casts else rows


@contextmanager
def query_errors() -> Iterator[None]:
    """Report DuckDB's errors as ours. Read the rows inside it too, since most of a query runs only then."""
    try:
        yield
    except (duckdb.ProgrammingError, duckdb.DataError, duckdb.NotSupportedError) as error:
        raise UsageError(
            f"{cause_of(error)}. The tables are {', '.join(TABLES)}; `DESCRIBE jobs` lists the columns. "
            f"{advice_on(error)}"
        ) from error
    except (duckdb.Error, OSError, OverflowError) as error:
        if getattr(error, "errno", None):  # of the output. Arrow's reader passes DuckDB's errors on without a number
            raise
        raise JobextractError(f"The query failed: {cause_of(error)}.") from error


def cause_of(error: BaseException) -> str:
    """Return DuckDB's message as one line, without its copy of the query."""
    return " ".join(str(error).partition("\n\nLINE")[0].split()).rstrip(".?")[:600]


def advice_on(error: BaseException) -> str:
    """Return a hint on the likeliest mistake behind a DuckDB error."""
    if "VARCHAR[]" in str(error):
        return "Test a list column like this: 'Python' IN skills."
    return "Text in SQL takes 'single quotes'."
