"""Text as the automaton reads it: one byte a character, so that offsets hold in the original."""

import codecs
import unicodedata

_LETTERS = "àáâãäåæçèéêëìíîïñòóôõöøùúûüýąćęłńśźżœčěřšžőűăşğ"
_ALPHABET = "".join(map(chr, range(128))) + _LETTERS + _LETTERS.upper() + "ßıİ’‘“”„–—•·€£\xa0"
_ENCODING = codecs.charmap_build(_ALPHABET.ljust(256, "\ufffe"))
_UNACCENTED = {"æ": "a", "ø": "o", "ł": "l", "œ": "o", "ß": "s", "ı": "i"}


def _plain(character: str) -> str:
    letter = unicodedata.normalize("NFD", character.lower())[0]
    return _UNACCENTED.get(letter, letter) if letter.isalnum() else " "


_TABLE = "".join(map(_plain, _ALPHABET)).ljust(256).encode()


def fold(text: str) -> bytes:
    """Lower case without accents; whatever is no Latin letter or digit becomes a space.

    >>> fold("Node.js-Développeur")
    b'node js developpeur'
    """
    return codecs.charmap_encode(text, "replace", _ENCODING)[0].translate(_TABLE)
