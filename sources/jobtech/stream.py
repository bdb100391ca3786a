"""Downloads JobStream: a snapshot of every open ad, then the changes since, each saved as it is with one ad a line.

JobStream ends a transfer after about ten minutes, perhaps at the end of a line, so that the file looks whole. A
snapshot that is cut off is replaced by a year of changes, and changes come in periods short enough to arrive.
"""

import time
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from typing import TYPE_CHECKING

import msgspec
from msgspec.structs import replace

from jobextract.download.failures import DownloadError, ReplyLost, WrongShape
from jobextract.download.threads import pause
from jobextract.schema.reply import ListingSummary
from jobextract.source import Http, Json, Piece, Reply
from jobextract.util.errors import Dropped, SetAside
from jobextract.util.lenient_json import decode_json
from jobextract.util.limits import MIB, RECORD_BYTES
from jobextract.util.progress import log

if TYPE_CHECKING:
    from jobextract.workspace.raw import RawStore

TARGET = "snapshot"
SNAPSHOT_LASTS = timedelta(days=28)  # an unchanged ad must be seen again to stay live
BETWEEN_CALLS = timedelta(minutes=1)
OVERLAP = timedelta(minutes=10)
CUT_OFF_SECONDS = 9 * 60  # a transfer that took this long is not trusted to be whole
OLDEST_CHANGE = timedelta(days=365)  # an open ad is taken to have changed within this time
RECENT_WEEKS = 8  # most open ads last changed in these, so each week is fetched by itself
MAX_CUT_OFFS = 4
PIECE_BYTES = 32 * MIB


class Line(msgspec.Struct):
    id: str | int
    removed: bool | None = None


def download(http: Http, raw: "RawStore", host: str) -> None:
    now = datetime.now(UTC)
    # A time in the future is a wrong clock's, and must not hold up the downloads until then.
    earlier = [
        file.options for file in raw.files() if file.origin and datetime.fromisoformat(file.options["at"]) <= now
    ]
    if earlier and now - datetime.fromisoformat(earlier[-1]["at"]) < BETWEEN_CALLS:
        http.partial("JobStream allows one call a minute, so the last download stands.")
        return
    # When every open ad was last fetched: by a snapshot, or by the changes that stood in for one.
    renewed = max((each["at"] if each["whole"] else each.get("renewed", "") for each in earlier), default="")
    if renewed and now - datetime.fromisoformat(renewed) < SNAPSHOT_LASTS:
        since = datetime.fromisoformat(earlier[-1].get("until") or earlier[-1]["at"]) - OVERLAP
        _download_changes(http, raw, host, since, renewed)
    elif not _transfer(http, raw, f"{host}/v2/snapshot", {}, {"whole": True}):
        log.warning("JobStream cut the snapshot off. Fetching its ads as changes instead, with a call a minute.")
        pause(BETWEEN_CALLS.total_seconds())
        _download_changes(http, raw, host, now - OLDEST_CHANGE, now.isoformat())


def _download_changes(http: Http, raw: "RawStore", host: str, since: datetime, renewed: str) -> None:
    """Fetch the changes oldest first, so that the next run can go on from the last file. Halve a period that is cut."""
    now, cut_offs = datetime.now(UTC), 0
    weeks = [now - timedelta(weeks=count) for count in range(RECENT_WEEKS, 0, -1)]
    periods = list(pairwise([since, *(week for week in weeks if week > since), now]))
    while periods:
        start, end = periods.pop(0)
        # Should the service read these as Swedish time, the overlap only grows, since the last period has no end.
        bounds = {"updated-after": start} | ({"updated-before": end} if periods else {})
        query = {name: f"{moment:%Y-%m-%dT%H:%M:%S}" for name, moment in bounds.items()}
        options = {"whole": False, "until": end.isoformat(), "renewed": renewed}
        if not _transfer(http, raw, f"{host}/v2/stream", query, options):
            if (cut_offs := cut_offs + 1) > MAX_CUT_OFFS:
                raise DownloadError(f"{host} keeps cutting its transfers off. What arrived is kept: run again later.")
            periods[:0] = pairwise([start, start + (end - start) / 2, end])
        if periods:
            pause(BETWEEN_CALLS.total_seconds())


def _transfer(http: Http, raw: "RawStore", url: str, query: Json, options: Json) -> bool:
    """Save one file. Return False, and keep nothing, if it was cut off."""
    began, options = time.monotonic(), options | {"at": datetime.now(UTC).isoformat()}
    accept = {"Accept": "application/jsonl"}
    try:
        file = http.save_file(url, ".jsonl", options, params=query, headers=accept, retry_lost=False)
    except ReplyLost:
        return False
    begins_well, ends_well = _ends(raw.piece(file)) if options["whole"] or file.size else (True, True)
    if begins_well and ends_well and time.monotonic() - began < CUT_OFF_SECONDS:
        return True
    raw.discard(file.name)
    if not begins_well:
        raise WrongShape(f"{url} answered with the wrong shape. Earlier data stands. Try again later.")
    return False


def holds(piece: Piece) -> bool:
    return "whole" in piece.options


def split(whole: Piece) -> list[Piece]:
    return [replace(whole, start=at, end=at + PIECE_BYTES) for at in range(0, whole.size, PIECE_BYTES)] or [whole]


def read(piece: Piece) -> Iterator[Reply | Dropped]:
    """Read the file as one page of a listing, and a withdrawn ad as if it had answered 410."""
    at, page = datetime.fromisoformat(piece.options["at"]), piece.raw_file or piece.origin
    blank = Reply(url=piece.origin, body=b"", content_type="application/json", fetched_at=at, target=TARGET)
    for text in _lines(piece):
        if (line := _line(text)) is None:
            yield SetAside("unreadable_line", text[:200].decode(errors="replace"))
        elif line.removed:
            yield replace(blank, url=f"{piece.origin}#{line.id}", body=text, status=410, context={"source_id": line.id})
        else:
            yield replace(blank, body=text, role="listing", digest=page)
    if piece.start == 0:
        summary = ListingSummary(piece.options["whole"] and all(_ends(piece)), [page])
        yield replace(blank, body=msgspec.json.encode(summary), role="summary")


def _lines(piece: Piece) -> Iterator[bytes]:
    """Yield the lines that begin within the piece."""
    with piece.open() as file:
        if piece.start:
            file.seek(piece.start - 1)
            file.readline(RECORD_BYTES)
        while file.tell() < (piece.end or piece.size) and (text := file.readline(RECORD_BYTES)):
            if text.strip():
                yield text


def _ends(piece: Piece) -> tuple[bool, bool]:
    """Return whether the file's first line is a whole ad, and whether its last is."""
    with piece.open() as file:
        first = file.readline(RECORD_BYTES)
        file.seek(max(0, piece.size - MIB))
        last = file.read().rstrip().rpartition(b"\n")[2]
    return bool(_line(first)), bool(_line(last))


def _line(text: bytes) -> Line | None:
    try:
        return msgspec.convert(decode_json(text), Line)
    except (ValueError, RecursionError):
        return None
