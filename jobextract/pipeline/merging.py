"""Bringing the tables up to date."""

from collections.abc import Mapping

from jobextract.merge.inputs import DerivedFile, MergeInputs, MergeSettings
from jobextract.merge.joins import join_keys
from jobextract.pipeline.keys import core_key, key_of
from jobextract.pipeline.runner import StageState
from jobextract.pipeline.shards import Shard, read_file
from jobextract.pipeline.stages import ROWS, SIGHTINGS
from jobextract.source.registry import source_class
from jobextract.workspace.config import Config
from jobextract.workspace.raw import RawStore
from jobextract.workspace.store import Store
from jobextract.workspace.tables import Tables, next_folder, publish, published

States = Mapping[str, Mapping[str, StageState]]  # by source, then stage

CORRECTIONS = "corrections.toml"


class Merge:
    """The merge that the sources' current shards call for."""

    def __init__(self, store: Store, config: Config, states: States, broken: frozenset[str] = frozenset()) -> None:
        """`broken` sources cannot be loaded; they take part with the shards that they last made."""
        self.store = store
        saved_at = {file.name: file.saved_at for name in states for file in RawStore(store, name).files()}
        derived = [shard for stages in states.values() for shard in stages["derive"].shards]
        self._derived = sorted((shard for shard in derived if shard.raw_file in saved_at), key=lambda s: s.raw_file)
        extracted = (shard for stages in states.values() for shard in stages["extract"].shards)
        self._sighted = [shard for shard in extracted if SIGHTINGS in shard.checksums]
        employers = {name for name in states.keys() - broken if source_class(name).kind == "employer"}
        self._inputs = MergeInputs(
            files=[DerivedFile(s.path(ROWS), saved_at[s.raw_file], s.source in employers) for s in self._derived],
            sightings=[shard.path(SIGHTINGS) for shard in self._sighted],
            settings=config.section("merge", MergeSettings),
        )
        self._as_of = max(saved_at.values(), default=None)
        self._key = key_of(core_key("merge"), self._inputs, self._as_of, store.read(CORRECTIONS), join_keys(store))

    def current(self) -> Tables | None:
        """The published tables, if nothing has changed since."""
        tables = published(self.store)
        return tables if tables and tables.key == self._key and tables.is_whole(self.store) else None

    def run(self) -> Tables:
        from jobextract.merge.build import build_tables
        from jobextract.merge.corrections import read_corrections

        corrections = read_corrections(self.store)
        self._check(self._derived, ROWS)
        self._check(self._sighted, SIGHTINGS)
        versions = sum(shard.accounts.out for shard in self._derived)
        tables = Tables(
            folder=next_folder(self.store), key=self._key, as_of=self._as_of, versions=versions, rows={}, sizes={}
        )
        try:
            build_tables(self.store, self._inputs, corrections, tables)
        except BaseException:
            self.store.remove(f"tables/{tables.folder}")
            raise
        publish(self.store, tables)
        return tables

    def _check(self, shards: list[Shard], name: str) -> None:
        for shard in shards:
            read_file(self.store, shard, name)
