"""The posting date and the deadline."""

from jobextract.normalise.dates import parse_date
from jobextract.schema import Posting, Row


def fill(row: Row, posting: Posting) -> None:
    row.posted_at, row.expires_at = parse_date(posting.posted), parse_date(posting.expires)
