"""Runs a source's normaliser, and the shared helpers after it, over extracted ads."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

import msgspec

from jobextract.normalise.columns import STEPS
from jobextract.normalise.columns.contacts import remove_contacts_from
from jobextract.normalise.columns.text import fill_company, fill_employer, fill_identity, fill_own_fields
from jobextract.normalise.nested import empty_nested
from jobextract.normalise.words import as_text
from jobextract.schema import Extracted, Fields, Posting, Row
from jobextract.schema.contracts import Normaliser
from jobextract.schema.identity import posting_id
from jobextract.schema.steps import Step
from jobextract.util.accounts import Ledger, add_message
from jobextract.util.batches import batched


class Draft(msgspec.Struct):
    """Holds an ad while the steps turn it into a row."""

    ad: Extracted
    fields: Fields
    row: Row
    posting: Posting | Exception  # the error, once a step has failed

    def apply(self, step: Callable[[Row, Posting], None]) -> None:
        if not isinstance(self.posting, Exception):
            try:
                step(self.row, self.posting)
            except Exception as error:
                self.posting = error


def normalise_ads(
    source: Normaliser, ads: Iterable[Extracted], ledger: Ledger, origin: str, steps: Sequence[Step] = STEPS
) -> Iterator[Row]:
    for batch in batched(ads):
        drafts = [_draft(source, ad) for ad in batch]
        for fill in (fill_identity, *(step.fill for step in steps)):
            for draft in drafts:
                draft.apply(fill)
        for draft in drafts:
            draft.apply(partial(_identify, draft.ad))
            draft.apply(remove_contacts_from)
            yield from _accounted(source, draft, ledger, origin)


def identified(source: Normaliser, ad: Extracted) -> tuple[Row, Posting | None]:
    """Return an ad's row with only its id, title, employer and addresses, and its posting if it can be read."""
    draft = _draft(source, ad)
    for step in (
        fill_identity,
        fill_company,
        fill_employer,
        fill_own_fields,
        partial(_identify, ad),
        remove_contacts_from,
    ):
        draft.apply(step)
    return draft.row, None if isinstance(draft.posting, Exception) else draft.posting


def _draft(source: Normaliser, ad: Extracted) -> Draft:
    fields = Fields(ad)
    try:
        posting = source.normalise(fields)
        fields.notes += empty_nested(posting)
        if source.lists_all and _lacks_listed_id(source, ad, posting):
            fields.notes.append("`normalise` gives no `source_id`, so the listing cannot open or close the ads.")
        posting.context = source.board_context(ad.target) or posting.context
        return Draft(ad, fields, _row(source, ad, posting), posting)
    except Exception as error:
        return Draft(ad, fields, Row(), error)


def _lacks_listed_id(source: Normaliser, ad: Extracted, posting: Posting) -> bool:
    """Return True if the listing knows the ad by an id that the posting leaves out."""
    if posting.source_id is not None or posting.identity is not None:
        return False
    return source.entry_id(ad.fields) not in (None, posting.url)


def _accounted(source: Normaliser, draft: Draft, ledger: Ledger, origin: str) -> Iterator[Row]:
    ad, fields, accounts = draft.ad, draft.fields, ledger.accounts
    accounts.records += 1
    for note in fields.notes:
        add_message(ledger.notes, f"{origin}: {note}")
    if isinstance(draft.posting, Exception):
        ledger.drop(draft.posting, origin, ad.fetched_from, ad.raw_file, ad.position)
        return
    fields.ignore(*source.ignored_fields)
    for key in fields.unread():
        accounts.unread[key] = accounts.unread.get(key, 0) + 1
    accounts.out += 1
    yield draft.row


def _identify(ad: Extracted, row: Row, posting: Posting) -> None:
    key = posting.identity or row.source_id or row.url or msgspec.json.encode(ad.fields, order="sorted").decode()
    row.id = posting_id(row.source, row.board, key)


def _row(source: Normaliser, ad: Extracted, posting: Posting) -> Row:
    return Row(
        source=source.name,
        dataset=posting.dataset or source.name,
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
