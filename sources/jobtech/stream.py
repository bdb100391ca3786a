"""JobStream: a snapshot of every open ad, then the changes since, each saved as it is with one ad a line."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING

import msgspec
from msgspec.structs import replace

from jobextract.download.failures import WrongShape
from jobextract.source import Http, Piece, Reply
from jobextract.util.errors import Dropped, SetAside
from jobextract.util.limits import MIB, RECORD_BYTES
from jobextract.workspace.store import decoded

if TYPE_CHECKING:
    from jobextract.workspace.raw import RawStore

TARGET = "snapshot"
SNAPSHOT_LASTS = timedelta(days=28)  # an unchanged ad must be seen again to stay live
BETWEEN_CALLS = timedelta(minutes=1)
OVERLAP = timedelta(minutes=10)
PIECE_BYTES = 32 * MIB


class Line(msgspec.Struct):
    id: str | int
    removed: bool | None = None


def download(http: Http, raw: "RawStore", host: str) -> None:
    now = datetime.now(UTC)
    earlier = [
        (datetime.fromisoformat(file.options["at"]), file.options["whole"]) for file in raw.files() if file.origin
    ]
    if earlier and now - max(earlier)[0] < BETWEEN_CALLS:
        http.partial("JobStream allows one call a minute, so the last download stands.")
        return
    whole = not any(was_whole and now - at < SNAPSHOT_LASTS for at, was_whole in earlier)
    # Should the service read this as Swedish time, the overlap only grows.
    query = {} if whole else {"updated-after": f"{max(earlier)[0] - OVERLAP:%Y-%m-%dT%H:%M:%S}"}
    url = f"{host}/v2/{'snapshot' if whole else 'stream'}"
    options = {"at": now.isoformat(), "whole": whole}
    file = http.save_file(url, ".jsonl", options, params=query, headers={"Accept": "application/jsonl"})
    if (whole or file.size) and not _is_sound(raw.piece(file)):
        raw.discard(file.name)
        raise WrongShape(f"{url} answered with the wrong shape, or broke off. Earlier data stands. Try again later.")


def holds(piece: Piece) -> bool:
    return "whole" in piece.options


def split(whole: Piece) -> list[Piece]:
    return [replace(whole, start=at, end=at + PIECE_BYTES) for at in range(0, whole.size, PIECE_BYTES)] or [whole]


def read(piece: Piece) -> Iterator[Reply | Dropped]:
    """The file reads as one page of a listing, and a withdrawn ad as if it had answered 410."""
    from jobextract.schema.reply import ListingSummary

    at, page = datetime.fromisoformat(piece.options["at"]), piece.raw_file or piece.origin
    blank = Reply(url=piece.origin, body=b"", content_type="application/json", fetched_at=at, target=TARGET)
    for text in _lines(piece):
        if (line := decoded(text, Line)) is None:
            yield SetAside("unreadable_line", text[:200].decode(errors="replace"))
        elif line.removed:
            yield replace(blank, url=f"{piece.origin}#{line.id}", body=text, status=410, context={"source_id": line.id})
        else:
            yield replace(blank, body=text, role="listing", digest=page)
    if piece.start == 0:
        summary = ListingSummary(piece.options["whole"] and _is_sound(piece), [page])
        yield replace(blank, body=msgspec.json.encode(summary), role="summary")


def _lines(piece: Piece) -> Iterator[bytes]:
    """Those that begin within the piece."""
    with piece.open() as file:
        if piece.start:
            file.seek(piece.start - 1)
            file.readline(RECORD_BYTES)
        while file.tell() < (piece.end or piece.size) and (text := file.readline(RECORD_BYTES)):
            if text.strip():
                yield text


def _is_sound(piece: Piece) -> bool:
    """Whether the file begins and ends with a whole ad."""
    with piece.open() as file:
        first = file.readline(RECORD_BYTES)
        file.seek(max(0, piece.size - MIB))
        last = file.read().rstrip().rpartition(b"\n")[2]
    return bool(decoded(first, Line) and decoded(last, Line))
