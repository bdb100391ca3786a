"""Bringing the tables up to date."""

from collections.abc import Iterator, Mapping

from jobextract.merge.inputs import DerivedFile, MergeInputs, MergeSettings
from jobextract.merge.joins import join_keys
from jobextract.pipeline.keys import core_key, key_of
from jobextract.pipeline.runner import StageState
from jobextract.pipeline.shards import DamagedShard, verified
from jobextract.pipeline.stages import ROWS, SIGHTINGS
from jobextract.source.registry import source_class
from jobextract.workspace.config import Config
from jobextract.workspace.store import Store
from jobextract.workspace.tables import Tables, next_folder, publish, published

States = Mapping[str, Mapping[str, StageState]]  # by source, then stage

CORRECTIONS = "corrections.toml"
FILES_AT_ONCE = 32


class Merge:
    """The merge that the sources' current shards call for."""

    def __init__(self, store: Store, config: Config, states: States, broken: frozenset[str] = frozenset()) -> None:
        """`broken` sources cannot be loaded; they take part with the shards that they last made."""
        self.store = store
        derived = (shard for stages in states.values() for shard in stages["derive"].shards)
        self._derived = sorted(derived, key=lambda shard: shard.raw_file)
        extracted = [shard for stages in states.values() for shard in stages["extract"].shards]
        self._sighted = [shard for shard in extracted if SIGHTINGS in shard.checksums]
        employers = {name for name in states.keys() - broken if source_class(name).kind == "employer"}
        self._inputs = MergeInputs(
            files=[DerivedFile(s.path(ROWS), s.saved_at, s.source in employers) for s in self._derived],
            sightings=[shard.path(SIGHTINGS) for shard in self._sighted],
            settings=config.section("merge", MergeSettings),
        )
        self._as_of = max((shard.saved_at for shard in (*extracted, *self._derived)), default=None)
        self._key = key_of(core_key("merge"), self._inputs, self._as_of, store.read(CORRECTIONS), join_keys(store))

    def current(self) -> Tables | None:
        """The published tables, if nothing has changed since."""
        tables = published(self.store)
        return tables if tables and tables.key == self._key and tables.is_whole(self.store) else None

    def damaged(self) -> Iterator[DamagedShard]:
        files = [(shard, ROWS) for shard in self._derived] + [(shard, SIGHTINGS) for shard in self._sighted]
        for start in range(0, len(files), FILES_AT_ONCE):
            batch = files[start : start + FILES_AT_ONCE]
            for (shard, name), content in zip(batch, self.store.read_all([s.path(n) for s, n in batch]), strict=True):
                try:
                    verified(self.store, shard, name, content)
                except DamagedShard as error:
                    yield error

    def run(self) -> Tables:
        from jobextract.merge.build import build_tables
        from jobextract.merge.corrections import read_corrections

        corrections = read_corrections(self.store)
        versions = sum(shard.accounts.out for shard in self._derived)
        tables = Tables(
            folder=next_folder(self.store), key=self._key, as_of=self._as_of, versions=versions, rows={}, sizes={}
        )
        try:
            build_tables(self.store, self._inputs, corrections, tables)
        except BaseException as error:
            self.store.remove(f"tables/{tables.folder}")  # in a bucket, this also tells if the store is the cause
            if isinstance(error, Exception) and isinstance(error.__cause__ or error.__context__, KeyboardInterrupt):
                raise KeyboardInterrupt from None  # DuckDB wraps it
            raise
        publish(self.store, tables)
        return tables
