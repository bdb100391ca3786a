"""Finds many phrases in one pass over a text."""

import re
from collections.abc import Iterable, Iterator
from typing import Generic, TypeVar

from ahocorasick_rs import BytesAhoCorasick, Implementation, MatchKind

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

    def find(self, text: str, whole_words: bool = True, as_written: str = "") -> Iterator[tuple[T, int, int]]:
        """Yield the meaning, start and end of each phrase in a lower-case text. A "*" lets the word go on at that end.

        Given the text `as_written`, a capital after a small letter also starts a word: "Full-timePay".

        >>> list(Phrases([("stage", 1), ("teilzeit*", 2)]).find("büro in teilzeitarbeit, backstage"))
        [(2, 8, 22)]
        """
        data = text.encode(errors="replace")
        is_ascii, end, read_to = len(data) == len(text), 0, 0
        for index, byte_start, byte_end in self._search(data, self._overlapping):
            if is_ascii:
                start, end = byte_start, byte_end
            else:  # matches come in the order of their ends
                end, read_to = end + len(data[read_to:byte_end].decode()), byte_end
                start = end - len(data[byte_start:byte_end].decode())
            phrase = self._phrases[index]
            if not whole_words:
                yield self.meanings[index], start, end
            elif (phrase[0] == "*" or not _IN_WORD(text, start) or _GLUED(as_written, start)) and (
                phrase[-1] == "*" or not _IN_WORD(text, end) or _GLUED(as_written, end)
            ):
                ending = _ENDING(text, end) if phrase[-1] == "*" else None
                yield self.meanings[index], start, ending.end() if ending else end
