"""Word lists, and finding their phrases in one pass over a text."""

import re
import tomllib
import unicodedata
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Generic, TypeVar

from ahocorasick_rs import BytesAhoCorasick, Implementation, MatchKind

T = TypeVar("T")

_LETTER = "[a-zß-öø-ɏͰ-ԯḀ-ỿ]"  # of the scripts that put spaces between words
IN_WORD = re.compile(f"(?<={_LETTER}){_LETTER}").match
ENDING = re.compile(f"{_LETTER}{{1,30}}").match


def load_words(module_file: str, name: str = "words.toml") -> dict[str, Any]:
    return tomllib.loads(Path(module_file).with_name(name).read_text(encoding="utf-8"))


def listed(words: str) -> list[str]:
    """The entries of a comma-separated list in a data file."""
    return [entry for word in words.split(",") if (entry := unicodedata.normalize("NFC", word.strip()))]


class Phrases(Generic[T]):
    """Lower-case phrases with their meanings. They match as whole words, or as a word's start if they end in "*"."""

    def __init__(self, meanings: Mapping[str, T]) -> None:
        self._entries = [(phrase.rstrip("*"), meaning, phrase.endswith("*")) for phrase, meaning in meanings.items()]
        self._search = BytesAhoCorasick(
            [phrase.encode() for phrase, _, _ in self._entries],
            matchkind=MatchKind.LeftmostLongest,
            implementation=Implementation.DFA,
        ).find_matches_as_indexes

    def find(self, lower: str) -> Iterator[tuple[T, int, int]]:
        """Each phrase's meaning, start and end."""
        end = 0
        for index, _, _ in self._search(lower.encode(errors="replace")):
            phrase, meaning, is_stem = self._entries[index]
            start = lower.index(phrase, end)  # the search counts bytes, not characters
            end = start + len(phrase)
            if IN_WORD(lower, start) or (not is_stem and IN_WORD(lower, end)):
                continue
            ending = ENDING(lower, end) if is_stem else None
            yield meaning, start, ending.end() if ending else end
