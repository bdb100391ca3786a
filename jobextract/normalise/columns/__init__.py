"""From what a source states to the table's columns: the shared helpers, applied in order."""

from jobextract.normalise.columns import dates, pay, place, terms, text
from jobextract.schema import Posting, Row

# Text comes first, so that no rule sees contact details; place before what depends on the country.
STEPS = (text.fill, place.fill, dates.fill, pay.fill, terms.fill)


def fill_columns(row: Row, posting: Posting) -> None:
    """Interpret `posting` into `row`, which holds only its source and fetch time so far."""
    for fill in STEPS:
        fill(row, posting)
