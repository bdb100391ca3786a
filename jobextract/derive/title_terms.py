"""Finds terms in a title, in any script."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from itertools import count
from typing import Generic, NamedTuple, TypeVar

from jobextract.lexicon import Phrases, fold, read_words
from jobextract.util.batches import ADS_AT_A_TIME

T = TypeVar("T")

_WORDS = read_words(__file__, "rule_words.toml").table("title_terms")
BREAK = "|"
_UNSPACED = "\u1200"  # from here on (Ethiopic, Japanese, Chinese) a term may stand anywhere in a word
_ENDINGS = frozenset(_WORDS["inflections"])
_SHORTEST_INFLECTED = 4
_GENDER = _WORDS.regex(r"(?<=[a-z])(?:[/*:_·]-?|\s?\(-?){gender_endings}\b\)?")
_TOKEN = re.compile(r"\.net\b|[a-z0-9]+(?:\+\+|#)?|[,;:|()\[\]–—]|\s-|-\s|[^\W\x00-\x7f]+")
_BREAKS = dict.fromkeys([*",;:()[]–—", " -", "- "], BREAK)


def _plain(text: str) -> str:
    """Fold the text, and compose again the Japanese and Korean characters that folding takes apart."""
    return text.lower() if text.isascii() else unicodedata.normalize("NFC", fold(text).replace("\xad", ""))


@lru_cache(maxsize=2 * ADS_AT_A_TIME)  # the level and the role read the same title
def fold_title(title: str) -> str:
    """Return a title's words without accents and gender endings, between spaces. Punctuation becomes a break.

    >>> fold_title("Ingeniero/a de Datos (C++)")
    ' ingeniero de datos | c++ | '
    """
    tokens = _TOKEN.findall(_GENDER.sub("", _plain(title)))
    return f" {' '.join(map(_BREAKS.get, tokens, tokens))} "


def split_terms(written: str) -> list[str]:
    """Return a comma-separated list as folded terms, which keep their stars."""
    spaced = " ".join(_plain(written).replace("-", " ").replace("/", " ").replace("&", " ").replace("'", " ").split())
    return [term for term in map(str.strip, spaced.split(",")) if term.strip("* ")]


class TermMatch(NamedTuple, Generic[T]):
    start: int
    end: int
    meaning: T


class TitleTerms(Generic[T]):
    """Finds terms as whole words, plural or feminine too. A star lets the word go on at that end."""

    def __init__(self, terms: Iterable[tuple[str, T]]) -> None:
        self._entries = list(terms)
        patterns = [
            term.strip("*") if term[0] == "*" or term[0] >= _UNSPACED else " " + term.rstrip("*")
            for term, _ in self._entries
        ]
        self._phrases = Phrases(zip(patterns, count()), overlapping=True)

    def find(self, folded: str) -> list[TermMatch[T]]:
        """Return the matches in a folded title from left to right, without those inside a longer one."""
        found = []
        for index, start, end in self._phrases.find(folded, whole_words=False):
            term = self._entries[index][0]
            ending = ""
            if folded[end] != " " and term[-1] != "*" and term[-1] < _UNSPACED:
                ending = folded[end : folded.index(" ", end)]
                if len(term) < _SHORTEST_INFLECTED or ending not in (_ENDINGS if len(term) > 5 else ("s",)):
                    continue
                end += len(ending)
            found.append((start + (folded[start] == " "), -end, len(ending), index))
        matches: list[TermMatch[T]] = []
        kept = (0, 0, 0)
        for start, back, inflection, index in sorted(found):
            if back < kept[1] or (start, back, inflection) == kept:  # one term may have several meanings
                kept = (start, back, inflection)
                matches.append(TermMatch(start, -back, self._entries[index][1]))
        return matches
