"""Bringing the tables up to date."""

from collections.abc import Mapping
from itertools import chain

from jobextract.merge.inputs import CORRECTIONS, DerivedFile, MergeInputs, MergeSettings
from jobextract.merge.joins import Joins
from jobextract.pipeline.bundles import Bundler
from jobextract.pipeline.cache_keys import core_key, key_of
from jobextract.pipeline.config import Config
from jobextract.pipeline.shards import DamagedShard, Shard, read_files
from jobextract.pipeline.source_update import StageState
from jobextract.pipeline.stages import ROWS, SIGHTINGS
from jobextract.workspace.store import Store
from jobextract.workspace.tables import Tables, next_folder, publish, published

States = Mapping[str, Mapping[str, StageState]]  # by source, then stage


class Merge:
    """The merge that the sources' current shards call for."""

    def __init__(self, store: Store, config: Config, states: States, joins: Joins) -> None:
        self.store = store
        derived = (shard for stages in states.values() for shard in stages["derive"].shards)
        self._derived = sorted(derived, key=lambda shard: shard.raw_file)
        extracted = [shard for stages in states.values() for shard in stages["extract"].shards]
        self._sighted = [shard for shard in extracted if SIGHTINGS in shard.checksums]
        self._settings = config.section("merge", MergeSettings)
        self._as_of = max((shard.saved_at for shard in (*extracted, *self._derived)), default=None)
        self._inputs = self._inputs_of(self._derived, self._sighted)
        join_keys = {name: key for name, join in joins.items() if (key := join.join_key(store)) is not None}
        self._joins = [joins[name] for name in join_keys]
        self._key = key_of(core_key("merge"), self._inputs, self._as_of, store.read(CORRECTIONS), join_keys)

    def _inputs_of(self, derived: list[Shard], sighted: list[Shard]) -> MergeInputs:
        return MergeInputs(
            files=[DerivedFile(shard.path(ROWS), shard.saved_at, shard.from_employer) for shard in derived],
            sightings=[shard.path(SIGHTINGS) for shard in sighted],
            settings=self._settings,
        )

    def current(self) -> Tables | None:
        """The published tables, if nothing has changed since."""
        tables = published(self.store)
        return tables if tables and tables.key == self._key and tables.is_whole(self.store) else None

    def prepare(self) -> list[DamagedShard]:
        """Bundle the small shards, and return what must be made again before `run`."""
        bundler = Bundler(self.store)
        derived, sighted = bundler.bundled(self._derived, ROWS), bundler.bundled(self._sighted, SIGHTINGS)
        bundler.remove_superseded()
        self._inputs = self._inputs_of(derived, sighted)
        contents = chain(read_files(self.store, derived, ROWS), read_files(self.store, sighted, SIGHTINGS))
        return bundler.damaged or [content for content in contents if isinstance(content, DamagedShard)]

    def run(self, cores: int) -> Tables:
        from jobextract.merge.build import build_tables
        from jobextract.merge.corrections import read_corrections

        corrections = read_corrections(self.store)
        versions = sum(shard.accounts.out for shard in self._derived)
        tables = Tables(
            folder=next_folder(self.store), key=self._key, as_of=self._as_of, versions=versions, rows={}, sizes={}
        )
        try:
            joiners = [join.joiner(self.store) for join in self._joins]
            build_tables(self.store, self._inputs, corrections, joiners, tables, cores)
        except BaseException:
            self.store.remove(f"tables/{tables.folder}")  # in a bucket, this also tells if the store is the cause
            raise
        publish(self.store, tables)
        return tables
