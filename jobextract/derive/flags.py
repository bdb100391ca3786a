"""Flags contradictions between a row's fields, and ads that an agency placed."""

from collections.abc import Iterator
from functools import lru_cache

from jobextract.derive.scanning import Ad, Scan, scan
from jobextract.derive.vocabulary import Vocabulary
from jobextract.lexicon import read_words
from jobextract.normalise.words import as_text
from jobextract.schema import Found, Row

_MOST_JUNIOR_YEARS = 4
_MOST_ANNUAL_EUR = 1_500_000
_LEAST_ANNUAL_EUR = 100
_LEAST_HIGH_WAGE_ANNUAL_EUR = 4_000
_LISTS = read_words(__file__, "rule_words.toml").table("flags").lists()
_WIDEST_PAY_RATIO = 10
_NEEDS = {"client": "employer", "unnamed": "firm"}  # by kind of hit, the words that must follow it


def find_agency(company: object, description: object = None, vocabulary_folder: str | None = None) -> Found[str] | None:
    """Return the name or wording that shows an agency placed the ad.

    >>> find_agency("Northgate Ltd", "Our client is a maker of garden tools.").text
    'Our client'
    """
    return _agency(as_text(company), scan(description, vocabulary_folder))


def find_flags(row: Row) -> list[Found[str]]:
    """Return the contradictions among a row's filled columns, each with the values concerned."""
    return list(_contradictions(row))


def fill_flags(row: Row, ad: Ad) -> None:
    agency = _agency(row.company or "", ad.body)
    for found in (*_contradictions(row), *([agency] if agency else [])):
        if found.value not in row.flags:
            row.flags.append(found.value)
            row.cite("flags", found)


def _contradictions(row: Row) -> Iterator[Found[str]]:
    least, most = row.experience_years_min, row.experience_years_max
    if row.seniority in ("intern", "junior") and least is not None and least > _MOST_JUNIOR_YEARS:
        yield Found("junior_with_long_experience", row.title or "")
    if row.seniority in ("senior", "lead", "executive") and most is not None and most <= 1:
        yield Found("senior_with_little_experience", row.title or "")
    if _is_pay_implausible(row):
        yield Found("implausible_pay", row.salary_raw or "")


def _is_pay_implausible(row: Row) -> bool:
    if row.salary_min and row.salary_max and row.salary_max > row.salary_min * _WIDEST_PAY_RATIO:
        return True
    top = row.salary_annual_eur_max or row.salary_annual_eur_min
    if not top:
        return False
    high_wage = row.salary_currency in _LISTS["high_wage_currencies"] or row.country in _LISTS["high_wage_countries"]
    full_wage = (
        high_wage and row.seniority != "intern" and set(row.employment_types).isdisjoint(_LISTS["low_paid_types"])
    )
    return not (_LEAST_HIGH_WAGE_ANNUAL_EUR if full_wage else _LEAST_ANNUAL_EUR) <= top <= _MOST_ANNUAL_EUR


def _agency(company: str, body: Scan) -> Found[str] | None:
    vocabulary = body.vocabulary
    if company and _is_agency_name(company, vocabulary):
        return Found("agency", company)
    for hit in body.hits["agency"]:
        after = vocabulary.cues["after_client"](body.text[hit.end : hit.end + 70])
        if hit.value == "agency" or _NEEDS.get(hit.value) in after:
            return Found("agency", body.words(hit))
    return None


@lru_cache(maxsize=4096)
def _is_agency_name(company: str, vocabulary: Vocabulary) -> bool:
    return "agency" in vocabulary.cues["company"](company)
