"""Removes gender marks: (m/w/d), H/F, and the endings that make one word of two."""

import re

from jobextract.lexicon import fold, read_words

WORDS = read_words(__file__)
_LETTER = r"(?:[mwfdhvxkniogt]|divers|diverse|div\.?|gn|nb|inter|\*)"
_MAN, _WOMAN = "[mh]", "[wfvk]"
_BAR = r" ?[/|\\,] ?"
_PAIR = rf"(?:[dx]{_BAR})?(?:{_MAN}{_BAR}(?:[dx]{_BAR})?{_WOMAN}|{_WOMAN}{_BAR}(?:[dx]{_BAR})?{_MAN}|h/m|m/h|l/p)"
_MARK = rf"{_PAIR}(?:{_BAR}{_LETTER})*\*?|{{genders}}"
MARK = WORDS.regex(
    rf"[(\[] ?(?:{_MARK}|gn[*!]?|(?<= \()(?-i:a)|mwd|wmd|mfd|hf"
    r"|[mwfhd](?:[ ._:*-][mwfdxv]){1,2}\.?|\*|div|alle?|human)[ /]?[)\]]"
    rf"|(?<![\w/])(?:{_MARK}|mwd)(?![\w/+#])",
    re.I,
)
_ENDINGS = "|".join(WORDS["endings"])
ENDING = re.compile(
    rf"(?<=[^\W\d]{{3}})(?:(?:[*:_·•]|/-?| ?/ ?-| ?-/)(?:{_ENDINGS})(?![\w'-])|\(-?(?:{_ENDINGS})\)|\(st\)(?=er)"
    r"|(?<=[a-zé])(?:[*:_·]|/-)(?:IN|In(?:nen)?)\b|(?:(?<=er)|(?<=nt)|(?<=or)|(?<=st)|(?<=ur))/?In(?:nen)?\b"
    r"|(?<=[A-ZÉ])(?:[*:/](?:IN|A|E|EUSE|TRICE)\b(?![/-])|\((?:E|A|IN|NE|SE|EUSE|TRICE|ERE|ÈRE)\))"
    r"|(?<=é)\.e\b|\.(?:euse|rice|trice|ne|ère)\b"
    r"|[*:_]in(?=-)| :in\b| \((?:e|se|ve|ne|euse|t?rice|ère)\)|\*(?= |$))"
)
# Here the masculine form is not the bare stem: "Technische:r", "Pädagog:in".
MASCULINE = re.compile(r"(?<=[a-zäöü]{3}e)(?:[*:_]|/-?)([rn])\b|(?:(?<=og)|(?<=päd))[*:_]in\b")
SIGN = re.compile(r"[(\[/|\\*:_·•.]|In(?<=[a-z]In)")
SIGN_WORD = re.compile("gender|geschlecht|genres|sessi|mwd")
# "Vendeur / Vendeuse", "Koch/Köchin", "Kaufmann/Kauffrau", "Specjalistka / Specjalista"
TWO_FORMS = re.compile(r"\b([^\W\d]{4,30}) ?/ ?([^\W\d]{4,30})\b")
FEMININE = WORDS.regex("{feminine_endings}$")


def without_gender(title: str) -> str:
    if not SIGN.search(title) and not SIGN_WORD.search(title.lower()):
        return title
    title = ENDING.sub("", MASCULINE.sub(lambda match: match[1] or "e", MARK.sub(" ", title)))
    return TWO_FORMS.sub(_first_form, title) if "/" in title else title


def _first_form(pair: re.Match[str]) -> str:
    for one, other in (pair.groups(), pair.groups()[::-1]):
        stem, is_feminine = FEMININE.subn("", one.lower())
        stem, other = fold(stem), fold(other)
        if is_feminine and len(stem) >= 4 and other.startswith(stem) and len(other) - len(stem) <= 4:
            return pair[1]
    return pair[0]
