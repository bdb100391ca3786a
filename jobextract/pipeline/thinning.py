"""Takes the unchanged ads out of extracted shards, so that the cache and the later stages grow only with change.

Extraction sees one piece at a time, side by side. Thinning then goes through a source's shards in order. A thinned
shard has a key of its own, which covers every shard before it: if one of those goes, it is made again.
"""

from collections.abc import Iterable, Sequence

import msgspec
from msgspec.structs import replace

from jobextract.extract.repeats import Latest, Mark
from jobextract.pipeline.cache_keys import key_of
from jobextract.pipeline.shards import Shard, read_file, write_file, write_manifest
from jobextract.pipeline.stages import MARKS, read_extracted, write_ads
from jobextract.util.accounts import add_counts
from jobextract.workspace.store import Store


def thinned_keys(shards: Iterable[Shard]) -> dict[str, str]:
    """Return, by each extracted shard's key, the key that it has once thinned."""
    keys, chain = {}, ""
    for shard in shards:
        key = shard.thinned_from or shard.key
        keys[key] = chain = key_of(chain, key)
    return keys


def needs_thinning(shard: Shard) -> bool:
    return MARKS in shard.checksums and not shard.thinned_from


def thin(store: Store, shards: Sequence[Shard], keys: dict[str, str]) -> list[Shard]:
    """Return a source's extracted shards, with a thinned one in the place of each that needs it."""
    if not any(map(needs_thinning, shards)):
        return list(shards)
    latest, thinned = Latest(), []
    for shard in shards:
        if MARKS in shard.checksums:
            marks = msgspec.msgpack.decode(read_file(store, shard, MARKS), type=list[Mark])
            news = [mark for mark in marks if not latest.is_repeat(mark)]
            if needs_thinning(shard):
                shard = _without_repeats(store, shard, keys[shard.key], marks, news)
        thinned.append(shard)
    return thinned


def _without_repeats(store: Store, full: Shard, key: str, marks: list[Mark], news: list[Mark]) -> Shard:
    repeats = {mark.number for mark in marks} - {mark.number for mark in news} - {-1}
    accounts = replace(full.accounts, out=full.accounts.out - len(repeats), skipped=dict(full.accounts.skipped))
    shard = replace(full, key=key, thinned_from=full.key, accounts=accounts, checksums={})
    if repeats:
        add_counts(accounts.skipped, {"unchanged": len(repeats)})
        ads = (ad for part in full.parts for ad in read_extracted(store, full, part))
        write_ads(store, shard, (ad for number, ad in enumerate(ads) if number not in repeats))
    write_file(store, shard, MARKS, msgspec.msgpack.encode(news))
    for name in full.checksums.keys() - {MARKS, *(full.parts if repeats else ())}:
        write_file(store, shard, name, read_file(store, full, name))
    write_manifest(store, shard)
    return shard
