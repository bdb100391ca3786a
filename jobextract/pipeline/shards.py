"""Reads and writes shards: `cache/<stage>/<source>/<key>.*`, immutable, and whole once the manifest is written."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from typing import TypeVar

import msgspec
from zlib_ng import zlib_ng
from zlib_ng.zlib_ng import crc32

from jobextract.util.accounts import Accounts, Ledger, SetAsideRecord
from jobextract.util.errors import JobextractError, MachineError
from jobextract.util.progress import log
from jobextract.workspace.store import Store, decoded

T = TypeVar("T")

STAGES = ("extract", "normalise", "derive")
GZIP = 31  # as zlib names the container
FILES_AT_ONCE = 20
MANIFEST = "manifest.json.gz"
SET_ASIDE = "set-aside.jsonl"


class Shard(msgspec.Struct, kw_only=True):
    """The manifest."""

    stage: str
    source: str
    key: str
    code: str  # the part of the key that is not its input's
    raw_file: str
    saved_at: datetime  # of the raw file
    origin: str  # what to call the raw file
    series: str | None = None  # the source, if its downloader wrote the raw file; see clock.py
    thinned_from: str | None = None  # the key of the extracted shard that also had the unchanged ads
    from_employer: bool = False  # kept here, for the day that the source cannot be loaded
    parts: list[str] = []  # the files that the next stage reads, a shard each
    checksums: dict[str, int] = {}  # of every file
    accounts: Accounts = msgspec.field(default_factory=Accounts)
    undated: bool = False  # some derived row has no fetch time
    problems: list[str] = []
    notes: list[str] = []

    def path(self, name: str) -> str:
        return f"{folder(self.stage, self.source)}/{self.key}.{name}"


class DamagedShard(JobextractError):
    """A cached file is not what was written."""

    def __init__(self, shard: Shard, url: str) -> None:
        super().__init__(shard, url)
        self.shard, self.url = shard, url

    def __str__(self) -> str:
        return f"{self.url} is damaged. Delete it, and `jobextract merge` makes it again."


def discard_damaged(store: Store, errors: Iterable[DamagedShard], seen: set[str]) -> None:
    """Delete damaged shards so that the next pass makes them again. Raise if one is damaged a second time."""
    for error in errors:
        if error.url in seen:
            raise MachineError(f"{error.url} is damaged again, just after it was written. Check the disk.")
        seen.add(error.url)
        log.info("%s was damaged; making it again.", error.url)
        store.remove(error.shard.path(MANIFEST))


def folder(stage: str, source: str) -> str:
    return f"cache/{stage}/{source}"


def write_file(store: Store, shard: Shard, name: str, content: bytes) -> None:
    _put(store, shard.path(name), content)
    shard.checksums[name] = crc32(content)


def read_file(store: Store, shard: Shard, name: str) -> bytes:
    [content] = read_files(store, [shard], name)
    if isinstance(content, DamagedShard):
        raise content
    return content


def read_files(store: Store, shards: Sequence[Shard], name: str) -> Iterator[bytes | DamagedShard]:
    for start in range(0, len(shards), FILES_AT_ONCE):
        batch = shards[start : start + FILES_AT_ONCE]
        for shard, content in zip(batch, store.read_all([shard.path(name) for shard in batch]), strict=True):
            if content is None or crc32(content) != shard.checksums[name]:
                yield DamagedShard(shard, store.url(shard.path(name)))
            else:
                yield content


def finish(store: Store, shard: Shard, ledger: Ledger) -> Shard:
    if ledger.set_aside:
        write_file(store, shard, SET_ASIDE, msgspec.json.Encoder().encode_lines(ledger.set_aside))
    shard.accounts, shard.problems, shard.notes = ledger.accounts, ledger.problems, ledger.notes
    write_manifest(store, shard)
    return shard


def write_manifest(store: Store, shard: Shard) -> None:
    _put(store, shard.path(MANIFEST), packed(shard))


def _put(store: Store, path: str, content: bytes) -> None:
    """Write a file without waiting for the disk, since half a file fails its checksum."""
    with store.open(path, "wb") as file:
        file.write(content)


def packed(value: object) -> bytes:
    """Encode a value as JSON and gzip it, which adds a checksum."""
    return zlib_ng.compress(msgspec.json.encode(value), 1, GZIP)


def unpacked(content: bytes | None, kind: type[T]) -> T | None:
    try:
        return decoded(zlib_ng.decompress(content or b"", GZIP), kind)
    except zlib_ng.error:  # type: ignore[misc]
        return None


def set_aside_records(store: Store, shard: Shard) -> list[SetAsideRecord]:
    if SET_ASIDE not in shard.checksums:
        return []
    return msgspec.json.Decoder(SetAsideRecord).decode_lines(read_file(store, shard, SET_ASIDE))
