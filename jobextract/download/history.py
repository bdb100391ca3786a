"""What a source has downloaded before. It is cache: one file, brought up to date from the raw files that it lacks.

An ad costs 16 bytes and is found by bisection, so years of nights load in milliseconds.
"""

import threading
from base64 import b32encode
from bisect import bisect_left
from datetime import datetime
from hashlib import blake2b, sha1

import msgspec

from jobextract.download.secrets import MARK
from jobextract.download.writer import SUFFIX, Place
from jobextract.formats.warc.records import Record, records
from jobextract.formats.warc.replies import http_message, note_of, to_reply
from jobextract.formats.warc.stream import whole_members
from jobextract.schema import Reply
from jobextract.schema.reply import ListingSummary
from jobextract.workspace.raw import MANIFEST, RawStore

HASH = 8
ENTRY = 2 * HASH  # of the key, then of the version
SPARE_PAGES = 200  # of a target, kept beyond its last listing: searches and cursors would pile up for ever
VALIDATORS = {"etag": "If-None-Match", "last-modified": "If-Modified-Since"}
GONE = "gone"  # the version of an ad that answered 404 or 410


class Page(msgspec.Struct, array_like=True):
    """The saved reply to one request for a listing's page."""

    digest: str
    place: Place
    conditions: dict[str, str]  # the headers that make the request conditional


class _Snapshot(msgspec.Struct, forbid_unknown_fields=True):
    covered: set[str] = set()  # raw files
    ads: bytes = b""  # sorted entries
    pages: dict[str, dict[str, Page]] = {}  # by target and request
    finished: dict[str, datetime] = {}  # by target
    files: dict[str, tuple[str, dict[str, str]]] = {}  # by request: a file saved as it is, and its conditions


def conditions(headers: dict[str, str], body: bytes = b"") -> dict[str, str]:
    """None if a secret was blanked, as the saved body could not stand in for the real one."""
    return {} if MARK.encode() in body else {ask: headers[name] for name, ask in VALIDATORS.items() if name in headers}


class History:
    def __init__(self, raw: RawStore) -> None:
        """Reads only; `save` writes."""
        self.raw = raw
        self._path = f"cache/downloads/{raw.source}/history.msgpack"
        self._new_ads: dict[bytes, bytes] = {}
        self._lock = threading.Lock()
        names = set(raw.store.names(raw.path("")))
        sealed = {name for name in names if name + MANIFEST in names}
        self._known = self._load(sealed)
        self.files = self._known.files
        self.finished = self._known.finished
        for name in sorted(sealed - self._known.covered):
            if name.endswith(SUFFIX) and not ((file := raw.find(name)) and file.origin):
                self._learn_file(name)
            self.cover(name)

    def has(self, key: str, version: str = "") -> bool:
        """Whether this is the version that was last saved."""
        key_hash, ads = _hash(key), self._known.ads
        if key_hash in self._new_ads:
            return self._new_ads[key_hash] == _hash(version)
        return ads.startswith(key_hash + _hash(version), _offset(ads, key_hash))

    def add(self, key: str, version: str = "") -> None:
        with self._lock:
            self._new_ads[_hash(key)] = _hash(version)

    def pages(self, target: str) -> dict[str, Page]:
        with self._lock:
            return dict(self._known.pages.get(target, {}))

    def add_page(self, target: str, key: str, page: Page) -> None:
        with self._lock:
            self._known.pages.setdefault(target, {})[key] = page

    def add_summary(self, summary: Reply) -> None:
        target, named = summary.target or "", set(msgspec.json.decode(summary.body, type=ListingSummary).pages)
        with self._lock:
            pages = self._known.pages.get(target, {})
            if summary.fetched_at and not (summary.context or {}).get("failed"):
                self.finished[target] = summary.fetched_at
                if len(pages) > len(named) + SPARE_PAGES:
                    self._known.pages[target] = {key: page for key, page in pages.items() if page.digest in named}

    def read(self, page: Page) -> Reply | None:
        """None if the record cannot be had."""
        try:
            with self.raw.store.open(self.raw.path(page.place.file)) as file:
                file.seek(page.place.offset)
                found = next(records(content for _, content in whole_members(file.read(page.place.length))), None)
        except FileNotFoundError:
            return None
        reply = to_reply(found) if isinstance(found, Record) else None
        return reply if isinstance(reply, Reply) and reply.digest == page.digest else None

    def cover(self, name: str) -> None:
        """All in this sealed raw file has been added."""
        with self._lock:
            self._known.covered.add(name)

    def save(self) -> None:
        with self._lock:
            old, parts, at = self._known.ads, [], 0
            for key_hash, version_hash in sorted(self._new_ads.items()):
                offset = _offset(old, key_hash)
                parts += [old[at:offset], key_hash, version_hash]
                at = offset + ENTRY if old.startswith(key_hash, offset) else offset
            self._known.ads = b"".join([*parts, old[at:]])
            self._new_ads = {}
            self.raw.store.write(self._path, msgspec.msgpack.encode(self._known))

    def _load(self, sealed: set[str]) -> _Snapshot:
        try:
            known = msgspec.msgpack.decode(self.raw.store.read(self._path) or b"", type=_Snapshot)
        except (msgspec.DecodeError, UnicodeDecodeError):
            return _Snapshot()
        return known if known.covered <= sealed else _Snapshot()  # else the user has deleted raw files

    def _learn_file(self, name: str) -> None:
        start = 0
        for end, content in whole_members(self.raw.store.read(self.raw.path(name)) or b""):
            if isinstance(record := next(records([content]), None), Record):
                self._learn(record, Place(name, start, end - start))
            start = end

    def _learn(self, record: Record, place: Place) -> None:
        note = note_of(record)
        if note.role == "summary" and isinstance(summary := to_reply(record), Reply):
            self.add_summary(summary)
        elif note.role != "ad" and note.key and note.digest:
            _, headers, body = http_message(record.block)
            text = {name.decode("latin-1"): value.decode("latin-1") for name, value in headers.items()}
            self.add_page(note.target or "", note.key, Page(note.digest, place, conditions(text, body)))
        elif note.key:
            self.add(note.key, note.version or "")
        elif note.target is None:  # a crawler's own record
            self.add(payload_digest(record))


def payload_digest(record: Record) -> str:
    """As a crawl's index gives it: SHA-1 in base 32. An ARC record does not state it."""
    if stated := record.headers.get(b"warc-payload-digest"):
        return stated.rpartition(b":")[2].decode("latin-1")
    return b32encode(sha1(http_message(record.block)[2], usedforsecurity=False).digest()).decode()


def _hash(text: str) -> bytes:
    return blake2b(text.encode(errors="replace"), digest_size=HASH).digest()


def _offset(entries: bytes, key_hash: bytes) -> int:
    """Where the key's entry is, or belongs."""
    return ENTRY * bisect_left(range(0, len(entries), ENTRY), key_hash, key=lambda at: entries[at : at + HASH])
