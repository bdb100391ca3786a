"""Turns texts in any script into hashed features. Trained weights depend on every detail here."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np

from jobextract.lexicon import fold

_NOT_IN_WORD = re.compile(r"[^\w+#\u0900-\u0e7f]+")  # `\w` lacks the vowel signs of Indic scripts and Thai
_SPACE = ord(" ")
_FIRST_APART = 0x590  # all but the Latin, Greek, Cyrillic and Armenian scripts
_FIRST_SYLLABIC = 0x1200  # from here on (Ethiopic, Chinese, Japanese, Korean) one character says as much as three
_LONGEST = 5
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def hash_features(texts: Sequence[str], bits: int) -> tuple[np.ndarray, np.ndarray]:
    """Hash each text's words, pairs of words and character n-grams. Case, accents and punctuation are ignored.

    Text `i` has the features `hashes[starts[i]:starts[i + 1]]`, each below `2 ** bits`.

    >>> hashes, starts = hash_features(["Café", "CAFE!", ""], 18)
    >>> starts.tolist(), hashes[:10].tolist() == hashes[10:].tolist()
    ([0, 10, 20, 20], True)
    """
    padded = [f" {_words(text)} " for text in texts]
    ends = np.cumsum([0, *map(len, padded)])
    size = int(ends[-1])
    characters = np.frombuffer(("".join(padded) + " " * _LONGEST).encode("utf-32-le"), "<u4").astype(np.uint64)
    is_letter, is_syllable = characters != _SPACE, characters >= _FIRST_SYLLABIC

    # A row for each position; a column for each length of n-gram, then one for the word and one for the pair.
    hashes, wanted = np.zeros((size, _LONGEST + 2), np.uint64), np.zeros((size, _LONGEST + 2), bool)
    gram, in_one_word, has_syllable = np.zeros(size, np.uint64), np.ones(size, bool), np.zeros(size, bool)
    for last in range(_LONGEST):
        hashes[:, last] = gram = _mix(gram + characters[last : last + size])
        has_syllable |= is_syllable[last : last + size]
        if last >= 2:
            in_one_word &= is_letter[last - 1 : last - 1 + size]
        wanted[:, last] = in_one_word & (has_syllable if last < 2 else last == 2 or ~has_syllable)

    firsts = np.flatnonzero(is_letter[1:] & ~is_letter[:-1]) + 1
    words = _mix(np.add.reduceat(hashes[:, 1] * is_letter[:size], firsts))  # a word is the sum of its bigrams
    hashes[firsts, -2], wanted[firsts, -2] = words, True
    hashes[firsts[1:], -1], wanted[firsts[1:], -1] = _mix(_mix(words[:-1]) + words[1:]), is_letter[firsts[1:] - 2]

    kept = np.flatnonzero(wanted)
    # Scripts with little training text have the first buckets to themselves, so that an unseen word adds less noise.
    is_apart = (np.maximum(characters[:size], characters[1 : size + 1]) >= _FIRST_APART)[kept // (_LONGEST + 2)]
    apart, rest = 3 << bits - 4, 13 << bits - 4
    fractions = (hashes.ravel()[kept] >> np.uint64(32)).astype(np.int64)
    buckets = np.where(is_apart, fractions * apart >> 32, apart + (fractions * rest >> 32))
    return buckets, kept.searchsorted(ends * (_LONGEST + 2))


def _words(text: str) -> str:
    return _NOT_IN_WORD.sub(" ", unicodedata.normalize("NFC", fold(text))).strip()


def _mix(values: np.ndarray) -> np.ndarray:
    mixed: np.ndarray = values * _MULTIPLIER
    mixed ^= mixed >> np.uint64(29)
    mixed *= _MULTIPLIER
    return mixed
