"""Recognises a neighbouring fact that a scraper put in the employer's column because the ad names none."""

import re
from functools import lru_cache

from ..cells import VALUES
from .shapes import has_digit, is_date, is_only_type

WORKLOAD = re.compile(r"(?:\d\d ?%? ?[–-] ?)?\d{2,3} ?%")
DATE = VALUES.regex(r".*\b20\d\d\b.*|\d\d?[./-]\d\d?[./-]\d\d|.* {ago_after}|{ago_before} .*")
LONGEST = 40


@lru_cache(maxsize=4096)
def is_no_employer(value: str) -> bool:
    """Return True if the value is only an address, an employment type, a workload or a date."""
    if value.startswith(("http://", "https://")):
        return True
    if len(value) > LONGEST:
        return False
    lower = value.lower()
    if is_only_type(lower) or WORKLOAD.fullmatch(lower):
        return True
    return has_digit(lower) and bool(DATE.fullmatch(lower)) and is_date(value)
