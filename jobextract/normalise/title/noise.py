"""Recognises the parts of a title that are not the job's name: its place, its pay, and calls for attention."""

import math
import re
from functools import lru_cache

from jobextract.lexicon import read_words
from jobextract.normalise.place import parse_location
from jobextract.normalise.place.mentions import scan
from jobextract.normalise.place.words import common_keys
from jobextract.normalise.words import as_text
from jobextract.schema import Place

WORDS = read_words(__file__)
PAY_WORDS, MODES, PLACE_WORDS, SMALL_WORDS, OPENERS = (
    set(WORDS[name]) for name in ("pay_words", "modes", "place_words", "small_words", "tail_openers")
)
PAY = WORDS.pattern("pay", re.I)
ATTENTION = WORDS.regex(r"\W*{attention}\W*", re.I)
MODE_PHRASE = re.compile(r"\b(?:on.site|from home|home.(?:office|based))\b")
NOT_PAY = WORDS.regex(r"\d ?{millions}\b", re.I)
WORD = re.compile(r"[^\W\d_]+")
CLOSES_QUOTE = re.compile(r"""\A[^"„“«»‘']*\w["“”»«’'](?!\w)""")
NAME_BREAK = re.compile(r"[,;/|()]| - ")
NOT_PLACES = set(WORDS["not_places"])
NEARBY = 0.3  # degrees, about 30 km
LONGEST_TAIL = 8  # words


class Noise:
    """Tells what to drop from the title of an ad that is set in `places`."""

    def __init__(self, places: list[Place | str]) -> None:
        self._places = [place for place in places if isinstance(place, Place)]
        written = [as_text(place) for place in places if not isinstance(place, Place)]
        written += [name for at in self._places for name in (at.city, at.region, at.country, at.text) if name]
        self._names = _names_in(",".join(written))

    def is_all(self, part: str) -> bool:
        """Return True if a part that stands between separators or in brackets can go."""
        if not WORD.search(part):
            return not re.search(r"\d", part) or PAY.search(part) is not None
        return (
            self._is_named(part)
            or self._is_near(part)
            or (bool(PAY.match(part.lstrip("~ "))) and not NOT_PAY.search(part) and "+" in part)
        )

    def without_tail(self, part: str) -> str:
        """Take off pay or a place that follows the name without a separator."""
        words, openings = part.split(" "), "\n".join(["", *self._names])
        for index in range(max(1, len(words) - LONGEST_TAIL), len(words)):
            word = words[index].lower()
            opens = word in OPENERS or not word.isalpha() or f"\n{word}" in openings
            if not opens or not self._is_named(tail := " ".join(words[index:])):
                continue
            if CLOSES_QUOTE.search(tail):
                return part
            if word.isdigit() and (not PAY.search(tail) or re.match(r"\d+ [$€£]\d", tail)):
                continue  # "Band 5 £30,000" keeps its band
            is_named_after_it = words[index - 1].lower() in SMALL_WORDS  # "Head of Germany"
            return part if is_named_after_it else " ".join(words[:index])
        return part

    def _is_named(self, part: str) -> bool:
        whole = rest = f" {' '.join(WORD.findall(part.lower()))} "
        for name in self._names:
            rest = rest.replace(f" {name} ", " ")
        rest = MODE_PHRASE.sub("", rest)
        words = set(rest.split())
        if not (others := words - MODES - PLACE_WORDS) and (rest != whole or words & MODES):
            return True
        return (others <= PAY_WORDS and PAY.search(part) is not None) or ATTENTION.fullmatch(part) is not None

    def _is_near(self, part: str) -> bool:
        """Return True if the part is the ad's place under another name, its country, or a town nearby."""
        if not self._places or part.count(" ") > 2 or len(part) < 4:
            return False
        found = scan(part)
        has_letter = any(len(word) == 1 for word in WORD.findall(part))  # to a place, the C of "C++" is a sector
        if found.has_unknown or has_letter or any(mention.key in common_keys() for mention in found.mentions):
            return False  # "University of York", "Sales Berlin"
        named = parse_location(part, self._places[0].country)
        if not named or set(WORD.findall(part.lower())) - set(WORD.findall(named.text.lower())) - PLACE_WORDS:
            return False
        return any(_is_part_of(named, place) for place in self._places)


@lru_cache(maxsize=4096)
def _names_in(places: str) -> list[str]:
    """Return the names in lower case, longest first."""
    names = {" ".join(WORD.findall(name)) for name in set(NAME_BREAK.split(places.lower()))}
    return sorted(names - NOT_PLACES - {""}, key=lambda name: (-len(name), name))


def _is_part_of(named: Place, place: Place) -> bool:
    if named.country != place.country:
        return False
    if not named.city:
        return named.region in (None, place.region)
    if not place.city:
        return named.region == place.region
    points = [(at.latitude or 0, at.longitude or 0) for at in (named, place)]
    return named.city == place.city or math.dist(*points) < NEARBY
