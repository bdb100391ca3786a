"""One key for every spelling of a name: no case, accents, spaces or punctuation."""

import re
import unicodedata

# Scripts without spaces between words are read a character at a time.
UNSPACED = "\u0e01-\u0e5b\u3005-\u3007\u3041-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7a3"
WORD = re.compile(
    rf"[{UNSPACED}]|(?:[^\W_{UNSPACED}]+|[\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0970-\u0dff])+"
)
IS_UNSPACED = re.compile(f"[{UNSPACED}]").match
ACCENTS = re.compile("[\u0300-\u036f\u02b9-\u02bf]")
LETTERS = str.maketrans(
    {"ł": "l", "ø": "o", "đ": "d", "ð": "d", "æ": "ae", "œ": "oe", "ı": "i", "þ": "th", "ħ": "h", "臺": "台"}
)
SHORT = {"saint": "st", "sankt": "st", "sint": "st", "sainte": "ste", "fort": "ft", "mount": "mt", "heights": "hts"}


def fold(text: str) -> str:
    if text.isascii():
        return text.lower()
    return ACCENTS.sub("", unicodedata.normalize("NFKD", text.casefold())).translate(LETTERS)


def word_key(word: str) -> str:
    word = fold(word)
    return SHORT.get(word, word)


def name_key(name: str) -> str:
    """
    >>> name_key("Saint-Étienne"), name_key("ST ETIENNE"), name_key("Łódź")
    ('stetienne', 'stetienne', 'lodz')
    """
    if name.isalpha():
        return word_key(name)
    return "".join(map(word_key, WORD.findall(name)))
