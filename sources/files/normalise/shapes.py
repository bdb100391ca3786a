"""Tests what a column's values look like, which confirms a name or stands in for one."""

import re
from collections.abc import Callable
from datetime import UTC, datetime
from functools import cache, lru_cache

from jobextract.normalise.company import has_legal_form
from jobextract.normalise.employment import WORDS, employment_types
from jobextract.normalise.mode import work_mode

from ..cells import VALUES
from ..names import STRONG, Meaning, names_occupation, word_list
from ..reading.profile import Column

NUMBER = re.compile(r"[-+]?[\d.,' ]+")
LINK = re.compile(r"(?:https?:|www\.)\S+", re.I)
API = re.compile(r"https?://(?:api\.|www\.notion\.so/)", re.I)
FLAGS = dict.fromkeys(VALUES["yes"], True) | dict.fromkeys(VALUES["no"], False)
SHARES = dict(VALUES.table("remote_shares").entries())
STATUSES = set(VALUES["statuses"])
FIRM_WORD = VALUES.regex(r"[^\s,] {firm_words}\b", re.I)  # after a comma it is a state: "Calgary, AB"
CURRENCY_CODES = "|".join(sorted(word_list("pay", "currencies")))
PAY_SIGN = VALUES.regex(rf"[$€£¥₹₩₽円万元]|\b(?:{{pay_words}}|{CURRENCY_CODES})\b", re.I)
BOARD = VALUES.regex(r"{boards}|/(?:cmp|compan\w+)/", re.I)
NO_AD = re.compile(r"/(?:cmp|compan(?:y|ies))/[^/]+(?:/[^/]+)?(?:/jobs)?/?$|\.(?:png|jpe?g|gif|svg|webp)\b", re.I)
AGO = VALUES.regex(r"\d\+? ?[^\W\d]+ {ago_after}$|^{ago_before} \d|\d ?[^\W\d]+前$", re.I)
YEAR_OR_EPOCH = re.compile(r"\d{4}|\d[./-]\d\d?[./-]\d\d")
MODE_WORD = VALUES.regex("^{mode_starts}", re.I)
TYPE_NOISE = re.compile("[-_* ]")
ANY_DAY = datetime(2030, 1, 1, tzinfo=UTC)  # only to see whether a value is a date at all
PROSE_CHARS = 120
DATES = ("expires", "fetched_at", "posted")
WORKLOAD = re.compile(r"(?:\d\d ?%? ?[–-] ?)?\d{2,3} ?%")
DATE_SHAPE = VALUES.regex(r".*\b20\d\d\b.*|\d\d?[./-]\d\d?[./-]\d\d|.* {ago_after}|{ago_before} .*")


def share(column: Column, test: Callable[[str], object]) -> float:
    return sum(bool(test(value)) for value in column.values) / len(column.values) if column.values else 0


def is_flag(column: Column) -> bool:
    return share(column, lambda value: value.lower() in FLAGS) == 1


def is_share(column: Column) -> bool:
    """Return True if the column says how much of the work is remote, in per cent or in a word."""
    return share(column, lambda value: value.lower() in SHARES or value.lower() in FLAGS) == 1


def has_digit(value: str) -> bool:
    return any(map(str.isdecimal, value))


def is_words(column: Column) -> bool:
    return share(column, lambda value: NUMBER.fullmatch(value) or LINK.fullmatch(value)) < 0.6 and not is_flag(column)


def is_counter(column: Column) -> bool:
    """Return True for a column of row numbers, as pandas and R write one."""
    is_unnamed = re.fullmatch(r"column \d+|unnamed.*|\w*index|#|no\.?|nr\.?|row|x", column.name, re.I)
    return bool(is_unnamed) and column.distinct == column.filled and share(column, NUMBER.fullmatch) == 1


def is_date(value: str) -> bool:
    from jobextract.normalise.dates import parse_date

    return len(value) < 60 and parse_date(value, ANY_DAY, day_first=True) is not None


def needs_today(value: str) -> bool:
    """Return True for a date that counts from the day of the scrape: "ayer", "3 days ago" or one without a year."""
    from jobextract.normalise.dates import parse_date

    return is_date(value) and parse_date(value, day_first=True) is None


def is_place(value: str, country: str | None = None) -> bool:
    from jobextract.normalise.place import parse_location

    return (country is not None or len(value) < 80) and parse_location(value, country) is not None


def is_town(value: str) -> bool:
    from jobextract.normalise.place import parse_location

    return bool((place := parse_location(value)) and place.city and place.country)


def is_firm(value: str) -> bool:
    return has_legal_form(value) or bool(FIRM_WORD.search(value))


def is_sentence(value: str) -> bool:
    return not LINK.match(value) and (" " in value or not value.isascii())


@cache
def _types() -> frozenset[str]:
    """Return the words for employment types that can mean nothing else. A firm may be called Stage or Interim."""
    return frozenset(TYPE_NOISE.sub("", phrase) for phrase, _ in WORDS.table("plain").entries())


def is_only_type(value: str) -> bool:
    return _types().issuperset(re.split("[,;/]", TYPE_NOISE.sub("", value.lower())))


def states_type(value: str) -> bool:
    return is_only_type(value) or (len(value) > 2 and bool(employment_types(value)))


def are_types(column: Column) -> bool:
    return share(column, is_only_type) >= 0.5 and share(column, states_type) >= 0.7


def mode_of(value: str) -> str | None:
    return found.value if len(value) < 40 and (found := work_mode(value)) else None


def are_modes(column: Column) -> bool:
    """Return True for a column of work modes. "Remote" alone may be a place or a board's name, and "Office" a trade."""
    if not share(column, MODE_WORD.search):  # spares most columns the rules
        return False
    modes = {mode_of(value) for value in column.values}
    return None not in modes and ("hybrid" in modes or len(modes) > 1) and not share(column, is_place)


def fits(column: Column, meaning: Meaning) -> bool:
    """Return True if the values allow what the name suggests."""
    field, is_strong = meaning.field, meaning.tier == STRONG
    if not column.values:
        return is_strong
    if column.is_object:
        return field in ("description", "tasks", "requirements", "benefits") and column.length > PROSE_CHARS
    if field in ("url", "apply_url", "company_logo"):
        return share(column, lambda value: LINK.match(value) or (is_strong and "/" in value)) > 0.5
    if field == "company_website":
        return share(column, lambda value: "." in value and not (BOARD.search(value) or API.match(value))) > 0.7
    if field in DATES:
        return not is_flag(column) if is_strong else share(column, is_date) > 0.5
    if field in ("latitude", "longitude", "days_ago"):
        return share(column, NUMBER.fullmatch) > 0.5
    if field == "remote_share":
        return is_share(column)
    if field in ("remote", "hybrid", "salary_is_estimate"):
        return is_flag(column)
    if field in ("id", "requisition_id", "occupation", "postcode", "company_size", "salary_min", "salary_max"):
        return True
    if field in ("salary", "experience"):
        return not is_flag(column) or set(column.values) <= {"0", "1"}
    if field == "employment_type" and "time" in column.name.lower():  # its values may be F and P
        return not set(column.values) & {"True", "False", "0", "1"}
    if field == "title":
        return is_words(column) and (is_strong or column.length < PROSE_CHARS)
    if field == "description" and not is_strong:
        return is_words(column) and column.length > 40
    if field == "languages":  # codes give the language of the text
        return column.length > 5 and (column.name.lower() != "language" or column.length > 9)
    if field == "location" and share(column, has_legal_form) >= 0.5:  # a scraper that read the wrong line
        return share(column, is_town) > 0.2
    if field == "region" and column.path[-1].lower() in ("state", "estado"):  # or the state that the ad is in
        return is_words(column) and not _is_status(column) and share(column, lambda v: len(v) < 4 or is_place(v)) > 0.3
    if field in ("seniority", "region", "country"):
        return is_words(column) and (field != "seniority" or share(column, has_digit) < 0.5) and not _is_status(column)
    return is_words(column)


def _is_status(column: Column) -> bool:
    return share(column, lambda value: value.lower() in STATUSES) > 0.4


def title_score(column: Column) -> float:
    return share(column, names_occupation) if column.length < PROSE_CHARS and is_words(column) else 0


@lru_cache(maxsize=4096)
def is_no_employer(value: str) -> bool:
    """Return True for an address, type, workload or date, which scrapers put in place of a missing employer."""
    if value.startswith(("http://", "https://")):
        return True
    if len(value) > 40:
        return False
    lower = value.lower()
    if is_only_type(lower) or WORKLOAD.fullmatch(lower):
        return True
    return has_digit(lower) and bool(DATE_SHAPE.fullmatch(lower)) and is_date(value)
