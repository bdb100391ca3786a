"""Counts and lists, as messages give them."""

from collections.abc import Sequence


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def megabytes(size: int) -> str:
    return f"{size / 1e6:,.1f} MB"


def some(names: Sequence[str], most: int = 5) -> str:
    """
    >>> some(["ash", "elm", "oak"], most=2)
    'ash, elm and 1 more'
    """
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more
