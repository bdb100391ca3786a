"""A run: the stages of several sources and the merge, going on past any source that fails."""

from collections.abc import Sequence

from msgspec import Struct

from jobextract.errors import JobextractError, UsageError
from jobextract.pipeline.merging import Merge
from jobextract.pipeline.runner import StageState, last_made, update
from jobextract.pipeline.shards import DamagedShard
from jobextract.pipeline.workers import Workers
from jobextract.progress import log
from jobextract.source import Json, Source
from jobextract.workspace.config import FILE, Config
from jobextract.workspace.raw import DownloadReport, RawStore, raw_sources
from jobextract.workspace.store import Store
from jobextract.workspace.tables import Tables


class Report(Struct, kw_only=True):
    """What a run did. `problems` has a line for each thing that failed; all else is kept."""

    downloads: dict[str, DownloadReport] = {}
    stages: dict[str, dict[str, StageState]] = {}  # by source, then stage
    tables: Tables | None = None
    merged: bool = False  # false if the tables were up to date
    problems: list[str] = []

    def __repr__(self) -> str:
        return f"Report(rows={self.tables and self.tables.rows}, problems={self.problems})"


def downloader(config: Config, name: str, targets: Sequence[str], settings: Json) -> tuple[Source, Sequence[str]]:
    source = config.downloader(name, settings)
    if chosen := targets or source.settings.targets or source.default_targets:
        return source, chosen
    raise UsageError(
        f"{name} needs a target. Give one after its name, or `targets` under [sources.{name}] in {FILE}; "
        f"`jobextract run {name} --help` says what a target is."
    )


class Run:
    """The caller holds the workspace's lock."""

    def __init__(self, store: Store, config: Config, workers: Workers) -> None:
        self.store = store
        self.config = config
        self.workers = workers
        self.report = Report()
        self._broken: set[str] = set()

    def fail(self, problem: str) -> None:
        if problem not in self.report.problems:
            self.report.problems.append(problem)
            log.error("%s", problem)

    def download(self, source: Source, targets: Sequence[str]) -> None:
        try:
            done = source.fetch(RawStore(self.store, source.name), targets)
        except UsageError:
            raise
        except JobextractError as error:
            done = DownloadReport(problems=[str(error)])
        self.report.downloads[source.name] = done
        log.info(
            "download %s: %s new (%s), %s unchanged", source.name, f"{done.fetched:,}", _mb(done.size), done.unchanged
        )
        for problem in done.problems:
            self.fail(problem)

    def update(self, name: str, last_stage: str) -> None:
        states = self.report.stages[name] = update(self.store, self.config.source(name), last_stage, self.workers)
        asked_for = set(self.report.downloads[name].raw_files if name in self.report.downloads else ())
        for stage, state in states.items():
            for note in dict.fromkeys(note for shard in state.made for note in shard.notes):
                log.info("%s", note)
            if stage != "derive" and state.shards and (state.made or name in self.report.downloads or len(states) < 3):
                done = f"{len(state.made):,} of {len(state.shards):,} shards made" if state.made else "up to date"
                log.info("%s %s: %s; %s", stage, name, state.accounts, done)
            # An old file's fault is told again only to someone who names that file again.
            concerned = [*state.made, *(shard for shard in state.shards if shard.raw_file in asked_for)]
            for problem in (*state.problems, *(problem for shard in concerned for problem in shard.problems)):
                self.fail(problem)
            for shard in state.made:
                if shard.accounts.records and shard.accounts.set_aside.get("error") == shard.accounts.records:
                    self.fail(
                        f"{name} failed to {stage} any record of {shard.origin}. See `jobextract status --set-aside`."
                    )

    def merge(self) -> None:
        damaged: set[str] = set()
        while not self.report.tables:
            for name in raw_sources(self.store):
                self._update_for_merge(name)
            merge = Merge(self.store, self.config, self.report.stages, frozenset(self._broken))
            try:
                current = merge.current()
                self.report.tables, self.report.merged = current or merge.run(), current is None
            except DamagedShard as error:
                error.note_in(damaged)
        tables = self.report.tables
        log.info(
            "merge: %s%s",
            f"{tables.versions:,} ads = {tables.rows['postings']:,} postings "
            f"+ {tables.versions - tables.rows['postings']:,} seen again, in {tables.rows['jobs']:,} jobs",
            "" if self.report.merged else "; up to date",
        )

    def _update_for_merge(self, name: str) -> None:
        try:
            self.config.source(name)
        except JobextractError as error:
            self.fail(f"{error} Its ads stay as they were last read.")
            self._broken.add(name)
            self.report.stages[name] = last_made(self.store, name)
        else:
            self.update(name, "derive")


def _mb(size: int) -> str:
    return f"{size / 1e6:,.1f} MB"
