"""Turns an amount into a `Salary`: drops placeholders and impossible periods, and infers a missing period."""

from typing import NamedTuple, cast

from jobextract.normalise.pay.annual import PERIODS_A_YEAR
from jobextract.normalise.pay.currencies import Market, code_of, market
from jobextract.normalise.pay.grammar import Amount
from jobextract.schema import Method, Period, Salary

# A year's pay, in multiples of what is ordinary in the market.
POSSIBLE = (0.01, 60)  # outside this, the stated period cannot be right
USUAL = (0.4, 6)  # inside this, it is a full wage
SLIP_TIMES, SLIP_EUROS = 8, 300_000  # above both, a short period is likelier a slip than true
LEAST_MONTHLY = 0.15  # where ads quote months, a smaller amount may be for a day or a shift
WIDEST_RANGE = 100  # top over bottom


class Reading(NamedTuple):
    salary: Salary | None = None
    flag: str | None = None
    sign: str | None = None  # of the currency, as written
    states_period: bool = False  # even one that the table has no name for


def fits(figures: list[float], period: str, where: Market, band: tuple[float, float]) -> bool:
    times = PERIODS_A_YEAR[period]
    return band[0] * where.low <= max(figures) * times and min(figures) * times <= band[1] * where.high


def plausible_periods(figures: list[float], where: Market) -> list[Period]:
    middle = [(min(figures) * max(figures)) ** 0.5]
    bands = {
        "hour": (0.3, 10),
        "day": (0.4, 6),
        "week": (0.1, 6),  # interns and part-timers get little for a week or a month
        "month": (0.05, 6 * where.skilled / where.high),
        # Rich markets that quote weeks seldom quote months, so a small figure may be a part-timer's year.
        "year": (0.15 if "week" in where.periods and where.skilled == where.high else 0.3, 20),
    }
    periods = [period for period in where.periods if fits(middle, period, where, bands[period])]
    if LEAST_MONTHLY * where.low <= middle[0] * 12 <= where.monthly_up_to:
        return ["month"]
    if periods == ["hour"] and not where.monthly_up_to and not fits(middle, "hour", where, (0, 2.5)):
        periods.append("year")  # "$120 - 130" may have lost its k
    return periods


def is_placeholder(amount: Amount, where: Market | None) -> bool:
    """Return True for what people type to get past a form: 0, 1, 1 to 1,000,000, 0 to 999,999."""
    low, high = min(amount.figures), max(amount.figures)
    if high <= 1 or (set(f"{high:.0f}") == {"9"} and high > 99_999 and low < 1000) or high > 1e12:
        return True
    if low == 0:
        return high >= 1e6 and not (where and high < where.high * USUAL[1])
    return high / low > WIDEST_RANGE


def as_salary(amount: Amount, country: str | None, text: str, method: Method, code: str | None = None) -> Reading:
    code = code or (code_of(amount.sign, country) if amount.sign else None)
    where = market_of(amount, country, code)
    if is_placeholder(amount, where):
        return Reading(flag="pay_placeholder")
    read_as_decimals(amount, where)
    low, high = amount.low or None, amount.high or None
    if low and high and low > high:
        low, high = high, low
    figures = [figure for figure in (low, high) if figure]
    period, note, flag = amount.period, None, None
    if period in PERIODS_A_YEAR and where and not fits(figures, period, where, POSSIBLE):
        if amount.period_is_loose:
            period = None
        elif code or not fits(figures, period, market("USD", country) or where, POSSIBLE):  # bare dollars are common
            period, flag = "other", "pay_period_implausible"
    elif period in PERIODS_A_YEAR and where and _is_slip(figures, period, where):
        period, flag = (None, None) if amount.period_is_loose else ("other", "pay_period_implausible")
    states_period = bool(period)
    if not period and code and where and len(periods := plausible_periods(figures, where)) == 1:
        period, note = periods[0], f"period not stated: only {periods[0]} is plausible for this amount in {code}"
    known_period = cast(Period, period) if period in PERIODS_A_YEAR else None
    return Reading(Salary(low, high, code, known_period, text, method, note=note), flag, amount.sign, states_period)


def _is_slip(figures: list[float], period: str, where: Market) -> bool:
    """Return True if an ordinary year's pay is given for a shorter period: "50.000 - 65.000 € pro Monat"."""
    too_much = max(SLIP_TIMES * where.high, SLIP_EUROS * where.per_euro)
    return min(figures) * PERIODS_A_YEAR[period] > too_much and period != "year" and fits(figures, "year", where, USUAL)


def read_as_decimals(amount: Amount, where: Market | None) -> None:
    """Correct an amount such as "$33.367 an hour", whose dot does not group thousands."""
    if (
        where
        and amount.may_be_decimal
        and amount.period == "hour"
        and not fits(amount.figures, "hour", where, POSSIBLE)
    ):
        low, high = amount.low and amount.low / 1000, amount.high and amount.high / 1000
        if fits([figure for figure in (low, high) if figure is not None], "hour", where, USUAL):
            amount.low, amount.high = low, high


def is_wage_sized(amount: Amount, where: Market | None) -> bool:
    """Return True if the amount states a period, and is a full wage for it."""
    return bool(where and amount.period in PERIODS_A_YEAR and fits(amount.figures, amount.period, where, USUAL))


def has_currency(amount: Amount, country: str | None) -> bool:
    """Return True if the amount has a currency. A lone letter, such as the R of rand, is one only at home."""
    sign = amount.sign or ""
    return bool(sign) and (len(sign) > 1 or not sign.isalpha() or bool(code_of(sign, country)))


def market_of_salary(salary: Salary, sign: str | None) -> Market | None:
    """Return the ordinary pay in a salary's currency, or in a likely one for its sign."""
    return market_of(Amount(salary.min, salary.max, sign=sign), None, salary.currency)


def market_of(amount: Amount, country: str | None, code: str | None = None) -> Market | None:
    """Return the ordinary pay to judge the amount by. For a shared sign, a likely currency gives the scale."""
    if not code and amount.sign and has_currency(amount, country):
        code = code_of(amount.sign, country) or code_of(amount.sign, "US") or code_of(amount.sign, "SE")
        return market(code, country) if code else None
    return market(code, country)
