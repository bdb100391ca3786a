"""Bringing a source's stages up to date."""

from collections.abc import Iterator

import msgspec

from jobextract.accounts import Accounts
from jobextract.pipeline.keys import core_key, key_of, source_key
from jobextract.pipeline.shards import DamagedShard, Shard, finished, remove_superseded
from jobextract.pipeline.stages import Task, run_task
from jobextract.pipeline.workers import Workers
from jobextract.progress import progress_bar
from jobextract.source import Piece, Source
from jobextract.workspace.raw import RawFile, RawStore
from jobextract.workspace.store import Store
from jobextract.workspace.vocabulary import vocabulary_files, vocabulary_folder

STAGES = ("extract", "normalise", "derive")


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
    states: dict[str, StageState] = {}
    damaged: set[str] = set()
    stages = STAGES[: STAGES.index(last_stage) + 1]
    while len(states) < len(stages):
        stage = stages[len(states)]
        before = states[stages[len(states) - 1]].shards if states else []
        try:
            states[stage] = _update_stage(store, source, stage, before, workers)
        except DamagedShard as error:
            error.note_in(damaged)
            states.popitem()
    return states


def last_made(store: Store, source: str) -> dict[str, StageState]:
    """The shards that a source made when it last could, whatever their code."""
    shards = {stage: finished(store, stage, source) for stage in STAGES}
    return {stage: StageState(shards=[found[key] for key in sorted(found)]) for stage, found in shards.items()}


def _update_stage(store: Store, source: Source, stage: str, before: list[Shard], workers: Workers | None) -> StageState:
    raw = RawStore(store, source.name)
    files = {file.name: file for file in raw.files()} if stage == "extract" else {}
    inputs = _pieces(source, raw, files) if stage == "extract" else _parts(source, stage, before, store)
    folder = vocabulary_folder(store)
    tasks = [
        Task(store=store, source=source, shard=shard, input=what, vocabulary_folder=folder) for shard, what in inputs
    ]
    have = finished(store, stage, source.name)
    missing = [task for task in tasks if task.shard.key not in have]
    state = StageState(pending=len(missing))
    if workers:
        for name in sorted({task.shard.raw_file for task in missing} & files.keys()):
            if problem := _damage(raw, files[name]):
                state.problems.append(problem)
                missing = [task for task in missing if task.shard.raw_file != name]
        with progress_bar(f"{stage} {source.name}", len(missing)) as advance:
            for shard in workers.map(run_task, missing):
                have[shard.key] = shard
                state.made.append(shard)
                advance(1)
        state.pending -= len(state.made)
        remove_superseded(store, stage, source.name, {task.shard.key for task in tasks})
    state.shards = [have[task.shard.key] for task in tasks if task.shard.key in have]
    return state


def _pieces(source: Source, raw: RawStore, files: dict[str, RawFile]) -> Iterator[tuple[Shard, Piece]]:
    code = core_key("extract"), source_key(source, "extract")
    for file in files.values():
        whole = raw.piece(file)
        for piece in source.split(whole) if raw.store.size(raw.path(file.name)) == file.size else [whole]:
            key = key_of(code, file.name, file.sha256, file.options, piece.start, piece.end)
            yield Shard(stage="extract", source=source.name, key=key, raw_file=file.name, origin=piece.origin), piece


def _parts(source: Source, stage: str, before: list[Shard], store: Store) -> Iterator[tuple[Shard, tuple[Shard, str]]]:
    if stage == "normalise":
        settings = [getattr(source.settings, name) for name in source.parsing_settings]
        code = key_of(core_key(stage), source_key(source, stage), settings)
    else:
        code = key_of(core_key(stage), vocabulary_files(store))
    for shard in before:
        for part in shard.parts:
            key = key_of(code, shard.key, part)
            yield (
                Shard(stage=stage, source=source.name, key=key, raw_file=shard.raw_file, origin=shard.origin),
                (shard, part),
            )


def _damage(raw: RawStore, file: RawFile) -> str | None:
    path = raw.path(file.name)
    if raw.store.exists(path) and raw.sha256(file.name) == file.sha256:
        return None
    again = f"jobextract download {raw.source}" + (f" {file.origin}" if file.origin else "")
    return (
        f"{raw.store.url(path)} is missing or not as it was saved, so its ads are left out. Restore it from a backup, "
        f"or delete it and its .manifest and run `{again}`."
    )
