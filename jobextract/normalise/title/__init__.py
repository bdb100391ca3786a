"""Reduces a title to the job's name, so that titles can be counted and compared."""

import re
from collections.abc import Iterable

from jobextract.normalise.text import clean_line
from jobextract.normalise.title.gender import without_gender
from jobextract.normalise.title.noise import SMALL_WORDS, WORD, WORDS, Noise
from jobextract.normalise.words import as_text
from jobextract.schema import Place
from jobextract.util import limits

OPENING_ATTENTION = WORDS.regex(r"\A{opening_attention}(?: for)? (?!{after_urgent})", re.I)
DECORATION = re.compile("[!¡]+|\\*{2,}|\\+{3,}|\\${2,}|[\u2600-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff\ufe0f\u200d]+")
WORKLOAD = re.compile(
    r"(?<![\w.])(?:\d\d ?%? ?(?:[–-]|bis|à|to) ?)?(?:100|[1-9][05]) ?%(?= *(?:$|[,()/|–-]|remot))", re.I
)
BRACKETS = re.compile(r"([(\[【（])([^()\[\]【】（）]*)([)\]】）])")
SEPARATOR = re.compile(r"( [-–—|/·•~]+ ?|[-–—] | ?[|–—] ?(?!\d)|[,:;] )")
STATE = re.compile("[A-Z]{2}")
EDGES = " -–—|/,:;·•~*_"
ACRONYMS, SHORT_WORDS = set(WORDS["acronyms"]), set(WORDS["short_words"])
CAPITALS = re.compile(r"[A-ZÀ-Þ]{6}")


def clean_title(title: object, places: Iterable[Place | str] = ()) -> str | None:
    """Return the title without gender marks, pay, words such as "Urgent", and the ad's own `places`.

    >>> clean_title("URGENT!! LAGERIST:IN (m/w/d) - Kassel | 17 €/Std.", ["Kassel"])
    'Lagerist'
    """
    written = clean_line(as_text(title)[: limits.LINE_CHARS])
    if not written:
        return None
    noise = Noise(list(places) if isinstance(places, Iterable) and not isinstance(places, str) else [places])

    def aside(brackets: re.Match[str]) -> str:
        inside = brackets[2].strip(" ,;/-")
        return " " if noise.is_all(inside) else brackets[1] + inside + brackets[3]

    text = without_gender(DECORATION.sub(" | ", written))
    text = BRACKETS.sub(aside, WORKLOAD.sub("", text) if "%" in text else text)
    parts = SEPARATOR.split(" ".join(text.split()))
    kept, shortened = "", False
    for index in range(0, len(parts), 2):
        part = parts[index]
        if part.count("(") != part.count(")") or kept.count("(") > kept.count(")"):
            kept += (parts[index - 1] if kept else "") + part
            continue
        is_state = shortened and parts[index - 1] == ", " and STATE.fullmatch(part)  # "Austin, TX"
        name = "" if is_state or (len(parts) > 1 and noise.is_all(part)) else noise.without_tail(part)
        kept += (parts[index - 1] if kept and name else "") + name
        shortened = bool(kept) and name != part
    return _recased(OPENING_ATTENTION.sub("", kept.strip(EDGES)).replace(" ,", ",")) or written


def _recased(title: str) -> str:
    """Convert a title in capitals to title case, and keep its acronyms."""
    if title.isupper() and (re.search("[A-Z]{4}", title) or not title.isascii()):
        title = WORD.sub(_in_title_case, title)
        return title[0].upper() + title[1:]
    if CAPITALS.search(title):
        return WORD.sub(lambda word: _in_title_case(word) if word[0].isupper() else word[0], title)
    return title


def _in_title_case(match: re.Match[str]) -> str:
    word, lower = match[0], match[0].lower()
    before, after = match.string[match.start() - 1 : match.start()], match.string[match.end() : match.end() + 1]
    if (lower in SMALL_WORDS and before == after == " " and lower != "i") or (before in ("'", "’") and len(word) == 1):
        return lower
    is_short = word.isascii() and (len(word) <= 3 or not re.search("[AEIOUY]", word)) and lower not in SHORT_WORDS
    return word if lower in ACRONYMS or before == "." or is_short else word.capitalize()
