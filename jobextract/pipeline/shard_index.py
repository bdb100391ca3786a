"""Lists the shards that a source has in the cache.

An index holds the manifests of its last whole pass through the stages. It spares a run thousands of small reads, and
it is what a source falls back on when it fails: the shards that it names stay until another pass is whole.
"""

from collections.abc import Collection

from jobextract.pipeline.shards import MANIFEST, STAGES, Shard, folder, packed, unpacked
from jobextract.workspace.store import Store

INDEXES = "index"


class ShardIndex:
    def __init__(self, store: Store, source: str) -> None:
        self.store, self.source = store, source
        self._index = f"{folder(INDEXES, source)}/shards.json.gz"
        self.last_pass = unpacked(store.read(self._index), dict[str, list[Shard]]) or {stage: [] for stage in STAGES}
        self._known = {shard.key: shard for shards in self.last_pass.values() for shard in shards}

    def finished(self, stage: str) -> dict[str, Shard]:
        """Return every whole shard in a stage's folder, by key."""
        home = folder(stage, self.source)
        names = set(self.store.names(home))
        keys = {name.partition(".")[0] for name in names if name.endswith(MANIFEST)}
        for content in self.store.read_all([f"{home}/{key}.{MANIFEST}" for key in keys - self._known.keys()]):
            if shard := unpacked(content, Shard):
                self.add(shard)
        shards = (self._known[key] for key in keys & self._known.keys())
        return {shard.key: shard for shard in shards if all(f"{shard.key}.{name}" in names for name in shard.checksums)}

    def add(self, shard: Shard) -> None:
        self._known[shard.key] = shard

    def record_pass(self, shards: dict[str, list[Shard]]) -> None:
        if shards != self.last_pass:
            self.store.write(self._index, packed(shards))
            self.last_pass = shards

    def remove_superseded(self, stage: str, current: Collection[Shard]) -> None:
        kept = {shard.key for shard in (*current, *self.last_pass.get(stage, ()))}
        home = folder(stage, self.source)
        self.store.remove_files(
            [f"{home}/{name}" for name in self.store.names(home) if name.partition(".")[0] not in kept]
        )


def remove_other_sources(store: Store, sources: Collection[str]) -> list[str]:
    """Delete the cache of sources whose raw data the user has deleted, and return their names."""
    removed = set()
    for kind in (*STAGES, INDEXES):
        for name in set(store.names(f"cache/{kind}")).difference(sources):
            store.remove(folder(kind, name))
            removed.add(name)
    return sorted(removed)
