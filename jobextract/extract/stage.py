"""Running a source's extractor over a piece of raw data."""

from collections.abc import Iterator

from jobextract.extract.sightings import Sighting, sightings
from jobextract.schema import Extracted, Json, Piece, Reply
from jobextract.schema.contracts import Extractor
from jobextract.util.accounts import Ledger
from jobextract.util.batches import read_ahead
from jobextract.util.errors import BadInput, Dropped, JobextractError, Skip


def raw_records(source: Extractor, piece: Piece) -> Iterator[tuple[int, Reply | Exception]]:
    """Number a piece's records. Counting from its first byte keeps the numbers in order across a file's pieces."""
    position = piece.start
    try:
        for record in source.read(piece):
            yield position, record
            position += 1
    except (Dropped, JobextractError, MemoryError) as error:
        yield position, error
    except Exception as error:
        cause = f"cannot be read past record {position - piece.start} ({error!r:.200}). Save or fetch it again."
        yield position, error if getattr(error, "filename", None) else BadInput("unreadable_file", cause)


def extract_piece(source: Extractor, piece: Piece, ledger: Ledger, seen: list[Sighting]) -> Iterator[Extracted]:
    """The piece's ads in order. A reply counts as one record for each ad that it holds, and at least as one."""
    for position, record in read_ahead(raw_records(source, piece), _size):
        fetched_from = record.url if isinstance(record, Reply) else piece.origin
        for outcome in _outcomes(source, record, seen) if isinstance(record, Reply) else [record]:
            ledger.accounts.records += 1
            if isinstance(outcome, Exception):
                ledger.drop(outcome, piece.origin, fetched_from, piece.raw_file, position)
            elif isinstance(record, Reply):
                ledger.accounts.out += 1
                yield Extracted(
                    fields=outcome,
                    fetched_from=record.url,
                    fetched_at=record.fetched_at,
                    target=record.target,
                    raw_file=piece.raw_file,
                    position=position,
                    truncated=record.truncated,
                    context=record.context,
                )


def _size(numbered: tuple[int, Reply | Exception]) -> int:
    return len(numbered[1].body) if isinstance(numbered[1], Reply) else 0


def _outcomes(source: Extractor, reply: Reply, seen: list[Sighting]) -> list[Json | Exception]:
    outcomes: list[Json | Exception] = []
    try:
        seen.extend(sightings(source, reply))
        if reply.role in ("summary", "other"):
            return [Skip("bookkeeping")]
        if not 200 <= reply.status < 300:
            return [Skip(f"http_{reply.status}")]
        for outcome in source.extract(reply):
            outcomes.append(outcome)  # one by one, so that an error keeps the ads before it
    except Exception as error:
        outcomes.append(error)
    return outcomes or [Skip("listing" if reply.role == "listing" else "no_ad")]
