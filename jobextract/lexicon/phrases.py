"""Finds many phrases in one pass over a text."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Generic, TypeVar

from ahocorasick_rs import BytesAhoCorasick, Implementation, MatchKind

from jobextract.lexicon.folding import lowered, lowered_utf8

T = TypeVar("T")

_LETTER = "[a-zß-öø-ɏͰ-ԯא-תء-يḀ-ỿ]"  # of the scripts that put spaces between words
_IN_WORD = re.compile(f"(?<={_LETTER}){_LETTER}").match
_GLUED = re.compile("(?<=[a-z])[A-Z][a-z]").match
_ENDING = re.compile(f"{_LETTER}{{1,30}}").match
_LARGEST_DFA = 5000  # phrases; with more, building the fastest automaton takes longer than it saves


def is_unspaced(character: str) -> bool:
    """Return True for a letter of Thai, Japanese, Chinese or Korean, which put no spaces around a phrase."""
    return character >= "\u3005" or "\u0e01" <= character <= "\u0e5b"


class Phrases(Generic[T]):
    """A set of phrases, each with a meaning. Of phrases that overlap, the leftmost and then the longest matches.

    With `overlapping`, all of them match. `long_texts` makes the search faster and building it slower.
    """

    def __init__(
        self, entries: Iterable[tuple[str | bytes, T]], *, overlapping: bool = False, long_texts: bool = False
    ) -> None:
        pairs = list(entries)
        self._phrases, self.meanings = [phrase for phrase, _ in pairs], [meaning for _, meaning in pairs]
        self._overlapping = overlapping
        fastest = Implementation.DFA if len(pairs) <= _LARGEST_DFA else Implementation.ContiguousNFA
        self._search = BytesAhoCorasick(
            [phrase.strip("*").encode() if isinstance(phrase, str) else phrase for phrase in self._phrases],
            MatchKind.Standard if overlapping else MatchKind.LeftmostLongest,
            fastest if long_texts else Implementation.NoncontiguousNFA,
        ).find_matches_as_indexes

    def search(self, data: bytes | memoryview) -> list[tuple[int, int, int]]:
        """Return each match in UTF-8 bytes as its index in `meanings`, its start and its end."""
        return self._search(data, self._overlapping)

    def meanings_in(self, data: bytes) -> set[T]:
        """Return the meanings of the phrases that occur anywhere in UTF-8 bytes."""
        meanings = self.meanings
        return {meanings[match[0]] for match in self._search(data, self._overlapping)}

    def find(self, text: str, whole_words: bool = True) -> Iterator[tuple[T, int, int]]:
        """Yield the meaning, start and end of each phrase in a lower-case text. A "*" lets the word go on at that end.

        >>> list(Phrases([("stage", 1), ("teilzeit*", 2)]).find("büro in teilzeitarbeit, backstage"))
        [(2, 8, 22)]
        """
        data = text.encode(errors="replace")
        return iter(self._located(self._search(data, self._overlapping), text, data, whole_words, ""))

    def find_any_case(self, text: str, whole_words: bool = True, glued: bool = False) -> list[tuple[T, int, int]]:
        """Return what `find` yields for the text in lower case.

        With `glued`, a capital after a small letter also starts a word.

        >>> Phrases([("full-time", 1)]).find_any_case("Full-timePay", glued=True)
        [(1, 0, 9)]
        """
        data = lowered_utf8(text)
        matches = self._search(data, self._overlapping)
        return self._located(matches, lowered(text), data, whole_words, text if glued else "") if matches else []

    def _located(
        self, matches: list[tuple[int, int, int]], text: str, data: bytes, whole_words: bool, as_written: str
    ) -> list[tuple[T, int, int]]:
        """Convert the matches in `data` to spans of `text`, and leave out those that are part of a longer word."""
        found = []
        is_ascii, end, read_to = len(data) == len(text), 0, 0
        for index, byte_start, byte_end in matches:
            if is_ascii:
                start, end = byte_start, byte_end
            else:  # matches come in the order of their ends
                end, read_to = end + len(data[read_to:byte_end].decode()), byte_end
                start = end - self._lengths[index]
            phrase = self._phrases[index]
            if not whole_words:
                found.append((self.meanings[index], start, end))
            elif phrase[0] != "*" and _IN_WORD(text, start) and not (as_written and _GLUED(as_written, start)):
                continue
            elif phrase[-1] == "*":
                found.append((self.meanings[index], start, ending.end() if (ending := _ENDING(text, end)) else end))
            elif not _IN_WORD(text, end) or (as_written and _GLUED(as_written, end)):
                found.append((self.meanings[index], start, end))
        return found

    @cached_property
    def _lengths(self) -> list[int]:
        return [len(phrase.strip("*") if isinstance(phrase, str) else phrase.decode()) for phrase in self._phrases]
