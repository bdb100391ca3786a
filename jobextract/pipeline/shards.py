"""A shard's files: `cache/<stage>/<source>/<key>.*`, immutable, and whole once the manifest is written."""

from collections.abc import Collection

import msgspec
from zlib_ng.zlib_ng import crc32

from jobextract.accounts import Accounts, Ledger, SetAsideRecord
from jobextract.errors import JobextractError
from jobextract.progress import log
from jobextract.workspace.store import Store

MANIFEST = "manifest.json"
SET_ASIDE = "set-aside.jsonl"


class Shard(msgspec.Struct, kw_only=True):
    """The manifest."""

    stage: str
    source: str
    key: str
    raw_file: str
    origin: str  # what to call the raw file
    parts: list[str] = []  # the files that the next stage reads, a shard each
    checksums: dict[str, int] = {}  # of every file
    accounts: Accounts = msgspec.field(default_factory=Accounts)
    problems: list[str] = []
    notes: list[str] = []

    def path(self, name: str) -> str:
        return f"{folder(self.stage, self.source)}/{self.key}.{name}"


class DamagedShard(Exception):
    """A cached file is not what was written. Its manifest is gone by now, so the next pass makes it again."""

    def note_in(self, damaged: set[str]) -> None:
        """Tell the user, and give up on a file that is damaged a second time."""
        if str(self) in damaged:
            raise JobextractError(f"{self} is damaged again, just after it was written. Check the disk.") from None
        damaged.add(str(self))
        log.info("%s was damaged; making it again.", self)


def folder(stage: str, source: str) -> str:
    return f"cache/{stage}/{source}"


def write_file(store: Store, shard: Shard, name: str, content: bytes) -> None:
    with store.open(shard.path(name), "wb") as file:
        file.write(content)
    shard.checksums[name] = crc32(content)


def read_file(store: Store, shard: Shard, name: str) -> bytes:
    content = store.read(shard.path(name))
    if content is None or crc32(content) != shard.checksums[name]:
        store.remove(shard.path(MANIFEST))
        raise DamagedShard(store.url(shard.path(name)))
    return content


def finish(store: Store, shard: Shard, ledger: Ledger) -> Shard:
    if ledger.set_aside:
        write_file(store, shard, SET_ASIDE, msgspec.json.Encoder().encode_lines(ledger.set_aside))
    shard.accounts, shard.problems, shard.notes = ledger.accounts, ledger.problems, ledger.notes
    with store.open(shard.path(MANIFEST), "wb") as file:  # half a manifest reads as none
        file.write(msgspec.json.encode(shard))
    return shard


def finished(store: Store, stage: str, source: str) -> dict[str, Shard]:
    """Every whole shard in a stage's folder, by key."""
    names = set(store.names(folder(stage, source)))
    shards = (store.read_json(f"{folder(stage, source)}/{name}", Shard) for name in names if name.endswith(MANIFEST))
    return {
        shard.key: shard
        for shard in shards
        if shard and all(f"{shard.key}.{name}" in names for name in shard.checksums)
    }


def remove_superseded(store: Store, stage: str, source: str, current: Collection[str]) -> None:
    for name in store.names(folder(stage, source)):
        if name.partition(".")[0] not in current:
            store.remove(f"{folder(stage, source)}/{name}")


def set_aside_records(store: Store, shard: Shard) -> list[SetAsideRecord]:
    if SET_ASIDE not in shard.checksums:
        return []
    return msgspec.json.Decoder(SetAsideRecord).decode_lines(read_file(store, shard, SET_ASIDE))
