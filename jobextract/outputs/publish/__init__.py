"""Keeps tables in PostgreSQL up to date.

`tables.py` says what is published, `sync.py` brings one table up to date, `ledger.py` creates tables and knows which
are ours, `wire.py` turns values into PostgreSQL's text, and `connection.py` keeps the password out of errors.
"""

import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from importlib.util import find_spec

import duckdb

from jobextract.derive import skill_categories
from jobextract.pipeline.config import Config
from jobextract.query.facts import facts
from jobextract.query.filters import Filters, Values
from jobextract.query.selection import kept_columns, read_filters
from jobextract.query.spelling import checked_filters
from jobextract.query.views import open_tables
from jobextract.source import Json
from jobextract.util.errors import JobextractError, UsageError
from jobextract.workspace.database import quoted
from jobextract.workspace.store import Store
from jobextract.workspace.vocabulary import vocabulary_folder

URL_VARIABLE = "JOBEXTRACT_DATABASE_URL"
MEMORY = "1GB"  # DuckDB's; the rest goes to a temporary folder


def publish(
    store: Store, url: str | None, schema: str | None, replace: bool, columns: Values, light: bool, filters: Filters
) -> Json:
    """Bring the published tables up to date in one transaction, and return the counts for each."""
    if not find_spec("psycopg"):
        raise JobextractError('publish needs the `postgres` extra. In the project\'s folder: pip install ".[postgres]"')
    from jobextract.outputs.publish.connection import transaction
    from jobextract.outputs.publish.history import lost_history
    from jobextract.outputs.publish.ledger import Ledger
    from jobextract.outputs.publish.sync import fetch_published, sync
    from jobextract.outputs.publish.tables import define_tables, would_empty

    checked_filters(filters)  # before any wait for the database
    url = url or Config(store).secret(URL_VARIABLE)
    if not url:
        raise UsageError(f"Give the database's address, postgresql://user@host/database, or set {URL_VARIABLE}.")
    with transaction(url) as postgres, tempfile.TemporaryDirectory(prefix="jobextract-") as scratch:
        ledger = Ledger(postgres, schema)
        # Opened under the ledger's lock, so a publisher that had to wait sends no older tables than the one before.
        with _tables_of(store, scratch) as duck:
            jobs = duck.view("jobs")
            chosen, kept = read_filters(store, facts(jobs), filters), kept_columns(jobs.columns, columns, light)
            tables = define_tables(duck, chosen, kept, skill_categories(vocabulary_folder(store)))
            targets = [ledger.prepare(table) for table in tables]
            for target in targets:
                fetch_published(duck, postgres, target, scratch)
            if not replace and (loss := lost_history(duck, store)):
                raise JobextractError(
                    f"Publishing {store} would destroy history in schema {ledger.schema}: {loss}. Nothing "
                    "was changed. Check -w, restore the workspace's latest backup, or choose another --schema. "
                    "To overwrite that history, pass --replace."
                )
            if not replace and would_empty(duck, chosen):
                raise JobextractError(
                    f"No job passes the filters, so all in schema {ledger.schema} would be removed. "
                    "Nothing was changed: check the filters, or pass --replace."
                )
            return {target.table.name: sync(duck, postgres, target) for target in targets}


@contextmanager
def _tables_of(store: Store, scratch: str) -> Iterator[duckdb.DuckDBPyConnection]:
    try:
        with closing(open_tables(store)) as duck:
            duck.execute(f"SET memory_limit = '{MEMORY}'; SET temp_directory = {quoted(scratch)}")
            duck.execute("SET threads = 2")  # each holds its own batches of long texts
            duck.execute("SET preserve_insertion_order = false; SET enable_external_file_cache = false")
            yield duck
    except (duckdb.IOException, duckdb.OutOfMemoryException) as error:
        raise JobextractError(
            f"The tables of {store} could not be compared: {str(error).splitlines()[0]}. "
            f"Nothing was changed. See that {tempfile.gettempdir()} has room, and run it again."
        ) from error
