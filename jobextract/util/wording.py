"""Counts and lists, as messages give them."""

from collections.abc import Iterable, Sequence


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def file_size(size: int) -> str:
    """Format a number of bytes for a reader.

    >>> file_size(0), file_size(14_200), file_size(1_250_000_000)
    ('0 bytes', '14,200 bytes', '1,250.0 MB')
    """
    return counted(size, "byte") if size < 100_000 else f"{size / 1e6:,.1f} MB"


def some(names: Sequence[str], most: int = 5) -> str:
    """List the first few items, and count the rest.

    >>> some(["ash", "elm", "oak"], most=2)
    'ash, elm and 1 more'
    """
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def did_you_mean(typed: str, known: Iterable[str]) -> str:
    """Return a sentence that suggests the nearest known name, or "" if none is near.

    >>> did_you_mean("Exprot", ["export", "sql"])
    ' Did you mean export?'
    """
    from difflib import get_close_matches

    names = {name.casefold(): name for name in known}
    return "".join(f" Did you mean {names[near]}?" for near in get_close_matches(typed.casefold(), names, 1, 0.7))
