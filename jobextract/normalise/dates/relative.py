"""Reads dates that count from the day of reading: "3 days ago", "gestern", "closes in 2 weeks"."""

import re
from calendar import monthrange
from datetime import date, timedelta
from functools import cache

from jobextract.lexicon import Phrases
from jobextract.normalise.dates.written import WORDS

DAYS_OF = {"today": 0, "yesterday": -1, "two_days_ago": -2, "tomorrow": 1}
LENGTH_OF = {
    "minute": timedelta(minutes=1),
    "hour": timedelta(hours=1),
    "day": timedelta(days=1),
    "week": timedelta(weeks=1),
}
COUNT = re.compile(r"(?<![\d.,:/–-])(\d{1,4})(?:\.0)? ?\Z")
BARE_AGE = re.compile(r"\D*\d+(?:\.0)? ?\w+\W*")  # "3d", "Posted: 5 days"
TWO_NUMBERS = WORDS.regex(r"\d ?{count_to} ?\d")
DUALS = {word for word, _ in WORDS.table("duals").entries()}
PLURAL_ENDINGS, ONE_MONTH, ONE_SHORT_UNIT = (
    tuple(WORDS[name]) for name in ("plural_endings", "one_month", "one_short")
)


@cache
def _phrases() -> Phrases[str]:
    entries = [entry for table in ("counts", "duals", "relative") for entry in WORDS.table(table).entries()]
    return Phrases(dict(entries).items())


def is_relative(lower: str) -> bool:
    return any(meaning == "past" for meaning, _, _ in _phrases().find(lower))


def offset(lower: str, today: date, ahead: bool) -> timedelta | None:
    """Return how far from now the words point, or None if they name no single day."""
    found = list(_phrases().find(lower))
    meanings = {meaning for meaning, _, _ in found}
    for name, days in DAYS_OF.items():
        if name in meanings and "past" not in meanings:
            return timedelta(days)
    directed = "past" in meanings or (ahead and "future" in meanings)
    if not directed and not BARE_AGE.fullmatch(lower):
        return None
    lengths: list[tuple[int, str]] = []
    for index, (unit, start, end) in enumerate(found):
        if unit not in LENGTH_OF and unit != "month":
            continue
        if unit in ("minute", "hour") and "vague" in meanings and "past" in meanings and not re.search(r"[+>]", lower):
            return timedelta(0)  # "a few minutes ago"
        if lower[start:end] in DUALS:
            lengths.append((2, unit))
        elif count := COUNT.search(lower[:start]):
            lengths.append((int(count[1]), unit))
        elif index and found[index - 1][0].isdigit():
            lengths.append((int(found[index - 1][0]), unit))
        elif directed and not lengths and not re.search(r"\d", lower) and _is_one(lower[start:end], lower[:end]):
            lengths.append((1, unit))  # "a week ago", "tydzień temu"
    if not lengths or "vague" in meanings or TWO_NUMBERS.search(lower) or re.match(r"(?:\w+ )?over \d.* ago", lower):
        return None
    if not ahead and "future" in meanings and "past" not in meanings:
        return None
    sign = 1 if ahead and "past" not in meanings else -1
    return sum((_length(sign * count, unit, today) for count, unit in lengths[:3]), timedelta())


def _length(count: int, unit: str, today: date) -> timedelta:
    if unit != "month":
        return count * LENGTH_OF[unit]
    year, month = divmod(today.year * 12 + today.month - 1 + count, 12)
    return date(year, month + 1, min(today.day, monthrange(year, month + 1)[1])) - today


def _is_one(unit: str, up_to_unit: str) -> bool:
    """Return True if a unit without a count means one of it, which an abbreviation or a plural does not."""
    if len(unit) <= 2:
        return up_to_unit.endswith(ONE_SHORT_UNIT)
    return not up_to_unit.endswith(PLURAL_ENDINGS) or up_to_unit.endswith(ONE_MONTH)
