"""A title reduced to the job's name, so that titles can be counted and compared."""

import re
from collections.abc import Iterable

from jobextract import limits
from jobextract.normalise.text import clean_line
from jobextract.normalise.text.phrases import listed, load_words
from jobextract.normalise.title.gender import without_gender
from jobextract.normalise.words import as_text
from jobextract.schema import Place

WORDS = {name: listed(words) for name, words in load_words(__file__).items()}
PAY_WORDS, MODES, PLACE_WORDS, ACRONYMS, SMALL_WORDS, SHORT_WORDS = (
    set(WORDS[name]) for name in ("pay_words", "modes", "place_words", "acronyms", "small_words", "short_words")
)
PAY = re.compile("|".join(WORDS["pay"]), re.I)
SHOUT = re.compile(rf"\W*(?:{'|'.join(WORDS['shouts'])})\W*", re.I)
OPENING_SHOUT = re.compile(
    r"\A(?:urgent(?:ly)?(?: hiring)?|now hiring|we(?: are|'re) hiring)(?: for)? (?!care|response)", re.I
)
DECORATION = re.compile("[!¡]+|\\*{2,}|\\+{3,}|[\u2600-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff\ufe0f\u200d]+")
WORKLOAD = re.compile(
    r"(?<![\w.])(?:\d\d ?%? ?(?:[–-]|bis|à|to) ?)?(?:100|[1-9][05]) ?%(?= *(?:$|[,()/|–-]|remot))", re.I
)
BRACKETS = re.compile(r"[(\[【（]([^()\[\]【】（）]*)[)\]】）]")
SEPARATOR = re.compile(r"( [-–—|/·•~]+ ?|[-–—] | ?[|–—] ?(?!\d)|[,:;] )")
WORD = re.compile(r"[^\W\d_]+")
PREPOSITIONS = {"in", "at", "near", "im", "bei", "te", "à", "en", "em", "i", "till", "w", "tại", "regio", "raum"}
EDGES = " -–—|/,:;·•~*_"


def clean_title(title: object, places: Iterable[Place | str] = ()) -> str | None:
    """The title without gender marks, pay, shouting, and the ad's own `places`.

    >>> clean_title("URGENT!! LAGERIST:IN (m/w/d) - Kassel | 17 €/Std.", ["Kassel"])
    'Lagerist'
    """
    written = clean_line(as_text(title)[: limits.LINE_CHARS])
    if not written:
        return None
    names = _place_names(places)
    text = WORKLOAD.sub("", without_gender(DECORATION.sub(" | ", written)))
    text = BRACKETS.sub(lambda aside: " " if _is_noise(aside[1], names) else aside[0], text)
    parts = SEPARATOR.split(" ".join(text.split()))
    kept = ""
    for index in range(0, len(parts), 2):
        if not _is_noise(parts[index], names):
            kept += (parts[index - 1] if kept else "") + _without_tail(parts[index], names)
    kept = (
        OPENING_SHOUT.sub("", kept.strip(EDGES))
        .replace("( ", "(")
        .replace(" )", ")")
        .replace(",)", ")")
        .replace(" ,", ",")
    )
    return _recased(kept) or written


def _place_names(places: Iterable[Place | str]) -> set[str]:
    names = []
    for place in [places] if isinstance(places, str) else places if isinstance(places, Iterable) else ():
        names += [place.city, place.region, place.country, place.text] if isinstance(place, Place) else [as_text(place)]
    return set(WORD.findall(" ".join(filter(None, names)).lower())) - PLACE_WORDS - {"it", "hr", "de", "pr"}


def _is_noise(part: str, names: set[str]) -> bool:
    words = set(WORD.findall(part.lower()))
    if not words:
        return not re.search(r"\d", part) or PAY.search(part) is not None
    rest = words - names - MODES - PLACE_WORDS
    if not rest:
        return bool(
            words & names
            or words & MODES - {"site", "home"}
            or re.search(r"(?i)on.site|from home|home.(?:office|based)", part)
        )
    return (rest <= PAY_WORDS and PAY.search(part) is not None) or SHOUT.fullmatch(part) is not None


def _without_tail(part: str, names: set[str]) -> str:
    """Take off pay or a place that follows the name without a separator."""
    words = part.split(" ")
    for index in range(max(1, len(words) - 8), len(words)):
        word = words[index].lower()
        opens_pay = not word.isalpha() or word in PAY_WORDS
        if (opens_pay or word in names or word in PREPOSITIONS or word == "remote") and _is_noise(
            tail := " ".join(words[index:]), names
        ):
            if word[:1].isdigit() and not PAY.match(tail) and not PAY.search(tail):
                continue  # "Level 2 Leeds" keeps its level
            is_named_after_it = words[index - 1].lower() in SMALL_WORDS  # "Head of Germany"
            return part if is_named_after_it else " ".join(words[:index])
    return part


def _recased(title: str) -> str:
    shouted = [word for word in WORD.findall(title) if word.isupper() and len(word) > 3]
    if title.isupper() and (shouted or not title.isascii()):
        title = WORD.sub(_in_title_case, title)
        return title[0].upper() + title[1:]
    if any(len(word) > 5 for word in shouted):
        return WORD.sub(lambda word: _in_title_case(word) if word[0] in shouted else word[0], title)
    return title


def _in_title_case(match: re.Match[str]) -> str:
    word, lower = match[0], match[0].lower()
    before, after = match.string[match.start() - 1 : match.start()], match.string[match.end() : match.end() + 1]
    if (lower in SMALL_WORDS and before == after == " ") or (before in ("'", "’") and len(word) == 1):
        return lower
    is_acronym = (
        lower in ACRONYMS or before == "." or (word.isascii() and (len(word) <= 3 or not re.search("[AEIOUY]", word)))
    )
    return word if is_acronym and (lower not in SHORT_WORDS or before == ".") else word.capitalize()
