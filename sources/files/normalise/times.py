"""Works out when a table's ads were scraped, and how it writes dates."""

import re
from datetime import UTC, datetime

from jobextract.normalise.dates import parse_datetime

from ..reading.profile import NUMERIC_DATE

YEAR_FIRST = re.compile(r"(?<!\d)(20\d\d)([-_. ]?)(\d\d)\2(\d\d)(?:\d{4}|\d{6})?(?!\d)")
YEAR_LAST = re.compile(r"(?<!\d)(\d\d?)([-_. ])(\d\d?)\2(20\d\d)(?!\d)")
WITH_MONTH_NAME = re.compile(
    r"(?<![^\W_])(?:\d\d?[-_ ]?[a-z]{3,9}|[a-z]{3,9}[-_ ]\d\d?,?(?=\D))[-_ ]?20\d\d(?!\d)", re.I
)


def date_in_name(path: str, part: str | None = None) -> datetime | None:
    """Return the one whole date in a file's name, else in that of the archive that holds it.

    >>> date_in_name("jobs_20260204_214211.csv").day, date_in_name("ads Oct_25_2019.csv").month
    (4, 10)
    >>> date_in_name("2026-01-01_to_2026-02-01.csv"), date_in_name("03-04-2026.csv"), date_in_name("ads-2026.csv")
    (None, None, None)
    """
    for name in (path, path.removesuffix(f"/{part}")):
        if days := _dates(re.split(r"[/\\]", name)[-1]):
            return days.pop() if len(days) == 1 else None
    return None


def _dates(name: str) -> set[datetime]:
    days = {_day(year, month, day) for year, _, month, day in YEAR_FIRST.findall(name)}
    if not any(days):
        days = {_day(year, *order) for a, _, b, year in YEAR_LAST.findall(name) for order in ((a, b), (b, a))}
        days |= {parse_datetime(re.sub("[-_]", " ", words)) for words in WITH_MONTH_NAME.findall(name)}
    return {day for day in days if day}


def _day(year: str, month: str, day: str) -> datetime | None:
    try:
        return datetime(int(year), int(month), int(day), tzinfo=UTC)
    except ValueError:
        return None


def separator(value: object) -> str | None:
    """Return the separator of a date such as 03/04/2026."""
    return found[2] if isinstance(value, str) and (found := NUMERIC_DATE.match(value)) else None


def days_ago(count: str | None) -> str | None:
    """Word a count as "3 days ago". 30 becomes "30+", since boards stop counting there and scrapers drop the plus."""
    days = (count or "").removesuffix(".0")
    return f"{days}{'+' * (days == '30')} days ago" if days.isdecimal() else count
