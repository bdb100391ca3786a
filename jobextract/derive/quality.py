"""Judges whether a description is whole and usable."""

import re
import string

from jobextract.derive.scanning import Ad, Scan, scan
from jobextract.lexicon import read_words
from jobextract.schema import DescriptionQuality, Found, Row

_WORDS = read_words(__file__, "rule_words.toml").table("quality")
_FEWEST_CHARACTERS = 20
_LONGEST_WALL = 2500
_SHORT_WALL = 400  # one cue is enough in a text this short
_CUT_LENGTHS = frozenset([255, 500, 1000, 2000, 4000, 5000, 32767])  # where collectors and spreadsheets stop
_PLACEHOLDER = _WORDS.regex(r"\W*(?:job )?{placeholder}", re.I)
_CUT_MARK = _WORDS.regex(
    r"(?:\.\.\.|…)[\])]?\s*{more}?$|(?:^|[.!?…\n])\W{0,3}{read_more}\W{0,3}$|(?-i:{read_more_button})$", re.I
)
# The writer's own dots: after a list, "and much more" or an invitation.
_TRAILS_OFF = _WORDS.regex(r"(?:,|,[^,.]{1,25},[^,.]{1,25}|[!?]|\b{trailing_off})\.? ?(?:\.\.\.|…)$", re.I)
_LONG_LINE = 400
# Each byte as its shape: "a" a small letter, "A" a capital, "." what ends a sentence or a heading.
_SHAPE_OF = dict.fromkeys(string.ascii_lowercase, "a") | dict.fromkeys(string.ascii_uppercase, "A")
_SHAPES = "".join((_SHAPE_OF | dict.fromkeys(".:!)", ".")).get(chr(byte), " ") for byte in range(256)).encode()
_JOIN = re.compile(rb"Aa(?:(?<=aa\.Aa)|(?<= aaaAa)|(?<= aaaaAa)|(?<= aaaaaAa)|(?<=aaaaaaAa))")


def find_description_quality(description: object, vocabulary_folder: str | None = None) -> Found[DescriptionQuality]:
    """Return missing, wall (a cookie, login or robot notice), truncated, glued (line breaks lost) or clean.

    >>> find_description_quality("You will plan the routes of our twelve vans and…").value
    'truncated'
    """
    return _quality(scan(description, vocabulary_folder))


def fill_description_quality(row: Row, ad: Ad) -> None:
    found = _quality(ad.body)
    note = None
    if row.description_quality == "truncated" and found.value in ("clean", "glued"):
        found, note = Found("truncated", ad.body.text[-30:], "inferred"), "the source's texts are excerpts"
    row.description_quality = found.value
    if found.text:
        row.cite("description_quality", found, note)


def _quality(body: Scan) -> Found[DescriptionQuality]:
    text = body.text
    length = len(text)
    if length < 80 and (len(text.encode()) < _FEWEST_CHARACTERS or _PLACEHOLDER.match(text)):
        return Found("missing", text)
    walls = body.hits["wall"]
    if walls and length < _LONGEST_WALL and (len(walls) > 1 or length < _SHORT_WALL):
        has_ad = any(section.name in ("duties", "requirements") for section in body.sections)
        if not has_ad and walls[0].start < _SHORT_WALL / 2:
            return Found("wall", body.words(walls[0]))
    ending = text[-30:]
    is_marked = _CUT_MARK.search(ending) and not _TRAILS_OFF.search(text[-60:])
    if is_marked or (length in _CUT_LENGTHS and _stops_midway(text)):
        return Found("truncated", ending)
    if text.count("\n") * _LONG_LINE < length:
        joins = [join.start() for join in _JOIN.finditer(text.encode("ascii", "replace").translate(_SHAPES))]
        if len(joins) >= max(3, length // 1200):
            return Found("glued", text[max(0, joins[0] - 15) : joins[0] + 15])
    return Found("clean", "")


def _stops_midway(text: str) -> bool:
    """Return True if the last sentence lacks a full stop that the others have. A list's last item may not need one."""
    return text[-1].isalpha() and ("\n" not in text or "." in text[-300:])
