"""The word lists in words/, as sets and patterns."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

NOT_LETTERS = re.compile(r"[\W_]+")


@cache
def load(file: str) -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parent / "words" / f"{file}.toml").read_text(encoding="utf-8"))


@cache
def phrases(file: str, name: str) -> tuple[str, ...]:
    """A list is one string, its entries parted by `|` or a line break."""
    return tuple(entry.strip() for entry in re.split(r"[|\n]", load(file)[name]) if entry.strip())


@cache
def kinds(file: str) -> dict[str, str]:
    """The name of the list that each squashed entry of a file is in."""
    return {squash(entry): name for name in load(file) for entry in phrases(file, name)}


@cache
def pattern(name: str) -> re.Pattern[str]:
    """One of patterns.toml's expressions, for lower-case text. Each line is an alternative."""
    return re.compile("|".join(line.strip() for line in load("patterns")[name].strip().splitlines()))


def squash(text: str) -> str:
    """Only the letters and digits, in lower case, so that spellings of one phrase compare equal.

    >>> squash("Location(s):"), squash("job_title")
    ('locations', 'jobtitle')
    """
    return NOT_LETTERS.sub("", text.casefold())
