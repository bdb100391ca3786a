"""Fills in the cleaned title, the employment types and a stated sponsorship."""

from functools import lru_cache

from jobextract.normalise.employment import employment_types
from jobextract.normalise.title import clean_title
from jobextract.schema import Posting, Row

_clean_title = lru_cache(maxsize=4096)(clean_title)


def fill_title(row: Row, posting: Posting) -> None:
    row.title_clean = _clean_title(row.title, tuple(row.locations))


def fill_terms(row: Row, posting: Posting) -> None:
    for found in employment_types(posting.employment_type, row.title, row.description):
        row.employment_types.append(found.value)
        row.cite("employment_types", found, posting.tiers.get("employment_type", posting.tier))
    if visa := posting.visa_sponsorship:
        row.visa_sponsorship = visa.value
        row.cite("visa_sponsorship", visa, posting.tier)


STEPS = (fill_title, fill_terms)
