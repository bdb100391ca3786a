"""Makes different spellings of a word compare equal.

`fold` removes case and accents, and `fold_aligned` does the same without moving any offset. `lowered` and `squash`
keep the accents.
"""

import codecs
import re
import unicodedata
from functools import lru_cache

from jobextract.util.batches import ADS_AT_A_TIME

# Unicode does not decompose these into a letter and an accent.
PLAIN_LETTERS = {"ł": "l", "ø": "o", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th", "ß": "ss"}
_ACCENTS, _SPECIAL = re.compile("[\u0300-\u036f]"), re.compile(f"[{''.join(PLAIN_LETTERS)}]")
_TWO_SPELLINGS = re.compile("[ßæœ]|ss").search
_OTHER_SCRIPT = re.compile("[\u0370-\u1dff\u3040-\ud7af]").search
_OTHER_DIGIT = re.compile("[٠-٩۰-۹๐-๙０-９]")
_PLAIN_DIGITS = str.maketrans("٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹๐๑๒๓๔๕๖๗๘๙０１２３４５６７８９٬٫", "0123456789" * 4 + ",.")
_PRINTABLE = bytes([ord("\n"), *range(32, 127)])
_LONG_TEXT = 200  # characters; titles and labels are not cached, so that they push out no description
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


_ACCENTED = "àáâãäåæçèéêëìíîïñòóôõöøùúûüýąćęłńśźżœčěřšžőűăşğ"
_ALPHABET = "".join(map(chr, range(128))) + _ACCENTED + _ACCENTED.upper() + "ßıİ’‘“”„–—•·€£\xa0"
_ENCODING = codecs.charmap_build(_ALPHABET.ljust(256, "\ufffe"))
_ALIGNED = "".join(c if c == "ß" else fold(c)[0] if c.isalnum() else " " for c in _ALPHABET.ljust(256)).encode(
    "latin-1"
)


def fold_aligned(text: str) -> bytes:
    """Fold each character to one byte, so that offsets hold. All but letters and digits becomes a space.

    One byte cannot hold the "ss" of "ß", so search for all of the terms' `spellings`. Nor can it hold other
    scripts: see `has_other_script`.

    >>> fold_aligned("Node.js-Développeur, Łódź, sự kiện")
    b'node js developpeur  lodz  su kien'
    """
    return codecs.charmap_encode(text, "jobextract.fold", _ENCODING)[0].translate(_ALIGNED)


def _fold_rare(error: UnicodeError) -> tuple[str, int]:
    """Stand in for the characters that `_ALPHABET` lacks, so that no word falls apart at one of its letters."""
    assert isinstance(error, UnicodeEncodeError)
    return error.object[error.start : error.end].translate(_STAND_INS), error.end


class _StandIns(dict[int, str]):
    def __missing__(self, code: int) -> str:
        letter = chr(code)
        if letter.isalpha() and "\xc0" <= letter <= "\u1eff" and not "\u0530" <= letter < "\u1e00":
            base = fold(letter)[:1]
            self[code] = base if base.isascii() and base.isalpha() else "ß"  # Greek and Cyrillic: a letter of no term
        else:
            self[code] = " "
        return self[code]


_STAND_INS = _StandIns()
codecs.register_error("jobextract.fold", _fold_rare)


def has_other_script(text: str) -> bool:
    """Return True if the text has letters that `fold_aligned` cannot tell apart, such as Cyrillic or Chinese ones."""
    return not text.isascii() and _OTHER_SCRIPT(non_ascii(text)) is not None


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
    return text.encode(errors="surrogatepass").translate(None, _PRINTABLE).decode(errors="surrogatepass")


def lowered(text: str) -> str:
    """Return the text in lower case with every offset kept."""
    return text.replace("İ", "I").lower() if len(text) < _LONG_TEXT else _cached_lowered(text)[0]


def lowered_utf8(text: str) -> bytes:
    """Return the text in lower case, as UTF-8."""
    return lowered(text).encode(errors="replace") if len(text) < _LONG_TEXT else _cached_lowered(text)[1]


@lru_cache(maxsize=2 * ADS_AT_A_TIME)
def _cached_lowered(text: str) -> tuple[str, bytes]:
    """Lower a description once for all the rules that read it in turn."""
    lower = text.replace("İ", "I").lower()  # the one letter whose lower case is longer
    return lower, lower.encode(errors="replace")


def plain_digits(text: str) -> str:
    """Return the text with Arabic, Thai and full-width digits as 0 to 9.

    >>> plain_digits("٦٬٥٠٠")
    '6,500'
    """
    return text.translate(_PLAIN_DIGITS) if not text.isascii() and _OTHER_DIGIT.search(text) else text


def squash(text: str) -> str:
    """Return only the letters and digits, in lower case.

    >>> squash("Location(s):"), squash("job_title")
    ('locations', 'jobtitle')
    """
    if text.isascii():
        return text.encode().translate(None, _ASCII_SIGNS).lower().decode()
    return _NOT_LETTERS.sub("", text.casefold())
