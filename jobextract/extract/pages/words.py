"""Finds the words of words/ in a page."""

import re
from functools import cache

from jobextract.lexicon import Phrases, WordLists, read_words, squash

BETWEEN_PARTS = re.compile(r"\s+[-–—|·•»]\s+|\s*[|｜]\s*|\s+::\s+|(?<=[一-鿿])-(?=[一-鿿])")  # of a page's title
TAG = re.compile("<[^<>]*>?")  # perhaps cut off
LABEL_CHARS = 40
SEPARATORS = bytes.maketrans(b"_-\t\n\r", b"     ")  # of the words in class names


def page_words(file: str) -> WordLists:
    return read_words(__file__, f"words/{file}.toml")


@cache
def kinds(file: str) -> dict[str, str]:
    """Return, for each squashed entry of a file, the name of its list."""
    return {squash(entry): name for entry, name in page_words(file).entries()}


def label_of(letters: str) -> str | None:
    """Return the kind of fact that a squashed label names."""
    return kinds("labels").get(letters.lstrip("0123456789"))


pattern = cache(page_words("patterns").pattern)


@cache
def phrases(name: str) -> Phrases[None]:
    """Return a searcher for one list of words/patterns.toml."""
    return Phrases([(phrase, None) for phrase in page_words("patterns")[name]], long_texts=True)


def has_stem(name: str, text: str) -> bool:
    """Return True if the text holds any entry of the list `name` in words/patterns.toml, also inside a word."""
    return bool(text and phrases(name).search(text.encode()))


@cache
def _element_words() -> Phrases[str]:
    forms = {
        f" {entry.replace(' ', joint)} ".replace(" *", "").replace("* ", ""): kind
        for entry, kind in page_words("elements").entries()
        for joint in (" ", "")
    }
    return Phrases(forms.items(), overlapping=True, long_texts=True)


def element_kinds(names: str) -> tuple[str, ...]:
    """Return the lists of words/elements.toml that have a word in an element's lower-case names.

    >>> element_kinds("row js-cookie_bar"), element_kinds("menus")
    (('boilerplate',), ())
    """
    words = _element_words()
    found = words.search(f" {names} ".encode().translate(SEPARATORS))
    return tuple(words.meanings[index] for index, _, _ in found) if found else ()


@cache
def _searcher() -> Phrases[str]:
    # bytes.lower() leaves all but ASCII alone, so other alphabets need their capitals listed.
    kind_of = {
        form.encode().lower(): kind
        for phrase, kind in page_words("cues").entries()
        for form in (phrase, phrase.capitalize(), phrase.upper())
    }
    return Phrases(kind_of.items(), long_texts=True)


def cues(text: bytes) -> list[tuple[str, int, int]]:
    """Return the kind, start and end of each phrase of words/cues.toml in `text`."""
    searcher = _searcher()
    return [(searcher.meanings[index], start, end) for index, start, end in searcher.search(text.lower())]


def cue_kinds(text: bytes) -> set[str]:
    """Return the names of the lists in words/cues.toml that have a phrase in `text`."""
    return _searcher().meanings_in(text.lower())
