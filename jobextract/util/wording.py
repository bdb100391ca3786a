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
    """Return a sentence that suggests the nearest known name, or those that begin with the typed word, or "".

    >>> did_you_mean("Exprot", ["export", "sql"]), did_you_mean("pay", ["pay_min", "pay_max", "payroll"])
    (' Did you mean export?', ' Did you mean pay_min or pay_max?')
    """
    from difflib import get_close_matches

    names = {name.casefold(): name for name in known}
    longer = [name for name in names if name.startswith(f"{typed.casefold()}_")]
    near = (
        get_close_matches(typed.casefold(), names, 1, 0.9)
        or longer[:3]
        or get_close_matches(typed.casefold(), names, 1, 0.7)
    )
    return f" Did you mean {' or '.join(names[name] for name in near)}?" if near else ""
