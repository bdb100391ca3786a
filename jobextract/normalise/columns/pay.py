"""Fills the pay columns from the source's field, else the title, else the text."""

import re

from msgspec.structs import replace

from jobextract.normalise.columns.annual import fill_annual
from jobextract.normalise.language import detect_language
from jobextract.normalise.pay import find_salary
from jobextract.normalise.pay.currencies import currency_of
from jobextract.normalise.pay.euros import INSTALLED, fill_euros
from jobextract.normalise.pay.field import as_written, read_field
from jobextract.normalise.pay.implied import Implied, implied, is_too_small
from jobextract.normalise.pay.plausible import Reading
from jobextract.normalise.words import as_text
from jobextract.schema import Context, Evidence, Posting, Row, Salary
from jobextract.util.limits import LINE_CHARS

# Languages that are spoken in one market settle "kr" where nothing else gives a country.
LANGUAGE_COUNTRIES = {"sv": "SE", "da": "DK", "no": "NO", "nb": "NO", "is": "IS"}
US_PENSION = re.compile(r"401(?<![$\d]401) ?(?:\([kK]\)|[kK]\b)")


def fill(row: Row, posting: Posting) -> None:
    country = _pay_country(row, posting)
    row.salary_raw = as_written(posting.salary)[:LINE_CHARS] or None
    reading = read_field(posting.salary, country)
    if not posting.context.currency and is_too_small(reading, country):
        reading = Reading(flag="pay_placeholder")
    salary = reading.salary
    if reading.flag:
        row.flags.append(reading.flag)
    if salary and posting.salary_is_estimate:
        salary = replace(salary, is_estimate=True)
    origin = posting.tiers.get("salary", posting.tier)

    is_settled = salary and not salary.is_estimate and salary.currency and salary.period
    given = salary
    if not is_settled and (found := _stated_in_ad(row, country)):
        stated, where = found
        if not salary or (salary.is_estimate and not stated.is_estimate):
            if salary:
                row.flags.append("pay_estimate_replaced")
            salary, origin, row.salary_raw = stated, where, stated.text
        elif (salary.min, salary.max) == (stated.min, stated.max):
            salary, origin = _completed(salary, stated), ", ".join(filter(None, [origin, where]))
    salary, why = _in_context(row, posting, reading if salary is given else None, salary) if salary else (None, None)
    if salary:
        _set_figures(row, salary)
        _cite(row, salary, origin, why)


def fill_yearly(row: Row, posting: Posting) -> None:
    if row.salary_period:
        fill_annual(row, _pay_country(row, posting))
        fill_euros(row, INSTALLED.for_ad(row.salary_currency, row.posted_at, row.fetched_at))


def _in_context(row: Row, posting: Posting, field: Reading | None, salary: Salary) -> Implied:
    """Add what the ad leaves unsaid. What a file's column implies does not hold for an amount in the text."""
    country = row.country or posting.country_hint
    if not field and salary.currency:
        return Implied(salary)
    reading = field or read_field(salary.text, country)
    if not reading.salary:
        return Implied(salary)
    if not reading.sign and currency_of(country) != currency_of(posting.country_hint or country):
        country = None  # on a German board, a bare amount for a job in Zurich may be in either currency
    reading = reading._replace(salary=salary, states_period=reading.states_period or bool(not field and salary.period))
    day = row.posted_at or row.fetched_at
    return implied(reading, country, posting.context if field else Context(), day.year if day else None)


def _pay_country(row: Row, posting: Posting) -> str | None:
    """Return the ad's country, else a guess that only resolves a shared currency sign."""
    if country := row.country or posting.country_hint:
        return country
    if US_PENSION.search(row.description or ""):
        return "US"
    return LANGUAGE_COUNTRIES.get(detect_language(row.description) or "")


def _completed(given: Salary, stated: Salary) -> Salary:
    """Return the field's figures, with the currency or period that only the ad's words give them."""
    timed = given if given.period else stated
    return replace(stated, currency=given.currency or stated.currency, period=timed.period, note=timed.note)


def _stated_in_ad(row: Row, country: str | None) -> tuple[Salary, str] | None:
    in_title, in_text = find_salary(row.title, country), find_salary(row.description, country)
    if in_title and not (in_text and _says_more(in_text, in_title)):
        return in_title, "title"
    return (in_text, "description") if in_text else None


def _says_more(fuller: Salary, brief: Salary) -> bool:
    """Return True if `brief` quotes only one end of the range in `fuller`, as titles often do."""
    return brief.min in (None, brief.max) and brief.max in (fuller.min, fuller.max) and brief.max is not None


def _set_figures(row: Row, salary: Salary) -> None:
    row.salary_min, row.salary_max = salary.min, salary.max
    row.salary_currency, row.salary_period, row.salary_is_estimate = salary.currency, salary.period, salary.is_estimate


def _cite(row: Row, salary: Salary, origin: str | None, inferred_currency: str | None) -> None:
    for column in ("salary_min", "salary_max", "salary_currency"):
        if (value := getattr(row, column)) is not None:
            why = inferred_currency if column == "salary_currency" else None
            method = "inferred" if why else salary.method
            row.evidence.append(Evidence(column, as_text(value), salary.text, method, why or origin))
    if salary.period:
        note = "; ".join(filter(None, [origin, salary.note])) or None
        method = "inferred" if salary.note else salary.method
        row.evidence.append(Evidence("salary_period", salary.period, salary.text, method, note))
    if row.salary_is_estimate:
        row.evidence.append(Evidence("salary_is_estimate", "True", salary.text, salary.method, origin))
