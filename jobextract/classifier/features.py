"""Turns texts in any script into hashed features. Trained weights depend on every detail here."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from jobextract.lexicon import fold

_ASCII_SIGNS = re.sub(rb"[\w+#]", b"", bytes(range(128)))
_AS_SPACES = bytes.maketrans(_ASCII_SIGNS, b" " * len(_ASCII_SIGNS))
_OTHER_SIGN = re.compile(r"[^\x00-\x7f\w\u0900-\u0e7f]")  # `\w` lacks the vowel signs of Indic scripts and Thai
_SPACE = ord(" ")
_FIRST_APART = 0x590  # all but the Latin, Greek, Cyrillic and Armenian scripts
_FIRST_SYLLABIC = 0x1200  # from here on (Ethiopic, Chinese, Japanese, Korean) one character says as much as three
_LONGEST = 5
_WORD, _PAIR = _LONGEST, _LONGEST + 1
_KINDS = _LONGEST + 2  # of feature: each length of n-gram, the word and the pair
_MULTIPLIER, _SHIFT, _HALF = (np.array(number, np.uint64) for number in (0x9E3779B97F4A7C15, 29, 32))


def hash_features(texts: Sequence[str], bits: int) -> tuple[np.ndarray, np.ndarray]:
    """Hash each text's words, pairs of words and character n-grams. Case, accents and punctuation are ignored.

    Text `i` has the features `hashes[starts[i]:starts[i + 1]]`, each below `2 ** bits`.

    >>> hashes, starts = hash_features(["Café", "CAFE!", ""], 18)
    >>> starts.tolist(), hashes[:10].tolist() == hashes[10:].tolist()
    ([0, 10, 20, 20], True)
    """
    padded = list(map(_padded_words, texts))
    ends = list(accumulate(map(len, padded), initial=0))
    size = ends[-1]
    characters = np.frombuffer(("".join(padded) + " " * _LONGEST).encode("utf-32-le"), "<u4").astype(np.uint64)
    is_letter, highest = characters != _SPACE, characters.max()

    # A row for each position, and a column for each kind of feature.
    hashes, wanted = np.empty((size, _KINDS), np.uint64), np.zeros((size, _KINDS), bool)
    gram = _mix(characters[:size], hashes[:, 0])
    for last in range(1, _LONGEST):
        gram = _mix(gram + characters[last : last + size], hashes[:, last])
    wanted[:, 2] = in_one_word = is_letter[1 : size + 1]
    for last in range(3, _LONGEST):
        wanted[:, last] = in_one_word = in_one_word & is_letter[last - 1 : last - 1 + size]
    if highest >= _FIRST_SYLLABIC:
        _shorten_grams(wanted, characters >= _FIRST_SYLLABIC)

    firsts = (is_letter[1:] > is_letter[:-1]).nonzero()[0] + 1
    words = _mix(np.add.reduceat(hashes[:, 1] * is_letter[:size], firsts))  # a word is the sum of its bigrams
    hashes[:, _WORD][firsts], wanted[:, _WORD][firsts] = words, True
    seconds = firsts[1:]
    hashes[:, _PAIR][seconds], wanted[:, _PAIR][seconds] = _mix(_mix(words[:-1]) + words[1:]), is_letter[seconds - 2]

    kept = wanted.ravel().nonzero()[0]
    fractions = (hashes.take(kept) >> _HALF).view(np.int64)
    # Scripts with little training text have the first buckets to themselves, so that an unseen word adds less noise.
    apart, rest = 3 << bits - 4, 13 << bits - 4
    buckets = apart + (fractions * rest >> 32)
    if highest >= _FIRST_APART:
        is_apart = (np.maximum(characters[:size], characters[1 : size + 1]) >= _FIRST_APART)[kept // _KINDS]
        buckets = np.where(is_apart, fractions * apart >> 32, buckets)
    return buckets, kept.searchsorted([end * _KINDS for end in ends])


def _padded_words(text: str) -> str:
    """Return the folded words with one space between them and one at each end."""
    text = fold(text)
    if not text.isascii():
        text = _OTHER_SIGN.sub(" ", unicodedata.normalize("NFC", text))
    return f" {b' '.join(text.encode().translate(_AS_SPACES).split()).decode()} "


def _shorten_grams(wanted: np.ndarray, is_syllable: np.ndarray) -> None:
    """Want the n-grams of one to three characters, and no longer ones, where they hold a syllable."""
    has_syllable = np.zeros(len(wanted), bool)
    for last in range(_LONGEST):
        has_syllable |= is_syllable[last : last + len(wanted)]
        if last < 2:
            wanted[:, last] = has_syllable
        elif last > 2:
            wanted[:, last] &= ~has_syllable


def _mix(values: np.ndarray, out: np.ndarray | None = None) -> np.ndarray:
    mixed = values * _MULTIPLIER
    mixed ^= mixed >> _SHIFT
    result: np.ndarray = np.multiply(mixed, _MULTIPLIER, out)
    return result
