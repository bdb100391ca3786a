"""Runs the stages of several sources and the merge, going on past any source that fails."""

import errno
import os
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from msgspec import Struct

from jobextract.download.secrets import Secrets
from jobextract.download.threads import run_all
from jobextract.merge.joins import Joins
from jobextract.pipeline.clock import note_attempt
from jobextract.pipeline.config import FILE, Config
from jobextract.pipeline.following import note_followed
from jobextract.pipeline.merging import Merge
from jobextract.pipeline.run_record import RunRecord
from jobextract.pipeline.shard_index import remove_other_sources
from jobextract.pipeline.shards import discard_damaged
from jobextract.pipeline.source_update import IF_NOT_MEANT, StageState, last_made, unread_files, update
from jobextract.pipeline.workers import Workers
from jobextract.source import Json, NetworkSettings, Source
from jobextract.util.errors import JobextractError, UsageError, describe_fault, explain
from jobextract.util.progress import log
from jobextract.util.wording import counted, file_size
from jobextract.workspace.interrupts import was_interrupted
from jobextract.workspace.raw import REWRITING, DownloadReport, RawStore, raw_sources
from jobextract.workspace.removals import read_removals
from jobextract.workspace.store import Store
from jobextract.workspace.tables import Tables, published

Download = tuple[Source, Sequence[str]]  # with its targets

OF_THE_DISK = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS, errno.EIO)  # no other source would fare better


class Report(Struct, kw_only=True):
    """What a run did. `problems` has a line for each thing that failed; all else is kept."""

    downloads: dict[str, DownloadReport] = {}
    stages: dict[str, dict[str, StageState]] = {}  # by source, then stage
    tables: Tables | None = None
    merged: bool = False  # false if the tables were up to date
    backlog: int | None = None  # ads that still wait for the model
    health: RunRecord | None = None  # of `Workspace.run`
    problems: list[str] = []

    def __repr__(self) -> str:
        return f"Report(rows={self.tables and self.tables.rows}, problems={self.problems})"


def downloader(config: Config, name: str, targets: Sequence[str], settings: Json) -> Download:
    source = config.downloader(name, settings)
    if chosen := targets or source.settings.targets or source.default_targets:
        return source, chosen
    raise UsageError(
        f"{name} needs a target. Give one after its name, or `targets` under [sources.{name}] in {FILE}; "
        f"`jobextract run {name} --help` says what a target is."
    )


def configured_downloads(config: Config, settings: Json) -> tuple[list[Download], dict[str, str]]:
    """Return the sources in jobextract.toml that can be set up, and why each of the others cannot."""
    downloads, unusable = [], {}
    for name in config.sources:
        try:
            downloads.append(downloader(config, name, (), settings))
        except Exception as error:
            unusable[name] = problem_of(name, error)
    return downloads, unusable


def problem_of(name: str, error: BaseException) -> str:
    """Describe a source's failure in one line. A failure of the machine is raised again."""
    if was_interrupted() or isinstance(error, MemoryError) or getattr(error, "errno", None) in OF_THE_DISK:
        raise error
    if isinstance(error, JobextractError):
        return str(error)
    if isinstance(error, OSError) and error.filename:
        return explain(error)
    return f"The source {name} has a fault ({describe_fault(error)}). Tell its author, or take it out of {FILE}."


def _require_raw(store: Store) -> None:
    """Refuse to run without `raw/`, so that an unmounted disk does not pass for a workspace without ads."""
    if (tables := published(store)) and tables.versions and not store.names("raw"):
        raise JobextractError(
            f"{store.url('raw')} is missing or empty, though the tables hold ads from it. Mount or restore it; "
            f"to begin afresh, delete {store.url('tables')}."
        )


class Run:
    """The caller holds the workspace's lock."""

    def __init__(self, store: Store, config: Config, workers: Workers, joins: Joins) -> None:
        _require_raw(store)
        for name in store.names(REWRITING):  # what a killed `compact` or `remove --erase` left
            from jobextract.pipeline.rewriting import finish_rewrites

            finish_rewrites(RawStore(store, name))
        self.store = store
        self.config = config
        self.workers = workers
        self.joins = joins
        self.report = Report()
        self.errors: dict[str | None, list[str]] = defaultdict(list)  # the report's problems, by source
        self.seconds: dict[str, float] = defaultdict(float)  # by source
        self.broken: set[str] = set()  # sources whose raw data could not be read

    def fail(self, problem: str, source: str | None = None) -> None:
        if problem not in self.errors[source]:
            self.errors[source].append(problem)
        if problem not in self.report.problems:
            self.report.problems.append(problem)
            log.error("%s", problem)

    def download_all(self, downloads: Sequence[Download]) -> None:
        """Download the nightly run's sources side by side. Even a wrong setting costs only its own source."""
        online = [each for each in downloads if isinstance(each[0].settings, NetworkSettings)]
        local = [each for each in downloads if not isinstance(each[0].settings, NetworkSettings)]
        run_all(lambda each: self._fetch(*each, usage_errors=False), online, len(online), in_caller=local)
        note_followed(self.config, self.report.downloads)
        note_attempt(self.store)

    def download(self, source: Source, targets: Sequence[str]) -> None:
        self._fetch(source, targets, usage_errors=True)
        if isinstance(source.settings, NetworkSettings):
            note_attempt(self.store)
        try:
            self._erase(source.name)
        except Exception as error:
            self.fail(problem_of(source.name, error), source.name)

    def _erase(self, name: str) -> None:
        """Take the ads that the user has erased out of what a source has saved since."""
        if (removals := read_removals(self.store)).erased():
            from jobextract.pipeline.erasure import erase_ads

            erase_ads(self.config.source(name), RawStore(self.store, name), removals)

    def _fetch(self, source: Source, targets: Sequence[str], usage_errors: bool) -> None:
        try:
            with self._timing(source.name):
                done = source.fetch(RawStore(self.store, source.name), targets)
        except (Exception, SystemExit) as error:
            if usage_errors and isinstance(error, UsageError):
                raise
            done = DownloadReport(problems=[Secrets(source.secrets.values()).text(problem_of(source.name, error))])
        self.report.downloads[source.name] = done
        saved = f"{done.fetched:,} saved" + (f" ({file_size(done.size)})" if done.fetched else "")
        log.info("download %s: %s, %s unchanged", source.name, saved, f"{done.unchanged:,}")
        for problem in done.problems:
            self.fail(problem, source.name)

    def update(self, name: str, last_stage: str) -> None:
        self._erase(name)
        states = self.report.stages[name] = update(self.store, self.config.source(name), last_stage, self.workers)
        asked_for = set(self.report.downloads[name].raw_files if name in self.report.downloads else ())
        for stage, state in states.items():
            for note in dict.fromkeys(note for shard in state.made for note in shard.notes):
                log.info("%s", note)
            if stage != "derive" and state.shards and (state.made or name in self.report.downloads or len(states) < 3):
                log.info("%s %s: %s%s", stage, name, state.accounts, "" if state.made else "; up to date")
            # An old file's fault is told again only to someone who names that file again.
            concerned = [*state.made, *(shard for shard in state.shards if shard.raw_file in asked_for)]
            for problem in (*state.problems, *(problem for shard in concerned for problem in shard.problems)):
                self.fail(problem, name)
            # While a source's code fails on all that it has, every run says so.
            for shard in state.made or ([] if any(shard.accounts.out for shard in state.shards) else state.shards[-1:]):
                if shard.accounts.records and shard.accounts.set_aside.get("error") == shard.accounts.records:
                    self.fail(
                        f"{name} failed to {stage} any record of {shard.origin}. See `jobextract status --set-aside`.",
                        name,
                    )

    def merge(self) -> None:
        """Bring every source's stages up to date, and then the tables."""
        names, seen, self.report.tables = raw_sources(self.store), set[str](), None
        while not self.report.tables:
            for name in names:
                self._update_for_merge(name)
            merge = Merge(self.store, self.config, self.report.stages, self.joins)
            if current := merge.current():
                self.report.tables, self.report.merged = current, False
            elif damaged := merge.prepare():
                discard_damaged(self.store, damaged, seen)
            else:
                self.report.tables, self.report.merged = merge.run(self.workers.count or os.cpu_count() or 1), True
        for name in remove_other_sources(self.store, names):
            log.warning("%s is gone, and so are its ads. %s", self.store.url(f"raw/{name}"), IF_NOT_MEANT)
        log.info("merge: %s%s", self._merged(self.report.tables), "" if self.report.merged else "; up to date")

    def _merged(self, tables: Tables) -> str:
        """Account for the ads that went into the tables."""
        postings, jobs = tables.rows["postings"], tables.rows["jobs"]
        rest = "seen again or removed" if read_removals(self.store).entries else "seen again"
        return (
            f"{counted(tables.versions, 'ad')} = {counted(postings, 'posting')} "
            f"+ {tables.versions - postings:,} {rest}, in {counted(jobs, 'job')}"
        )

    def _update_for_merge(self, name: str) -> None:
        try:
            with self._timing(name):
                self.update(name, "derive")
        except Exception as error:
            problem = problem_of(name, error)
            self.broken.add(name)
            self.report.stages[name] = last_made(self.store, name)
            if unread := unread_files(self.store, name, self.report.stages[name]):
                self.fail(f"{problem} Until then the tables lack the ads of {unread:,} of {name}'s raw files.", name)
            elif problem not in self.errors[name]:
                self.fail(f"{problem} Its ads stay as they were last read.", name)

    @contextmanager
    def _timing(self, name: str) -> Iterator[None]:
        began = time.monotonic()
        try:
            yield
        finally:
            self.seconds[name] += time.monotonic() - began
