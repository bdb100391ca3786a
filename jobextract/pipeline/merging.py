"""Brings the tables up to date."""

from collections.abc import Mapping
from itertools import chain

from jobextract.merge.inputs import CORRECTIONS, DerivedFile, MergeInputs, MergeSettings, Misdated
from jobextract.merge.joins import Joins
from jobextract.pipeline.bundles import Bundler
from jobextract.pipeline.cache_keys import core_key, key_of
from jobextract.pipeline.clock import Saved, judge_times
from jobextract.pipeline.config import Config
from jobextract.pipeline.shards import DamagedShard, Shard, read_files
from jobextract.pipeline.source_update import StageState
from jobextract.pipeline.stages import ROWS, SIGHTINGS
from jobextract.workspace.removals import read_removals
from jobextract.workspace.store import Store
from jobextract.workspace.tables import Tables, columns_checksum, next_folder, publish, published

States = Mapping[str, Mapping[str, StageState]]  # by source, then stage


class Merge:
    """The merge that the sources' current shards call for."""

    def __init__(self, store: Store, config: Config, states: States, joins: Joins) -> None:
        self.store = store
        derived = (shard for stages in states.values() for shard in stages["derive"].shards)
        self._derived = sorted(derived, key=lambda shard: shard.raw_file)
        extracted = [shard for stages in states.values() for shard in stages["extract"].shards]
        self._sighted = [shard for shard in extracted if SIGHTINGS in shard.checksums]
        saved = {shard.raw_file: Saved(shard.raw_file, shard.saved_at, shard.series) for shard in extracted}
        saved = {shard.raw_file: Saved(shard.raw_file, shard.saved_at) for shard in self._derived} | saved
        as_of, self._misdated = judge_times(store, saved.values())
        join_keys = {name: key for name, join in joins.items() if (key := join.join_key(store)) is not None}
        self._joins = [joins[name] for name in join_keys]
        self.inputs = MergeInputs(
            files=self._files(self._derived),
            versions=sum(shard.accounts.out for shard in self._derived),
            sightings=[shard.path(SIGHTINGS) for shard in self._sighted],
            as_of=as_of,
            misdated=[Misdated(name, saved[name].at, before) for name, before in self._misdated.items()],
            settings=config.section("merge", MergeSettings),
            code=core_key("merge"),
            recipe=key_of(core_key("merge"), store.read(CORRECTIONS)),
        )
        removals = [(entry.name, entry.at) for entry in read_removals(store).entries]  # a merge adds to their postings
        self._key = key_of(self.inputs, removals, join_keys)

    def _files(self, derived: list[Shard]) -> list[DerivedFile]:
        return [
            DerivedFile(shard.path(ROWS), self._misdated.get(shard.raw_file, shard.saved_at), shard.from_employer)
            for shard in derived
        ]

    def current(self) -> Tables | None:
        """Return the published tables, if nothing has changed since."""
        tables = published(self.store)
        return tables if tables and tables.key == self._key and tables.is_whole(self.store) else None

    def prepare(self) -> list[DamagedShard]:
        """Bundle the small shards, and return what must be made again before `run`."""
        bundler = Bundler(self.store)
        derived, sighted = bundler.bundled(self._derived, ROWS), bundler.bundled(self._sighted, SIGHTINGS)
        bundler.remove_superseded()
        self.inputs.files, self.inputs.sightings = self._files(derived), [shard.path(SIGHTINGS) for shard in sighted]
        contents = chain(read_files(self.store, derived, ROWS), read_files(self.store, sighted, SIGHTINGS))
        return bundler.damaged or [content for content in contents if isinstance(content, DamagedShard)]

    def run(self, cores: int) -> Tables:
        from jobextract.merge.build import build_tables
        from jobextract.merge.corrections import read_corrections

        corrections = read_corrections(self.store)
        folder, inputs = next_folder(self.store), self.inputs
        tables = Tables(folder=folder, key=self._key, as_of=inputs.as_of, versions=inputs.versions, rows={}, sizes={})
        try:
            joiners = [join.joiner(self.store) for join in self._joins]
            build_tables(self.store, inputs, corrections, joiners, tables, cores)
        except BaseException:
            self.store.remove(f"tables/{tables.folder}")  # in a bucket, this also tells if the store is the cause
            raise
        tables.columns = columns_checksum()
        publish(self.store, tables)
        return tables
