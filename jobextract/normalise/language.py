"""Detects a text's language by its script, or by how many of each language's commonest words it has."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, lru_cache
from itertools import filterfalse, repeat

from jobextract.lexicon import non_ascii, read_words
from jobextract.normalise.words import as_text, cached_by_text

SAMPLES = ((60, 5), (150, 8), (400, 12))  # characters a piece, and pieces; a larger sample is read only in doubt
FEWEST_WORDS = 6
FEWEST_CHARACTERS = 10  # of a script that names its language
SCRIPT_SHARE = 0.2  # of all characters; such scripts are dense, and their ads are full of English terms
KANA_SHARE = 0.1  # of the characters of a Japanese text
SURE_LEAD = 5  # words more than the next language has
SURE_RATIO = 4  # of that lead to the words against it, where two languages share most of theirs
FEWEST_COMMON = 2  # different words
COMMON_SHARE = 0.06  # of all words; fewer are there by chance, in a language that is not listed
WORD = re.compile(r"(?<![\w.@/])[^\W\d_]+")  # not the "com" of an address
BEYOND_LATIN = re.compile("[\u0370-\u1dff\u3040-\ud7af]+")

Votes = str  # a character for each language: its place in `_languages`. A string is the quickest to count in


def detect_language(text: object) -> str | None:
    """Return the ISO 639-1 code of most of the text, or None if it is too short to tell or only names.

    >>> detect_language("Je werkt samen met vijf collega's in ons magazijn."), detect_language("Java Developer")
    ('nl', None)
    """
    return _language_of(as_text(text))


@cached_by_text
def _language_of(text: str) -> str | None:
    votes = _votes_by_word()
    for sample in _samples(text):
        if not sample.isascii() and (code := _by_script(sample)):
            return code
        words = _words(sample)
        cast = list(filter(None, map(votes.get, words)))
        best, most, lead = _tally(cast)
        if lead >= SURE_LEAD and (lead >= most / 2 or lead >= _votes_against(best, cast) * SURE_RATIO):
            return _languages()[ord(best)]
    voters = {
        word: votes.get(word) or _votes_by_letters(word) for word in set(words) if word in votes or not word.isascii()
    }
    best, most, lead = _tally(map(voters.get, words, repeat("")))
    different = sum(best in each for each in voters.values())
    is_enough = len(words) >= FEWEST_WORDS and different >= FEWEST_COMMON and most >= COMMON_SHARE * len(words)
    return _languages()[ord(best)] if is_enough and lead >= (1 if different > FEWEST_COMMON else 2) else None


def _words(text: str) -> list[str]:
    """Return the words in lower case, in any order. Only those beside a sign need the slow regular expression."""
    pieces = text.lower().split()
    return [*filter(str.isalpha, pieces), *WORD.findall(" ".join(filterfalse(str.isalpha, pieces)))]


def _tally(votes: Iterable[Votes]) -> tuple[Votes, int, int]:
    """Return the language with most votes, their number, and its lead over the next."""
    cast = "".join(votes)
    languages = list(set(cast))
    counts = list(map(cast.count, languages))
    second, most = sorted([0, 0, *counts])[-2:]
    best = languages[counts.index(most)] if most else ""
    return best, most, most - second


def _votes_against(language: Votes, cast: list[Votes]) -> int:
    """Return the most votes that another language gets from the words which this one lacks."""
    return _tally(votes for votes in cast if language not in votes)[1]


@lru_cache(maxsize=8192)
def _votes_by_letters(word: str) -> Votes:
    """Return the languages that have a rare letter of the word."""
    return "".join(set().union(*map(_votes_by_letter().get, word, repeat(""))))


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
        pieces = [text[start : start + size] for start in range((step - size) // 2, step * count, step)]
        yield " ".join([piece.partition(" ")[2].rpartition(" ")[0] or piece for piece in pieces])  # whole words


def _by_script(text: str) -> str | None:
    letters = "".join(BEYOND_LATIN.findall(non_ascii(text)))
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
def _languages() -> list[str]:
    lists = read_words(__file__, "language.toml").data
    return [*lists["words"] | lists["letters"]]


@cache
def _votes_by_word() -> dict[str, Votes]:
    return _as_votes(read_words(__file__, "language.toml").table("words").lists())


@cache
def _votes_by_letter() -> dict[str, Votes]:
    return _as_votes(read_words(__file__, "language.toml").data["letters"])


def _as_votes(by_language: Mapping[str, Iterable[str]]) -> dict[str, Votes]:
    votes: dict[str, Votes] = {}
    for code, entries in by_language.items():
        vote = chr(_languages().index(code))
        for entry in entries:
            votes[entry] = votes.get(entry, "") + vote
    return votes
