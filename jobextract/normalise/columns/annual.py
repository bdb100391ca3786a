"""Fills the annual pay columns with the full-time equivalent of the stated pay."""

from jobextract.normalise.hours import quotes_full_time_pay
from jobextract.normalise.pay.annual import WORDS, annualise, normal_week
from jobextract.normalise.pay.currencies import market
from jobextract.normalise.words import as_text
from jobextract.schema import Evidence, Row

PART_TIME_BELOW = 0.8  # of the normal week, where the ad does not say that it is part time
FULL_WAGE = 0.55  # of the market's ordinary pay: about a minimum wage
MOST_SCALED = 3  # times the ordinary pay; above it, the figure was for full time after all
QUOTE_FULL_TIME = WORDS["full_time_pay_countries"]


def fill_annual(row: Row, country: str | None) -> None:
    low, high = (annualise(figure, row.salary_period, country) for figure in (row.salary_min, row.salary_max))
    if (top := high or low) and _is_for_part_time(row, top, country):
        low, high = _scaled(row, low, high, country)
    row.salary_annual_min, row.salary_annual_max = low, high


def _is_for_part_time(row: Row, annual: float, country: str | None) -> bool:
    if row.salary_period in ("hour", "day") or row.salary_is_estimate or not _is_part_time(row, country):
        return False
    where = market(row.salary_currency, country)
    if where and annual < FULL_WAGE / 2 * where.low:  # no full week pays so little, whatever else the text says
        return True
    if quotes_full_time_pay(row.salary_raw or "") or quotes_full_time_pay(row.description or ""):
        return False
    return not (where and country in QUOTE_FULL_TIME and annual >= FULL_WAGE * where.low)


def _is_part_time(row: Row, country: str | None) -> bool:
    types, most = row.employment_types, row.hours_per_week_max
    if "full_time" in types:
        return False
    if "part_time" in types or "working_student" in types:
        return not most or most < normal_week(country)
    return bool(most and most < PART_TIME_BELOW * min(40, normal_week(country)))


def _scaled(row: Row, low: float | None, high: float | None, country: str | None) -> tuple[float | None, float | None]:
    """Return the full-time figures, or none unless the ad tells which hours the pay is for."""
    hours, week = row.hours_per_week_max, normal_week(country)
    if not hours or row.hours_per_week_min != hours:
        return None, None
    low, high = (figure and round(figure * week / hours, 2) for figure in (low, high))
    where = market(row.salary_currency, country)
    if where and (low or high or 0) > MOST_SCALED * where.skilled:
        return None, None
    words = next(entry.text for entry in row.evidence if entry.field == "hours_per_week_max")
    note = f"scaled from {hours:g} to {week:g} hours a week"
    for column, figure in (("salary_annual_min", low), ("salary_annual_max", high)):
        if figure:
            row.evidence.append(Evidence(column, as_text(figure), words, "inferred", note))
    return low, high
