"""Brings a source's stages up to date."""

from collections.abc import Iterator
from operator import attrgetter

import msgspec

from jobextract.extract.stage import split
from jobextract.pipeline.cache_keys import core_key, key_of, source_key
from jobextract.pipeline.shard_index import ShardIndex
from jobextract.pipeline.shards import STAGES, DamagedShard, Shard, discard_damaged, folder
from jobextract.pipeline.stages import Task, run_task
from jobextract.pipeline.thinning import thin, thinned_keys
from jobextract.pipeline.workers import Workers
from jobextract.source import Source
from jobextract.util.accounts import Accounts
from jobextract.util.progress import log, progress_bar
from jobextract.util.wording import some
from jobextract.workspace.raw import MANIFEST, RawFile, RawStore
from jobextract.workspace.store import Store
from jobextract.workspace.vocabulary import vocabulary_files

IF_NOT_MEANT = "If that was not meant, restore from a backup and run `jobextract merge`."


class StageState(msgspec.Struct, kw_only=True):
    shards: list[Shard] = []  # the current ones, in the order of their input
    made: list[Shard] = []  # those of them that this run made
    pending: int = 0
    problems: list[str] = []  # raw files that could not be read at all

    @property
    def accounts(self) -> Accounts:
        total = Accounts()
        for shard in self.shards:
            total.add(shard.accounts)
        return total


def update(store: Store, source: Source, last_stage: str, workers: Workers | None) -> dict[str, StageState]:
    """Make the shards that are missing up to `last_stage`. Without `workers`, only look."""
    return _Pass(store, source, workers).through(STAGES[: STAGES.index(last_stage) + 1])


def last_made(store: Store, source: str) -> dict[str, StageState]:
    """Return what is left of the source's last whole pass, whatever code made it."""
    index, raw = ShardIndex(store, source), RawStore(store, source)
    names = set(store.names(raw.path("")))
    states = {}
    for stage, shards in index.last_pass.items():
        have = index.finished(stage)
        wanted = [shard for shard in shards if shard.raw_file + MANIFEST in names]
        states[stage] = StageState(shards=[shard for shard in wanted if shard.key in have])
    return states


def unread_files(store: Store, source: str, states: dict[str, StageState]) -> int:
    """Count the source's raw files that lack shards, so that some of their ads cannot be merged."""
    left = {shard.key for state in states.values() for shard in state.shards}
    last_pass = [shard for shards in ShardIndex(store, source).last_pass.values() for shard in shards]
    lacking = {shard.raw_file for shard in last_pass if shard.key not in left and shard.stage != "normalise"}
    read = {shard.raw_file for shard in last_pass} - lacking
    return len(RawStore(store, source).manifests().keys() - read)


class _Pass:
    def __init__(self, store: Store, source: Source, workers: Workers | None) -> None:
        self.store, self.source, self.workers = store, source, workers
        self.raw = RawStore(store, source.name)
        self.index = ShardIndex(store, source.name)
        self.made: dict[str, Shard] = {}
        self.damaged: list[DamagedShard] = []
        self.present: set[str] = set()  # raw files, sound or not

    def through(self, stages: tuple[str, ...]) -> dict[str, StageState]:
        states: list[StageState] = []
        seen: set[str] = set()
        while len(states) < len(stages):
            states.append(self._later(stages[len(states)], states[-1].shards) if states else self._extract())
            if self.damaged:  # the stage before must make them again
                discard_damaged(self.store, {error.shard.key: error for error in self.damaged}.values(), seen)
                self.damaged.clear()
                del states[-2:]
        by_stage = dict(zip(stages, states, strict=True))
        if self.workers:
            if stages == STAGES:
                self._tell_of_lost_files()
                self.index.record_pass({stage: state.shards for stage, state in by_stage.items()})
            for stage, state in by_stage.items():
                self.index.remove_superseded(stage, state.shards)
        return by_stage

    def _tell_of_lost_files(self) -> None:
        """Warn of raw files that are gone, but only once, since users may delete them on purpose."""
        if lost := sorted({shard.raw_file for shard in self.index.last_pass["extract"]} - self.present):
            place = self.store.url(self.raw.path(""))
            log.warning("%s no longer has %s, whose ads leave the tables. %s", place, some(lost), IF_NOT_MEANT)

    def _extract(self) -> StageState:
        code = key_of(core_key("extract"), source_key(self.source, "extract"))
        have = self.index.finished("extract")
        files, faults = self._raw_files()
        self.present = {*files, *faults}
        pieces = [task for file in files.values() for task in self._pieces(file, code)]
        checked: set[str] = set()
        while True:
            tasks = [task for task in pieces if task.shard.raw_file not in faults]
            # What was read of a file before it was damaged may be the only copy left.
            last = self.index.last_pass["extract"]
            kept = [shard for shard in last if shard.raw_file in faults and shard.code == code and shard.key in have]
            keys = thinned_keys(sorted([*(task.shard for task in tasks), *kept], key=attrgetter("raw_file")))
            ready = have | {key: have[thinned] for key, thinned in keys.items() if thinned in have}
            unread = sorted({task.shard.raw_file for task in tasks if task.shard.key not in ready} - checked)
            if not (self.workers and unread):
                break
            checked.update(unread)
            checks = self.workers.map(self.raw.is_as_saved, [files[name] for name in unread])
            faults |= {
                name: self.raw.bad_content(files[name]) for name, ok in zip(unread, checks, strict=True) if not ok
            }
        state = self._make("extract", tasks, ready)
        state.shards = sorted([*state.shards, *kept], key=attrgetter("raw_file"))
        if self.workers:
            self._thin(state, keys)
        staying = {shard.raw_file for shard in kept}
        for name, fault in sorted(faults.items()):
            state.problems.append(
                f"{fault} Its ads {'stay as they were last read' if name in staying else 'are left out'}."
            )
        return state

    def _thin(self, state: StageState, keys: dict[str, str]) -> None:
        try:
            thinned = thin(self.store, state.shards, keys)
        except DamagedShard as error:
            self.damaged.append(error)
            return
        for before, shard in zip(state.shards, thinned, strict=True):
            if shard is not before:
                self.made[shard.key] = shard
                self.index.add(shard)
        state.shards, state.made = thinned, [shard for shard in thinned if shard.key in self.made]

    def _raw_files(self) -> tuple[dict[str, RawFile], dict[str, str]]:
        """Return by name the raw files that look sound, and what is wrong with each of the others."""
        manifests, sizes = self.raw.manifests(), self.store.sizes(self.raw.path(""))
        once_sealed = {shard.raw_file: None for shard in self.index.last_pass["extract"] if shard.raw_file in sizes}
        files, faults = {}, {}
        for name, file in (once_sealed | manifests).items():
            if file is None:
                faults[name] = self.raw.bad_manifest(name)
            elif sizes.get(name) != file.size:
                faults[name] = self.raw.bad_content(file)
            else:
                files[name] = file
        return dict(sorted(files.items())), faults

    def _pieces(self, file: RawFile, code: str) -> Iterator[Task]:
        for piece in split(self.source, self.raw.piece(file)):
            shard = Shard(
                stage="extract",
                source=self.source.name,
                key=key_of(code, file.name, file.sha256, file.saved_at, file.options, piece.start, piece.end),
                code=code,
                raw_file=file.name,
                saved_at=file.saved_at,
                origin=piece.origin,
                series=None if file.origin else self.source.name,
            )
            yield Task(store=self.store, source=self.source, shard=shard, input=piece)

    def _later(self, stage: str, before: list[Shard]) -> StageState:
        source, vocabulary = self.source, vocabulary_files(self.store) if stage == "derive" else {}
        if stage == "normalise":
            settings = [getattr(source.settings, name) for name in source.parsing_settings]
            settings.append(getattr(source.settings, "country", None))  # for `board_context`
            code = key_of(core_key(stage), source_key(source, stage), settings)
        else:
            code = key_of(core_key(stage), vocabulary)
        tasks = []
        for earlier in before:
            for part in earlier.parts:
                shard = Shard(
                    stage=stage,
                    source=source.name,
                    key=key_of(code, earlier.key, part),
                    code=code,
                    raw_file=earlier.raw_file,
                    saved_at=earlier.saved_at,
                    origin=earlier.origin,
                    from_employer=source.kind == "employer",
                )
                tasks.append(
                    Task(store=self.store, source=source, shard=shard, input=(earlier, part), vocabulary=vocabulary)
                )
        return self._make(stage, tasks, self.index.finished(stage))

    def _make(self, stage: str, tasks: list[Task], have: dict[str, Shard]) -> StageState:
        missing = [task for task in tasks if task.shard.key not in have]
        if self.workers and missing:
            with progress_bar(f"{stage} {self.source.name}", len(missing)) as advance:
                for outcome in self.workers.map(run_task, self._largest_first(stage, missing)):
                    if isinstance(outcome, DamagedShard):
                        self.damaged.append(outcome)
                    else:
                        have[outcome.key] = self.made[outcome.key] = outcome
                        self.index.add(outcome)
                    advance(1)
        shards = [have[task.shard.key] for task in tasks if task.shard.key in have]
        made = [shard for shard in shards if shard.key in self.made]
        return StageState(shards=shards, made=made, pending=len(tasks) - len(shards))

    def _largest_first(self, stage: str, tasks: list[Task]) -> list[Task]:
        """Order tasks by the size of their input, so that the workers finish together."""
        if stage == "extract" or len(tasks) < 3:
            return tasks
        before = folder(STAGES[STAGES.index(stage) - 1], self.source.name)
        sizes = {f"{before}/{name}": size for name, size in self.store.sizes(before).items()}

        def size(task: Task) -> int:
            return sizes.get(task.input[0].path(task.input[1]), 0) if isinstance(task.input, tuple) else 0

        return sorted(tasks, key=size, reverse=True)
