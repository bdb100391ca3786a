"""Makes different spellings of a word compare equal.

`fold` removes case and accents, and `fold_aligned` does the same without moving any offset. `lowered` and `squash`
keep the accents.
"""

import re
import unicodedata
from functools import cache, lru_cache

from jobextract.util.batches import ADS_AT_A_TIME

# Unicode does not decompose these into a letter and an accent.
PLAIN_LETTERS = {"ł": "l", "ø": "o", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th", "ß": "ss"}
_ACCENTS, _SPECIAL = re.compile("[\u0300-\u036f]"), re.compile(f"[{''.join(PLAIN_LETTERS)}]")
_TWO_SPELLINGS = re.compile("[ßæœ]|ss").search
_OTHER_SCRIPT = re.compile("[\u0370-\u1dff\u3040-\ud7af]").search
_OTHER_DIGIT = re.compile("[٠-٩۰-۹๐-๙０-９]")
_OTHER_NUMBER = re.compile("[٠-٩۰-۹๐-๙０-９٬٫]+")
_PLAIN_DIGITS = str.maketrans("٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹๐๑๒๓๔๕๖๗๘๙０１２３４５６７８９٬٫", "0123456789" * 4 + ",.")
_PRINTABLE = bytes([ord("\n"), *range(32, 127)])
_LONG_TEXT = 400  # characters; titles and passages are not cached, so that they push out no description
_BEYOND_LATIN_1 = re.compile("[\u0100-\u052f\u1e00-\u1eff]")  # the other letters that `fold_aligned` keeps
_NOT_LETTERS = re.compile(r"[\W_]+")
_ASCII_SIGNS = bytes(code for code in range(128) if not chr(code).isalnum())


def fold(text: str) -> str:
    """Return the text in lower case, without accents. Company ids hash the result, so it must never change.

    >>> fold("Łódź, Tromsø, Straße")
    'lodz, tromso, strasse'
    """
    if text.isascii():
        return text.lower()
    text = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    return text if text.isascii() else _SPECIAL.sub(lambda letter: PLAIN_LETTERS[letter[0]], text)


@cache
def _stand_in(character: str) -> str:
    """Return the Latin-1 character that `fold_aligned` makes of another."""
    if character.isascii():
        return character.lower() if character.isalnum() else " "
    if character < "\xc0" or not character.isalpha():
        return " "
    base = fold(character)[:1]
    is_latin = base.isascii() and base.isalpha() and character != "ß"
    return base if is_latin else "ß"  # Greek and Cyrillic: a letter of no term, so that no word falls apart


_ALIGNED = "".join(map(_stand_in, map(chr, range(256)))).encode("latin-1")


def fold_aligned(text: str) -> bytes:
    """Fold each character to one byte, so that offsets hold. All but letters and digits becomes a space.

    One byte cannot hold the "ss" of "ß", so search for all of the terms' `spellings`. Nor can it hold other
    scripts: see `has_other_script`.

    >>> fold_aligned("Node.js-Développeur, Łódź, sự kiện")
    b'node js developpeur  lodz  su kien'
    """
    if not text.isascii():
        for letter in set(_BEYOND_LATIN_1.findall(_shared_non_ascii(text))):
            text = text.replace(letter, _stand_in(letter))
    return text.encode("latin-1", "replace").translate(_ALIGNED)


def has_other_script(text: str) -> bool:
    """Return True if the text has letters that `fold_aligned` cannot tell apart, such as Cyrillic or Chinese ones."""
    return not text.isascii() and _OTHER_SCRIPT(_shared_non_ascii(text)) is not None


def spellings(terms: list[str]) -> list[str]:
    """Return the terms, then their spellings that `fold` makes equal to them but `fold_aligned` does not.

    A short word keeps its "ss", since it could become another word ("saß").

    >>> spellings(["Straße", "Grösse", "Sass"])
    ['Straße', 'Grösse', 'Sass', 'Strasse', 'Größe']
    """
    if not _TWO_SPELLINGS("".join(terms)):
        return terms
    spelt_out = [term.replace("ß", "ss").replace("æ", "ae").replace("œ", "oe") for term in terms if not term.isascii()]
    sharp = [term.replace("ss", "ß") for term in terms if len(term) > 5]
    return list(dict.fromkeys([*terms, *spelt_out, *sharp]))


def non_ascii(text: str) -> str:
    """Return the few characters outside printable ASCII. Searching these is far cheaper than searching the text."""
    return text.encode("utf-8", "surrogatepass").translate(None, _PRINTABLE).decode("utf-8", "surrogatepass")


_cached_non_ascii = lru_cache(maxsize=2 * ADS_AT_A_TIME)(non_ascii)


def _shared_non_ascii(text: str) -> str:
    return text if len(text) < _LONG_TEXT else _cached_non_ascii(text)


def lowered(text: str) -> str:
    """Return the text in lower case with every offset kept."""
    if len(text) >= _LONG_TEXT:
        return _cached_lowered(text)[0]
    return text.replace("İ", "I").lower()  # the one letter whose lower case is longer


def lowered_utf8(text: str) -> bytes:
    """Return the text in lower case, as UTF-8."""
    if len(text) >= _LONG_TEXT:
        return _cached_lowered(text)[1]
    return text.replace("İ", "I").lower().encode("utf-8", "replace")


@lru_cache(maxsize=2 * ADS_AT_A_TIME)
def _cached_lowered(text: str) -> tuple[str, bytes]:
    """Lower a description once for all the rules that read it in turn. Bytes are several times as quick to lower."""
    if (rare := _cached_non_ascii(text)) != rare.lower():
        text = text.replace("İ", "I").lower()
    data = text.encode("utf-8", "replace").lower()
    return data.decode(), data


def plain_digits(text: str) -> str:
    """Return the text with Arabic, Thai and full-width digits as 0 to 9.

    >>> plain_digits("٦٬٥٠٠")
    '6,500'
    """
    if text.isascii() or not _OTHER_DIGIT.search(_shared_non_ascii(text)):
        return text
    return _OTHER_NUMBER.sub(lambda number: number[0].translate(_PLAIN_DIGITS), text)


def squash(text: str) -> str:
    """Return only the letters and digits, in lower case.

    >>> squash("Location(s):"), squash("job_title")
    ('locations', 'jobtitle')
    """
    if text.isascii():
        return text.encode().translate(None, _ASCII_SIGNS).lower().decode()
    rest = text.encode(errors="ignore").translate(None, _ASCII_SIGNS).decode().casefold()
    return rest if rest.isalnum() else _NOT_LETTERS.sub("", rest)
