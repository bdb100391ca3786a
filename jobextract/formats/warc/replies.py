"""Converts a WARC record to a `Reply`."""

import re
from contextlib import suppress
from datetime import UTC, datetime

import msgspec

from jobextract.formats.warc.encodings import decoded
from jobextract.formats.warc.records import BLANK_LINE, Record, header_lines
from jobextract.schema import Json, Reply
from jobextract.schema.reply import Role
from jobextract.util.errors import BadInput, Dropped, Skip
from jobextract.util.limits import MIB, RECORD_BYTES

NOTE_HEADER = "Jobextract-Note"

# Common Crawl cuts pages at these sizes, and before late 2019 did not always say so.
CRAWL_CAPS = (MIB, 5 * MIB)

_NOTE = NOTE_HEADER.lower().encode()
_STATUS = re.compile(rb"HTTP/[\d.]+ +(\d{3})")
_TEXTUAL = re.compile(r"html|json|xml|text|^$", re.IGNORECASE)


class Note(msgspec.Struct, kw_only=True, omit_defaults=True):
    """What we know of a record of our own beyond WARC's fields. Raw data is durable: only ever add to this."""

    target: str | None = None
    role: Role = "ad"
    digest: str | None = None
    context: Json | None = None
    path: str | None = None  # of a user's saved page
    undated: bool = False  # the record's date is only that of the import
    key: str | None = None  # names what was asked for, so that it need not be fetched again
    version: str | None = None
    erased: bool = False  # an ad was erased from the reply


_NO_NOTE = Note()
_read_note = msgspec.json.Decoder(Note).decode


def note_of(record: Record) -> Note:
    if written := record.headers.get(_NOTE):
        with suppress(msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            return _read_note(written)
    return _NO_NOTE


def http_message(block: memoryview) -> tuple[int, dict[bytes, bytes], bytes]:
    """Return the final status, its headers and the body as stored. A block without a status line is all body."""
    status, headers, at = 200, {}, 0
    while line := _STATUS.match(block, at):
        blank = BLANK_LINE.search(block, at)
        head_end, body_start = blank.span() if blank else (len(block), len(block))
        status, headers, at = int(line[1]), header_lines(bytes(block[at:head_end])), body_start
        if status >= 200:
            break
    return status, headers, bytes(block[at:])


def to_reply(record: Record) -> Reply | Dropped | None:
    """Convert a record to a reply, or to None if it is a request, metadata or the file's own description."""
    kind = record.headers.get(b"warc-type", b"").lower()
    if kind == b"revisit":
        return Skip("revisit")
    if kind not in (b"response", b"resource"):
        return None
    note = note_of(record)
    url = note.path or record.headers.get(b"warc-target-uri", b"").strip(b"<>").decode(errors="replace")
    status, headers, stored = http_message(record.block) if kind == b"response" else (200, {}, bytes(record.block))
    content_type = (headers if len(stored) < len(record.block) else record.headers).get(b"content-type", b"")
    body, whole = decoded(stored, headers)
    if record.oversized or len(body) > RECORD_BYTES:
        return _too_large(url, content_type.decode("latin-1"))
    return Reply(
        url=url,
        body=body,
        status=status,
        content_type=content_type.decode("latin-1"),
        fetched_at=None if note.undated else record_time(record),
        target=note.target,
        role=note.role,
        digest=note.digest,
        truncated=b"warc-truncated" in record.headers or not whole or _is_short(stored, body, headers),
        context=note.context,
    )


def _too_large(url: str, content_type: str) -> Dropped:
    if not _TEXTUAL.search(content_type):
        return Skip("not_a_page")
    limit = RECORD_BYTES // MIB
    return BadInput("too_large", f"the record of {url[:200]!r} is over the limit of {limit} MiB. Leave it out.")


def _is_short(stored: bytes, body: bytes, headers: dict[bytes, bytes]) -> bool:
    promised = headers.get(b"content-length", b"")[:19]
    return len(body) in CRAWL_CAPS or (promised.isdigit() and max(len(stored), len(body)) < int(promised))


def record_time(record: Record) -> datetime | None:
    try:
        time = datetime.fromisoformat(record.headers.get(b"warc-date", b"").decode())
        return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        return None
