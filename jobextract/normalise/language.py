"""Detects a text's language by its script, or by how many of each language's commonest words it has."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import chain

from jobextract.lexicon import read_words
from jobextract.normalise.words import as_text

SAMPLES = ((60, 5), (150, 8), (400, 12))  # characters a piece, and pieces; a larger sample is read only in doubt
FEWEST_WORDS = 6
FEWEST_CHARACTERS = 10  # of a script that names its language
SCRIPT_SHARE = 0.2  # of all characters; such scripts are dense, and their ads are full of English terms
KANA_SHARE = 0.1  # of the characters of a Japanese text
SURE_LEAD = 5  # words more than the next language has
FEWEST_COMMON = 2  # different words
COMMON_SHARE = 0.06  # of all words; fewer are there by chance, in a language that is not listed
WORD = re.compile(r"(?<![\w.@/])[^\W\d_]+")  # not the "com" of an address
BEYOND_LATIN = re.compile("[\u0370-\u1dff\u3040-\ud7af]")


def detect_language(text: object) -> str | None:
    """Return the ISO 639-1 code of most of the text, or None if it is too short to tell or only names.

    >>> detect_language("Je werkt samen met vijf collega's in ons magazijn."), detect_language("Java Developer")
    ('nl', None)
    """
    for sample in _samples(as_text(text)):
        if not sample.isascii() and (code := _by_script(sample)):
            return code
        words = WORD.findall(sample.lower())
        best, most, lead = _tally(map(_languages_by_word().get, words))
        if lead >= max(SURE_LEAD, most / 2):
            return best
    best, most, lead = _tally(map(_languages_of, words))
    different = len({word for word in words if best in _languages_of(word)})
    is_enough = len(words) >= FEWEST_WORDS and different >= FEWEST_COMMON and most >= COMMON_SHARE * len(words)
    return best if is_enough and lead >= (1 if different > FEWEST_COMMON else 2) else None


def _tally(votes: Iterable[list[str] | None]) -> tuple[str, int, int]:
    """Return the language with most votes, their number, and its lead over the next."""
    counts = Counter(chain.from_iterable(filter(None, votes)))
    (best, most), (_, second), *_ = [*counts.most_common(2), ("", 0), ("", 0)]
    return best, most, most - second


@lru_cache(maxsize=8192)
def _languages_of(word: str) -> list[str]:
    """Return the languages that list a word, else those that have a rare letter of it."""
    if word in _languages_by_word() or word.isascii():
        return _languages_by_word().get(word, [])
    letters = read_words(__file__, "language.toml").data["letters"]
    return [code for code, own in letters.items() if not set(word).isdisjoint(own)]


def language_by_letters(texts: Iterable[str], least: int) -> str | None:
    """Return the language whose rare letters nearly all the texts with such letters have, if `least` texts do.

    >>> language_by_letters(["Satış Uzmanı", "Baker", "İş Analisti"], 2), language_by_letters(["São João", "Señor"], 1)
    ('tr', None)
    """
    letters: dict[str, str] = read_words(__file__, "language.toml").data["letters"]
    rare = set("".join(letters.values()))
    found = [each for text in texts if (each := rare.intersection(text.lower()))]
    counts = {code: sum(each.issubset(own) for each in found) for code, own in letters.items()}
    best = max(counts, key=lambda code: (counts[code], -len(letters[code])))
    return best if counts[best] >= max(least, 0.8 * len(found)) else None


def _samples(text: str) -> Iterator[str]:
    """Yield ever larger samples. Pieces come from all over the text, since an ad may open in another language."""
    for size, count in SAMPLES:
        if len(text) <= size * count:
            yield text
            return
        step = len(text) // count
        pieces = (text[start : start + size] for start in range((step - size) // 2, step * count, step))
        yield " ".join(piece.partition(" ")[2].rpartition(" ")[0] or piece for piece in pieces)  # whole words


def _by_script(text: str) -> str | None:
    letters = "".join(BEYOND_LATIN.findall(text))
    if len(letters) < max(FEWEST_CHARACTERS, SCRIPT_SHARE * len(text)):
        return None
    counts = Counter({code: len(script.findall(letters)) for code, script in _scripts().items()})
    if counts["ja"] >= KANA_SHARE * len(letters):
        counts["ja"] += counts.pop("zh")
    code, count = counts.most_common(1)[0]
    return code if count > len(letters) / 2 else None


@cache
def _scripts() -> dict[str, re.Pattern[str]]:
    ranges = read_words(__file__, "language.toml").data["scripts"]
    return {code: re.compile(f"[{letters}]") for code, letters in ranges.items()}


@cache
def _languages_by_word() -> dict[str, list[str]]:
    languages = defaultdict(list)
    for word, code in read_words(__file__, "language.toml").table("words").entries():
        languages[word].append(code)
    return dict(languages)
