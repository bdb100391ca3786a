"""Completes an amount with the currency and period that a local reader would assume."""

from collections import Counter
from collections.abc import Iterable
from statistics import median
from typing import NamedTuple

from msgspec.structs import replace

from jobextract.normalise.pay.annual import PERIODS_A_YEAR
from jobextract.normalise.pay.currencies import CUSTOMS, code_of, currencies, currency_of, market
from jobextract.normalise.pay.field import read_field
from jobextract.normalise.pay.plausible import USUAL, Reading, fits, plausible_periods
from jobextract.schema import Context, Period, Salary

WAGE = (0.05, 20)  # a year's pay in multiples of the ordinary. Outside this, a bare amount is in some other currency
WIDEST_BARE_RANGE = 6
LEAST_PART_TIME = 0.2  # a year's pay for a part-time job, in multiples of the ordinary
TINY = 100
SMALL = 1000  # a bare whole number under this may count thousands
FEWEST_AMOUNTS, LEAST_SHARE = 3, 0.1  # of a column's amounts, to show that it has a period
UNIT_SIZES = {"k": 1e3, "万": 1e4, "lakh": 1e5, "million": 1e6}


class Implied(NamedTuple):
    salary: Salary | None
    currency_note: str | None = None  # why, where the currency is inferred


def implied(reading: Reading, country: str | None, context: Context, year: int | None = None) -> Implied:
    """Return the reading's pay, with the currency and period that its country and its context imply.

    >>> salary = implied(read_field("49.000 - 68.000", "DE"), "DE", Context()).salary
    >>> salary.currency, salary.period
    ('EUR', 'year')
    """
    if not (salary := reading.salary):
        return Implied(None)
    note = None
    if context.currency and context.currency.value != salary.currency and _may_be_in(reading, context.currency.value):
        salary, note = replace(salary, currency=context.currency.value), context.currency.text
    elif not salary.currency and not reading.sign and (code := _local_currency(salary, country, context, year)):
        salary, note = replace(salary, currency=code), f"currency not stated: that of {country}"
    if not reading.states_period:
        salary = _with_period(salary, country, context, is_bare=not reading.sign)
    return Implied(salary, note)


def is_too_small(reading: Reading, country: str | None) -> bool:
    """Return True for a figure or two without a period that are no wage even for an hour, such as 7 roubles."""
    if not (salary := reading.salary) or reading.states_period or max(figures := _figures(salary)) >= TINY:
        return False
    where = market(salary.currency, country) if salary.currency or not reading.sign else None
    return bool(where and max(figures) * PERIODS_A_YEAR["hour"] < WAGE[0] * where.low)


def usual_periods(amounts: Iterable[str], country: str | None, context: Context) -> tuple[Period, ...]:
    """Return the periods that a column's amounts state, or that their size leaves no doubt of, commonest first."""
    salaries = (implied(read_field(amount, country), country, context).salary for amount in amounts)
    counts = Counter(salary.period for salary in salaries if salary and salary.period)
    least = max(FEWEST_AMOUNTS, LEAST_SHARE * counts.total())
    return tuple(period for period, count in counts.most_common() if count >= least)


def usual_unit(figures: list[float], country: str | None) -> str | None:
    """Return what a column of bare figures is counted in, if they are too small to be wages as they stand.

    >>> usual_unit([2800, 3500, 5000], "KR"), usual_unit([2800, 3500, 5000], "DE")
    ('万', None)
    """
    local = currency_of(country)
    unit = next((unit for code, unit in CUSTOMS.table("units").entries() if local and code == local.code), None)
    if not (figures and unit and (where := market(None, country))):
        return None
    middle = median(figures)
    is_too_small = middle * PERIODS_A_YEAR["hour"] < 0.6 * where.low
    is_wage = any(fits([middle * UNIT_SIZES[unit]], period, where, USUAL) for period in ("month", "year"))
    return unit if is_too_small and is_wage else None


def _figures(salary: Salary) -> list[float]:
    return [figure for figure in (salary.min, salary.max) if figure]


def _may_be_in(reading: Reading, code: str) -> bool:
    """Return True if the amount has no currency, or only a sign that this one shares with others, such as $."""
    if not reading.sign:
        return not (reading.salary and reading.salary.currency)
    own = currencies().get(code)
    is_shared = any(f"{reading.sign}?" in currency.signs for currency in currencies().values())
    return is_shared and bool(own and own.countries and code_of(reading.sign, own.countries[0]) == code)


def _local_currency(salary: Salary, country: str | None, context: Context, year: int | None) -> str | None:
    if not (local := currency_of(country)) or not (where := market(local.code, country)):
        return None
    if (year or 0) < CUSTOMS.data["euro_since"].get(country, 0):
        return None
    period = salary.period or (context.period and context.period.value)
    is_wage = any(fits(_figures(salary), each, where, WAGE) for each in ([period] if period else where.periods))
    return local.code if is_wage else None


def _with_period(salary: Salary, country: str | None, context: Context, is_bare: bool) -> Salary:
    if context.period:
        return replace(salary, period=context.period.value, note=context.period.text)
    figures, where = _figures(salary), market(salary.currency, country)
    if not salary.currency or not where or max(figures) > WIDEST_BARE_RANGE * min(figures):  # one end is broken
        return salary
    periods = plausible_periods(figures, where)
    usual = [period for period in context.periods if period in periods]
    if is_bare and not (periods == ["month"] and where.monthly_up_to):
        may_be_thousands = all(figure < SMALL and figure == int(figure) for figure in figures)
        is_odd_one_out = context.periods and not usual and salary.min == salary.max
        if may_be_thousands or is_odd_one_out:
            return replace(salary, period=None, note=None)
    is_among_years = "year" in context.periods and not where.monthly_up_to
    if is_among_years and is_bare and periods == ["month"] and min(figures) >= LEAST_PART_TIME * where.low:
        return replace(salary, period=None, note=None)  # a high month's pay, or a part-timer's year
    if is_among_years and periods == ["month", "year"] and fits(figures, "year", where, USUAL):
        usual = ["year"]
    if len(periods) == 1:
        period, reason = periods[0], f"only {periods[0]} is plausible for this amount in {salary.currency}"
    elif len(usual) == 1 and fits(figures, usual[0], where, WAGE):
        period, reason = usual[0], f"the file's other amounts of this size are by the {usual[0]}"
    else:
        return replace(salary, period=None, note=None)
    return replace(salary, period=period, note=f"period not stated: {reason}")
