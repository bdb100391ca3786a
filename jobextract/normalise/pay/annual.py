"""Converts pay to a yearly amount."""

import math
from numbers import Real
from typing import TypeGuard

# Full time: 40 hours in 5 days, for 52 weeks. docs/pay.md shows this table.
PERIODS_A_YEAR = {"hour": 2080, "day": 260, "week": 52, "fortnight": 26, "month": 12, "year": 1}


def annualise(amount: float | None, period: str | None) -> float | None:
    """Return the amount for a full-time year.

    >>> annualise(20, "hour"), annualise(20, None)
    (41600.0, None)
    """
    if not is_number(amount) or not isinstance(period, str) or period not in PERIODS_A_YEAR:
        return None
    return round(float(amount) * PERIODS_A_YEAR[period], 2)


def is_number(value: object) -> TypeGuard[float]:
    return isinstance(value, Real) and math.isfinite(value)
