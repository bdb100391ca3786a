"""Running a source's normaliser, and the shared helpers after it, over extracted ads."""

from collections.abc import Iterable, Iterator

import msgspec

from jobextract.accounts import Ledger, add_message
from jobextract.identity import posting_id
from jobextract.normalise.columns import fill_columns
from jobextract.normalise.words import as_text
from jobextract.schema import Row
from jobextract.source import Extracted, Fields, Source


def normalise_ads(source: Source, ads: Iterable[Extracted], ledger: Ledger, origin: str) -> Iterator[Row]:
    unread = ledger.accounts.unread
    for ad in ads:
        ledger.accounts.records += 1
        fields = Fields(ad)
        try:
            row = _row(source, ad, fields)
        except Exception as error:
            ledger.drop(error, origin, ad.fetched_from, ad.raw_file, ad.position)
            continue
        finally:
            for note in fields.notes:
                add_message(ledger.notes, f"{origin}: {note}")
        fields.ignore(*source.ignored_fields)
        for key in fields.unread():
            unread[key] = unread.get(key, 0) + 1
        ledger.accounts.out += 1
        yield row


def _row(source: Source, ad: Extracted, fields: Fields) -> Row:
    posting = source.normalise(fields)
    row = Row(
        source=source.name,
        source_id=as_text(posting.source_id) or None,
        board=ad.target if source.ids_within_target else None,
        requisition_id=as_text(posting.requisition_id) or None,
        fetched_from=ad.fetched_from,
        fetched_at=posting.fetched_at or ad.fetched_at,
        attribution=source.attribution,
        raw_file=ad.raw_file,
        raw_position=ad.position,
        flags=["cut_off_capture"] if ad.truncated else [],
    )
    fill_columns(row, posting)
    key = posting.identity or row.source_id or row.url or msgspec.json.encode(ad.fields, order="sorted").decode()
    row.id = posting_id(source.name, row.board, key)
    return row
