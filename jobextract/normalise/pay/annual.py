"""Converts pay to the amount for a full-time year."""

import math
from numbers import Real
from typing import TypeGuard

from jobextract.lexicon import read_words

WORDS = read_words(__file__)
# Full time: 40 hours in 5 days, for 52 weeks. docs/pay.md shows this table.
PERIODS_A_YEAR = {"hour": 2080, "day": 260, "week": 52, "fortnight": 26, "month": 12, "year": 1}
NORMAL_WEEKS = {country: float(hours) for country, hours in WORDS.table("normal_weeks").entries()}


def normal_week(country: str | None) -> float:
    """Return the hours of a full-time week."""
    return NORMAL_WEEKS.get(country or "", 40)


def annualise(amount: float | None, period: str | None, country: str | None = None) -> float | None:
    """Return the amount for a full-time year. An hourly wage counts for the country's normal week.

    >>> annualise(20, "hour"), annualise(20, "hour", "FR"), annualise(20, None)
    (41600.0, 36400.0, None)
    """
    if not is_number(amount) or not isinstance(period, str) or period not in PERIODS_A_YEAR:
        return None
    times = normal_week(country) * PERIODS_A_YEAR["week"] if period == "hour" else PERIODS_A_YEAR[period]
    return round(float(amount) * times, 2)


def is_number(value: object) -> TypeGuard[float]:
    return isinstance(value, Real) and math.isfinite(value)
