"""Scrapers that read by position put a neighbouring fact in the employer's column where an ad names none."""

import re
from functools import cache, lru_cache

from jobextract.normalise.employment import WORDS
from jobextract.normalise.text.phrases import listed

from .shapes import has_digit, is_date

WORKLOAD = re.compile(r"(?:\d\d ?%? ?[–-] ?)?\d{2,3} ?%")
DATE = re.compile(r".*\b20\d\d\b.*|\d\d?[./-]\d\d?[./-]\d\d|.* ago|vor .*|il y a .*|hace .*")
LONGEST = 40


@lru_cache(maxsize=4096)
def is_no_employer(value: str) -> bool:
    """Whether it is only an employment type, a workload or a date."""
    if len(value) > LONGEST:
        return False
    lower = value.lower()
    if all(part in _types() for part in re.split(r" ?[,/] ?", lower.replace("-", " "))) or WORKLOAD.fullmatch(lower):
        return True
    return has_digit(lower) and bool(DATE.fullmatch(lower)) and is_date(value)


@cache
def _types() -> frozenset[str]:
    """Only the words that can mean nothing else: a firm may be called Stage or Interim."""
    phrases = (phrase.rstrip("*") for phrases in WORDS["plain"].values() for phrase in listed(phrases))
    return frozenset(phrase.replace("-", " ") for phrase in phrases)
