"""Holds one merge's jobs in memory, and switches to the next merge's."""

import time
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, partial
from math import inf
from threading import Lock, Thread, main_thread
from typing import Any, TypeVar

import duckdb
import numpy as np
from cachetools import LRUCache
from duckdb import DuckDBPyConnection

from jobextract.analysis import inferred_pay
from jobextract.analysis.periods import WINDOWS
from jobextract.analysis.skill_trends import SkillTrends, skill_trends
from jobextract.analysis.timeline import Timeline
from jobextract.derive import skill_categories
from jobextract.outputs.search import Found, SearchIndex, search
from jobextract.outputs.serve.company_names import CompanyNames
from jobextract.outputs.serve.facets import FACETS, Facet
from jobextract.outputs.serve.listed_rows import BLOCK, ListedRows
from jobextract.outputs.serve.options import ServeOptions
from jobextract.outputs.site import Site
from jobextract.outputs.site.files import home_page
from jobextract.query.companies import companies_of
from jobextract.query.facts import MEASURED, facts
from jobextract.query.filters import FILTERS, Filters
from jobextract.query.selection import LONG_TEXT, column_list, condition, filter_errors, read_filters, with_currency
from jobextract.query.spelling import Speller, Unmatched
from jobextract.query.views import create_view, select_all
from jobextract.schema.row import TABLES, JobRow
from jobextract.util.errors import JobextractError
from jobextract.util.progress import log
from jobextract.workspace.database import connect
from jobextract.workspace.lock import check_format
from jobextract.workspace.store import Store
from jobextract.workspace.tables import Tables, published, require_tables
from jobextract.workspace.vocabulary import vocabulary_folder

T = TypeVar("T")

_PRIVATE = ("fetched_from", "raw_file", "raw_position", "extra")  # this machine's paths, and a table's unused columns
SERVED_COLUMNS = [name for name in JobRow.__struct_fields__ if name not in _PRIVATE]
LISTED_COLUMNS = [name for name in SERVED_COLUMNS if name not in LONG_TEXT]
_FACTS = sorted(
    {"company", "top_pay_eur", "first_seen", *MEASURED, *inferred_pay.COLUMNS}
    | {each.column for each in FILTERS.values() if each.column}
)

_ANSWERS = 256
_QUICKLY_INDEXED = 10_000  # jobs; up to here the first search builds the index, which then takes a second or two
_BUCKET_PAUSE = 5  # seconds between looks for a new merge in object storage, where each is a request
_LOAD_WAIT = 5  # seconds for which requests wait for a new merge to load, before the old one answers them
_RETRY = 30  # seconds after a merge failed to load
_LOAD_ERRORS = JobextractError, duckdb.Error, OSError


class Snapshot:
    """One merge's jobs, which threads share. Each queries through its own `cursor()`, which sees:

    - `jobs`: the served rows of the published file, with each one's `position` in it. See also `listed`.
    - `facts`: what filters and statistics read, in the order of `newness` (0 is the newest job).
    - `ids`: the `position` behind the id of every served job and of its postings.
    - `former_jobs`: the other ids that the log of changes names. They were merged, removed or filtered out.
    - `changes`, `companies` and `skills`: the published tables. Under filters, `companies` is of the served jobs.
    """

    def __init__(self, store: Store, options: ServeOptions) -> None:
        check_format(store)
        home_page(options.open_on)  # a wrong one is refused at the start
        self._options = options
        self.store, self.tables = store, require_tables(store)
        log.info("Loading %s jobs", f"{self.tables.rows['jobs']:,}")
        self._database = database = connect(store)
        self.cursor: Callable[[], DuckDBPyConnection] = database.cursor
        database.execute("SET GLOBAL parquet_metadata_cache = true; SET GLOBAL enable_external_file_cache = false")
        for name in TABLES.keys() - {"jobs"}:
            create_view(database, store, self.tables, name)
        kept = ", ".join(["position::INTEGER AS position", *_FACTS])
        with filter_errors():
            self.served = self._create_jobs_view(options.filters)
            newest_first = facts(database.view("jobs")).order("day DESC NULLS LAST, id").select(kept)
            newest_first.select("*, (row_number() OVER () - 1)::INTEGER AS newness").create("facts")
        if self.served:
            self._database.execute(
                f"DROP VIEW companies; CREATE TABLE companies AS {companies_of('FROM jobs', 'FROM jobs')}"
            )
        database.execute("CREATE INDEX by_position ON facts (position)")
        database.execute("CREATE TABLE ids AS SELECT unnest(posting_ids) AS id, position FROM jobs")
        database.execute("CREATE TABLE former_jobs AS SELECT DISTINCT job_id FROM changes ANTI JOIN ids ON job_id = id")
        self.last_sequence = self.tables.rows.get("changes", 0)
        self.listed = ListedRows(self.cursor, LISTED_COLUMNS)
        self.positions = np.asarray(database.sql("SELECT position FROM facts").fetchnumpy()["position"])
        self.facets = {name: Facet(database.table("facts"), name) for name in FACETS}
        self.timeline = Timeline(database.table("facts"))
        self.timeline.precompute()
        self.categories = skill_categories(vocabulary_folder(store))
        self.speller = Speller(vocabulary_folder(store))
        self.pay_inference = inferred_pay.PayInference()
        self.answers: LRUCache[object, Any] = LRUCache(_ANSWERS)
        self._lock, self._indexing = Lock(), Lock()
        self._index: SearchIndex | None = None

    def warm_up(self) -> None:
        """Do now what the first requests would otherwise wait for. Stop early if the program is ending."""
        steps: list[Callable[[], object]] = [self._load_pay]
        steps += [partial(self.listed.load, block) for block in np.unique(self.positions // BLOCK).tolist()]
        steps += [partial(self.trends, {}, window) for window in WINDOWS]
        if len(self.positions) > _QUICKLY_INDEXED:
            if self._options.open_on == "search":
                steps.append(lambda: self.site.file("lexicon.js"))  # the dashboard has an index of its own jobs
            steps.append(self.search_index)
        for step in steps:
            if main_thread().is_alive():
                step()

    def read_filters(self, typed: dict[str, Any]) -> tuple[Filters, Unmatched]:
        """Return the filters in the table's spelling, and the values that no job has."""
        with self.cursor() as database:
            filters, unmatched = self.speller.spell(typed, database.table("facts"))
            return with_currency(filters, database.table("facts")), unmatched

    def trends(self, filters: Filters, window: str) -> SkillTrends:
        return self.cached(("trends", condition(filters), window), lambda: self._trends(filters, window))

    def search(self, text: str) -> Found:
        """Return how a query was read, and each job's score by its newness."""
        found = search(self.search_index(), text)
        return found._replace(scores=found.scores[self.positions])

    @property
    def is_indexed(self) -> bool:
        return self._index is not None

    def search_index(self) -> SearchIndex:
        """Build the search index if it is missing. It costs more than all the rest of the loading."""
        with self._indexing:
            if self._index is None:
                log.info("Indexing the words of %s jobs", f"{len(self.positions):,}")
                with self.cursor() as database:
                    self._index = SearchIndex(facts(database.view("jobs")), "position")
            return self._index

    def cached(self, key: object, compute: Callable[[], T]) -> T:
        """Return `compute()`, and keep it for the next page or the next visitor."""
        with self._lock:
            answer: T | None = self.answers.get(key)
        if answer is None:
            answer = compute()
            with self._lock:
                self.answers[key] = answer
        return answer

    @cached_property
    def company_names(self) -> CompanyNames:
        with self.cursor() as database:
            return CompanyNames(database)

    @cached_property
    def site(self) -> Site:
        jobs = self.cursor().view("jobs").select("* EXCLUDE (position)")
        title, open_on = self._options.title, self._options.open_on
        key = f"{self.tables.key} {self.tables.checksums} {zlib.crc32(self.positions.tobytes())}"
        return Site(jobs, title=title, open_on=open_on, filters=self.served, newest=True, health=True, key=key)

    def _create_jobs_view(self, served: Filters) -> Filters:
        """Create the view of the jobs that pass the server's own filters, and return those in the table's spelling."""
        query = select_all(self._database, self.store, self.tables, "jobs", "file_row_number AS position")
        jobs = self._database.sql(query)
        if served := read_filters(self.store, facts(jobs), served):
            jobs = facts(jobs).filter(condition(served)).select(column_list(jobs.columns))
        self._database.execute(f"CREATE VIEW jobs AS {jobs.sql_query()}")
        return served

    def _load_pay(self) -> None:
        with self.cursor() as database:
            for (country,) in database.sql(
                "SELECT DISTINCT country FROM facts WHERE pay IS NOT NULL AND country != ''"
            ).fetchall():
                self.pay_inference.load(database.table("facts"), country)

    def _trends(self, filters: Filters, window: str) -> SkillTrends:
        with self.cursor() as database:
            return skill_trends(database.table("facts"), filters, window, self.timeline, self.categories)


class Snapshots:
    """Provides the current snapshot. A new merge loads in the background, while the old one answers."""

    def __init__(self, store: Store, options: ServeOptions) -> None:
        self._store, self._options = store, options
        self._lock = Lock()
        self._loader: Thread | None = None
        self._tried: Tables | None = None
        self._began = self._next_look = 0.0
        self._latest: Tables | None = None
        self._serve_at_once(Snapshot(store, options))

    def current(self) -> Snapshot:
        tables = self._published()
        if tables is None or tables == self._snapshot.tables:
            return self._snapshot
        loader = self._loader_for(tables)
        loader.join(self._began + _LOAD_WAIT - time.monotonic())
        if self._is_deleted():
            loader.join()
            self._loader_for(tables).join()  # the first may have been loading an earlier merge
            if self._is_deleted():
                raise JobextractError("The new tables cannot be loaded, and those before them were deleted.")
        return self._snapshot

    def _is_deleted(self) -> bool:
        """Return True if the snapshot's files are gone. `remove` deletes them, so its jobs must not be shown."""
        return not self._store.exists(self._snapshot.tables.path("jobs"))

    def _loader_for(self, tables: Tables) -> Thread:
        """Start loading these tables, unless a load is under way or they were tried lately. Return the thread."""
        with self._lock:
            is_due = tables != self._tried or time.monotonic() > self._began + _RETRY
            if self._loader is None or (is_due and tables != self._snapshot.tables and not self._loader.is_alive()):
                self._tried, self._began = tables, time.monotonic()
                self._loader = Thread(target=self._load, daemon=True)
                self._loader.start()
            return self._loader

    def _published(self) -> Tables | None:
        """Return the latest merge's tables. While a bucket is unreachable, return the last that were seen."""
        if self._store.is_local:
            return published(self._store)
        if time.monotonic() >= self._next_look:
            self._next_look = inf  # one request looks, and the others go on
            pause = _RETRY
            try:
                self._latest, pause = published(self._store), _BUCKET_PAUSE
            except JobextractError as error:
                log.warning("Cannot look for a new merge: %s", error)
            finally:
                self._next_look = time.monotonic() + pause
        return self._latest

    def _serve_at_once(self, snapshot: Snapshot) -> None:
        """Answer from this snapshot, and warm it up in the background."""

        def warm_up() -> None:
            # A request that needs the same file reports the error. A thread pool raises once the program is ending.
            with suppress(*_LOAD_ERRORS, RuntimeError):
                snapshot.warm_up()

        self._snapshot = snapshot
        Thread(target=warm_up, daemon=False).start()

    def _load(self) -> None:
        try:
            snapshot = Snapshot(self._store, self._options)
            if self._is_deleted():  # so requests are waiting
                self._serve_at_once(snapshot)
                return
            snapshot.warm_up()
            if self._snapshot.is_indexed:  # or a search would wait after every merge
                snapshot.search_index()
            self._snapshot = snapshot
        except _LOAD_ERRORS as error:
            log.warning("Still serving the merge before. The new one cannot be loaded: %s", error)
