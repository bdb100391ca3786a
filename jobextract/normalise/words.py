"""Converts cells to text, and caches the results of rules that read whole ads."""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Any, TypeVar, cast

from jobextract.util.batches import ADS_AT_A_TIME

Rule = TypeVar("Rule", bound=Callable[..., Any])

CACHED_TEXTS = 2048
SHORT_CHARS = 200  # titles and labels have a cache of their own, so that they push out no description
LONG_CHARS = 12_000  # longer texts would fill the memory, so they are kept only for a batch
LONGEST_CHARS = 100_000  # and these not at all


def as_text(value: object) -> str:
    """Return a cell as stripped text. None, NaN, NaT and pandas' NA are empty.

    >>> as_text(float("nan")), as_text(" Leeds "), as_text(12.0)
    ('', 'Leeds', '12')
    """
    if isinstance(value, str):
        return value.strip()
    if value is None or type(value).__name__ in ("NAType", "NaTType"):
        return ""
    if isinstance(value, float):
        return "" if value != value else str(int(value) if value.is_integer() else value)
    return str(value)


def as_texts(value: object) -> list[str]:
    """Return one label or several, as a list without empty ones."""
    if isinstance(value, (list, tuple)):
        return list(filter(None, map(as_text, value))) if value else []
    return [text] if (text := as_text(value)) else []


def cached_by_text(rule: Rule) -> Rule:
    """Cache a rule's results for recent texts, since ads come again: each night, and once for each of their towns.

    The rule takes the text first, depends on its arguments alone, and returns something that nobody changes.
    """
    short, usual, long = (lru_cache(maxsize=size)(rule) for size in (CACHED_TEXTS, CACHED_TEXTS, ADS_AT_A_TIME))

    @wraps(rule)
    def call(text: str, *others: object) -> object:
        length = len(text)
        if length < LONG_CHARS:
            return (short if length < SHORT_CHARS else usual)(text, *others)
        return (long if length < LONGEST_CHARS else rule)(text, *others)

    return cast(Rule, call)
