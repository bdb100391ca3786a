"""One merge's jobs, ready to be asked; and the switch to the next merge's."""

import time
from collections.abc import Callable
from functools import cached_property
from threading import Lock, Thread
from typing import Any, TypeVar

import duckdb
from cachetools import LRUCache
from duckdb import DuckDBPyConnection

from jobextract.analysis.facts import LISTS, facts
from jobextract.analysis.names import label
from jobextract.analysis.timeline import Timeline
from jobextract.derive import skill_categories
from jobextract.errors import JobextractError
from jobextract.progress import log
from jobextract.schema.row import JobRow
from jobextract.serve.words import index_words
from jobextract.site import Site
from jobextract.tables.query import LONG_TEXT
from jobextract.workspace.database import connect, parquet
from jobextract.workspace.lock import check_format
from jobextract.workspace.store import Store
from jobextract.workspace.tables import Tables, published, require_tables
from jobextract.workspace.vocabulary import vocabulary_folder

T = TypeVar("T")

_PRIVATE = ("fetched_from", "raw_file", "raw_position", "extra")  # this machine's paths, and a table's unused columns
SERVED_COLUMNS = [name for name in JobRow.__struct_fields__ if name not in _PRIVATE]
LISTED_COLUMNS = [name for name in SERVED_COLUMNS if name not in LONG_TEXT]
_FACTS = ("usable", "pay", "day", "month", "feeds", "sponsor", "languages_needed")
SPELLED = ("role", "country", "region", "city", "skills")

_ANSWERS = 256
_PATIENCE = 5  # seconds for which requests wait for a new merge to load, before the old one answers them
_RETRY = 30  # seconds after a merge failed to load


class Snapshot:
    """Threads share it, each through a `cursor()`, which sees:

    - `jobs`: the published file, with each job's `position` in it. Only long texts are read from here.
    - `facts`: the rest, in memory, in the order of `newness` (1 is the newest job).
    - `ids`: the `newness` behind the id of every job and posting.
    - `words`, after `need_words()`: see words.py.
    """

    def __init__(self, store: Store) -> None:
        check_format(store)
        self.store, self.tables = store, require_tables(store)
        log.info("Loading %s jobs", f"{self.tables.rows['jobs']:,}")
        self._database = database = connect(store)
        self.cursor: Callable[[], DuckDBPyConnection] = database.cursor
        database.execute("SET GLOBAL parquet_metadata_cache = true; SET GLOBAL enable_external_file_cache = false")
        file = parquet(store, [self.tables.path("jobs")])
        written = database.sql(f"FROM {file}").columns
        lacking = "".join(f", NULL::VARCHAR AS {name}" for name in SERVED_COLUMNS if name not in written)
        database.execute(f"CREATE VIEW jobs AS SELECT *{lacking}, file_row_number AS position FROM {file}")
        newness = "row_number() OVER (ORDER BY day DESC NULLS LAST, id)::INTEGER AS newness"
        kept = ", ".join([newness, "position::INTEGER AS position", *LISTED_COLUMNS, *_FACTS])
        facts(database.view("jobs")).select(kept).order("newness").create("facts")
        database.execute("CREATE INDEX by_newness ON facts (newness)")
        database.execute("CREATE TABLE ids AS SELECT unnest(posting_ids) AS id, newness FROM facts ORDER BY 1")
        self.timeline = Timeline(database.table("facts"))
        self.timeline.learn_all()
        self.categories = skill_categories(vocabulary_folder(store))
        self.spellings = {column: self._spellings(column) for column in SPELLED}
        self.answers: LRUCache[object, Any] = LRUCache(_ANSWERS)
        self._lock, self._indexing = Lock(), Lock()
        self.is_searched = self._has_words = False

    def need_words(self) -> None:
        """The index costs more than all the rest, so the first search builds it."""
        self.is_searched = True
        with self._indexing:
            if not self._has_words:
                log.info("Indexing the words of %s jobs", f"{self.tables.rows['jobs']:,}")
                with self.cursor() as database:
                    index_words(database, self.tables.rows["jobs"])
                self._has_words = True

    def remember(self, question: object, work_out: Callable[[], T]) -> T:
        """For what the next page, or the next visitor, will ask again."""
        with self._lock:
            answer: T | None = self.answers.get(question)
        if answer is None:
            answer = work_out()
            with self._lock:
                self.answers[question] = answer
        return answer

    @cached_property
    def site(self) -> Site:
        return Site(self.cursor().view("jobs").select("* EXCLUDE (position)"), newest=True, health=True)

    def _spellings(self, column: str) -> dict[str, list[str]]:
        """The table's values, by what someone might type for them."""
        each = f"unnest({column})" if column in LISTS else column
        spellings: dict[str, list[str]] = {}
        for (value,) in self._database.sql(f"SELECT DISTINCT {each} FROM facts ORDER BY 1").fetchall():
            for typed in {value.casefold(), label(column, value).casefold()} if value else ():
                spellings.setdefault(typed, []).append(value)
        return spellings


class Snapshots:
    """A request keeps the snapshot it began with. A new merge loads beside the old, which answers meanwhile."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._snapshot = Snapshot(store)
        self._lock = Lock()
        self._loader: Thread | None = None
        self._tried: Tables | None = None
        self._began = 0.0

    def current(self) -> Snapshot:
        tables = published(self._store)
        if tables is not None and tables != self._snapshot.tables:
            with self._lock:
                is_due = tables != self._tried or time.monotonic() > self._began + _RETRY
                if self._loader is None or (is_due and not self._loader.is_alive()):
                    self._tried, self._began = tables, time.monotonic()
                    self._loader = Thread(target=self._load, daemon=True)
                    self._loader.start()
            self._loader.join(self._began + _PATIENCE - time.monotonic())
        return self._snapshot

    def _load(self) -> None:
        try:
            snapshot = Snapshot(self._store)
            if self._snapshot.is_searched:  # or a search would wait after every merge
                snapshot.need_words()
            self._snapshot = snapshot
        except (JobextractError, duckdb.Error, OSError) as error:
            log.warning("Still serving the merge before. The new one cannot be loaded: %s", error)
