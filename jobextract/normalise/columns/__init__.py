"""Fills the table's columns from what a source states, by applying the shared helpers in order."""

from msgspec.structs import replace

from jobextract.normalise.columns import dates, pay, place, terms, text
from jobextract.schema import Posting, Row


def _credit_model(row: Row, posting: Posting) -> None:
    if posting.by_model:
        row.evidence = [replace(entry, method="model") for entry in row.evidence]


# Text comes first, so that no rule sees contact details; place before what depends on the country; hours before pay.
# Small steps are quicker than large ones, for the reason that batches.py gives.
STEPS = (*text.STEPS, *place.STEPS, dates.fill, *terms.STEPS, pay.fill, _credit_model)
