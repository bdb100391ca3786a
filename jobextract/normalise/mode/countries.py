"""Finds where applicants for a remote job may live."""

import re
from functools import cache

from jobextract.lexicon import Phrases, lowered
from jobextract.normalise.mode.tags import WORDS
from jobextract.normalise.place import country_code, parse_locations
from jobextract.normalise.place.words import WORDS as PLACE_WORDS
from jobextract.normalise.words import as_text, as_texts
from jobextract.schema import Found, Method
from jobextract.util.limits import LINE_CHARS

MOST_PHRASES = 20
NAMES = WORDS.regex(r"(?:(?:U\.[SK]\.(?:A\.)?|[A-ZÀ-Ý][\w'-]*|{country_joiners})(?!\w)[ ,/&]*){1,30}")
TIME_ZONE = re.compile(r"(?i)(?:^|(?<=[,;(]))[^,;(]*time ?zones?")
NEGATION = WORDS.regex(r"\b{residence_denial}\b[^.\n]*$")


def remote_countries(stated: object = None, text: object = None, location: object = None) -> list[Found[str]]:
    """Return the countries that the employer's field names, else a place that is wider than a town, else the text.

    Ask only of a remote job. An empty list means that the ad does not say, or names a continent or "anywhere".

    >>> [found.value for found in remote_countries(location="Remote (Spain or Portugal)")]
    ['ES', 'PT']
    """
    if labels := as_texts(stated):
        return _distinct(_in_list(labels, "structured"))
    return _distinct(_in_list(as_texts(location), "rule") or _in_text(as_text(text)))


def _in_list(items: list[str], method: Method) -> list[Found[str]]:
    """Return the countries in a list. With a continent in it there are none, as the rest would mislead."""
    if any(_continent().search(item[:LINE_CHARS]) for item in items):
        return []
    return [found for item in items for found in _named(item, method)]


@cache
def _continent() -> re.Pattern[str]:
    """Compile a search for a continent that does not merely introduce its countries, as "EMEA - Germany" does."""
    return PLACE_WORDS.regex(r"(?i)(?<!south )\b{continents}\b(?! ?(?:[(:–-]|time))")


def _distinct(countries: list[Found[str]]) -> list[Found[str]]:
    first: dict[str, Found[str]] = {}
    for found in countries:
        first.setdefault(found.value, found)
    return list(first.values())


@cache
def _zones() -> list[tuple[re.Pattern[str], list[str]]]:
    zones = PLACE_WORDS.table("zones").lists().items()
    return [(re.compile(rf"\b(?:{names.replace(', ', '|')})\b(?! ?time)"), codes) for names, codes in zones]


def _named(words: str, method: Method) -> list[Found[str]]:
    words = words[:LINE_CHARS]
    if "zone" in words.lower():
        words = TIME_ZONE.sub("", words)
    if method == "structured" and (code := country_code(words)):
        return [Found(code, words, method)]
    codes = [place.country for place in parse_locations(words) if method == "structured" or not place.city]
    codes += [code for zone, members in _zones() if zone.search(words) for code in members]
    return [Found(code, words, method) for code in codes if code]


@cache
def _residence() -> Phrases[None]:
    return Phrases([(f"{phrase} ", None) for phrase in PLACE_WORDS["residence"]], long_texts=True)


def _in_text(text: str) -> list[Found[str]]:
    lower, found = lowered(text), []
    for _, start, end in _residence().find_any_case(text, whole_words=False)[:MOST_PHRASES]:
        names = NAMES.match(text, end)
        if names and not NEGATION.search(lower[max(0, start - 40) : start]):
            found += [Found(each.value, text[start : names.end()].strip(" ,")) for each in _in_list([names[0]], "rule")]
    return found
