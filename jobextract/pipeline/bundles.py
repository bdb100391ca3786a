"""Joins small shards for the merge, which pays more for opening a night's file than for its rows.

A bundle holds neighbours in the order of import, so the rows keep their order and new nights leave old bundles alone.
"""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from jobextract.pipeline.cache_keys import core_key, key_of
from jobextract.pipeline.shard_index import ShardIndex
from jobextract.pipeline.shards import DamagedShard, Shard, finish, read_files, write_file
from jobextract.pipeline.stages import ROWS
from jobextract.util.accounts import Accounts, Ledger
from jobextract.workspace.store import Store

STAGE, SOURCE = "bundles", "_all"
SMALL_RECORDS = 500
FULL_SHARDS = 50
FULL_RECORDS = 5000


class Bundler:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.damaged: list[DamagedShard] = []
        self._index = ShardIndex(store, SOURCE)
        self._have = self._index.finished(STAGE)
        self._used: list[Shard] = []

    def bundled(self, shards: Sequence[Shard], name: str) -> list[Shard]:
        """Return fewer shards whose files of this name hold the same rows."""
        if len(shards) < FULL_SHARDS:
            return list(shards)
        return [self._bundle(group, name) if len(group) > 1 else group[0] for group in _groups(shards, name)]

    def remove_superseded(self) -> None:
        self._index.remove_superseded(STAGE, self._used)

    def _bundle(self, group: list[Shard], name: str) -> Shard:
        key = key_of(core_key("merge"), name, [shard.key for shard in group])
        bundle = self._have.get(key) or self._make(key, group, name)
        self._used.append(bundle)
        return bundle

    def _make(self, key: str, group: list[Shard], name: str) -> Shard:
        import pyarrow as pa

        from jobextract.schema.arrow import from_parquet, to_parquet

        bundle = replace(group[0], stage=STAGE, source=SOURCE, key=key, from_employer=False, parts=[], checksums={})
        tables = []
        for shard, content in zip(group, read_files(self.store, group, name), strict=True):
            if isinstance(content, DamagedShard):
                self.damaged.append(content)
                continue
            table = from_parquet(content)
            if shard.from_employer:  # the merge takes a row of an employer's source as one from its own site
                at = table.schema.get_field_index("own_site")
                table = table.set_column(at, table.field(at), pa.repeat(True, len(table)))
            tables.append(table)
        if len(tables) < len(group):
            return bundle
        write_file(self.store, bundle, name, to_parquet(pa.concat_tables(tables, promote_options="permissive")))
        return finish(self.store, bundle, Ledger(accounts=Accounts()))


def _groups(shards: Sequence[Shard], name: str) -> Iterator[list[Shard]]:
    """Group neighbouring small shards. The latest stay single until they fill a bundle."""
    group: list[Shard] = []
    records = 0
    for shard in shards:
        # A row without a fetch time is ordered by its own raw file's time of import.
        if shard.accounts.records > SMALL_RECORDS or (name == ROWS and shard.undated):
            yield from filter(None, (group, [shard]))
            group, records = [], 0
            continue
        group.append(shard)
        records += shard.accounts.records
        if len(group) == FULL_SHARDS or records >= FULL_RECORDS:
            yield group
            group, records = [], 0
    yield from ([shard] for shard in group)
