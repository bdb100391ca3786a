"""Word lists, and finding their phrases in one pass over a text."""

import tomllib
import unicodedata
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Generic, TypeVar

from ahocorasick_rs import AhoCorasick, Implementation, MatchKind

T = TypeVar("T")


def load_words(module_file: str, name: str = "words.toml") -> dict[str, Any]:
    return tomllib.loads(Path(module_file).with_name(name).read_text(encoding="utf-8"))


def listed(words: str) -> list[str]:
    """The entries of a comma-separated list in a data file."""
    return [entry for word in words.split(",") if (entry := unicodedata.normalize("NFC", word.strip()))]


def _in_word(character: str) -> bool:
    return (
        character.isalpha() and character < "\u0e00" or "\u1e00" <= character < "\u1f00"
    )  # Thai and CJK have no spaces


class Phrases(Generic[T]):
    """Lower-case phrases with their meanings. They match as whole words, or as a word's start if they end in "*"."""

    def __init__(self, meanings: Mapping[str, T]) -> None:
        self._entries = [(meaning, phrase.endswith("*")) for phrase, meaning in meanings.items()]
        self._search = AhoCorasick(
            [phrase.rstrip("*") for phrase in meanings],
            matchkind=MatchKind.LeftmostLongest,
            implementation=Implementation.DFA,
        ).find_matches_as_indexes

    def find(self, lower: str) -> Iterator[tuple[T, int, int]]:
        for index, start, end in self._search(lower.encode(errors="replace").decode()):
            meaning, is_stem = self._entries[index]
            if _in_word(lower[start]) and _in_word(lower[start - 1 : start]):
                continue
            if is_stem:
                while _in_word(lower[end : end + 1]):
                    end += 1
            elif _in_word(lower[end - 1]) and _in_word(lower[end : end + 1]):
                continue
            yield meaning, start, end
