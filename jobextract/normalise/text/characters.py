"""Fixes characters that were damaged on the way: mojibake, leftover escapes and invisible marks."""

import html
import re
import unicodedata

from jobextract.lexicon import non_ascii

# A UTF-8 continuation byte, as Windows-1252 or Latin-1 shows it.
_TAIL = "[\x80-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]"
MOJIBAKE = re.compile(f"[Â-ð](?:(?<=[Â-ÆÈÎ-Ñ×-Û]){_TAIL}|(?<=[à-ð]){_TAIL}{{2}}|(?<=â)€|(?<=[ÂÃ]) )")
INVISIBLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u2028-\u202e\u2060\u2066-\u2069\ud800-\udfff\ufeff]"
)
LINE_ENDS = "\r\x0b\x0c\x85\u2028\u2029"
ENTITY = re.compile(r"&(?:amp;){0,3}(#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z][a-zA-Z0-9]{1,9});")
ANY_ESCAPE = re.compile(r"""\\[nux/"']""")
CODE_POINTS = re.compile(r"\\u[0-9a-fA-F]{4}(?:\\u[0-9a-fA-F]{4})*")
TERMINAL_CODE = re.compile(r"\x1b\[[0-9;?]{0,40}[A-Za-z]")
ESCAPED_BREAK = re.compile(r"\\(?:r\\)?n")
LOST_SPACE = re.compile(r"(?<![A-Z])Â ")  # a no-break space whose second byte became a plain one
NOT_COMPOSED = re.compile("[^\0-\u02ff\u2010-\u20cf]")  # NFC changes no text without one of these
PIECE = re.compile(r"[^\n<>]{1,400}[^\n<> ]{0,100}")


def fix_text(text: str) -> str:
    """Undo mojibake, drop invisible characters and compose accents.

    >>> fix_text("GeschÃ¤fts\u00adfÃ¼hrung")
    'Geschäftsführung'
    """
    if not (rare := non_ascii(text)):
        return text
    if _may_be_mojibake(text, rare) and MOJIBAKE.search(text):
        text = PIECE.sub(_recode, text)
        rare = non_ascii(text)
    if INVISIBLE.search(rare):
        text = INVISIBLE.sub(_visible, text.replace("\r\n", "\n"))
    return unicodedata.normalize("NFC", text) if NOT_COMPOSED.search(rare) else text


def _may_be_mojibake(text: str, rare: str) -> bool:
    """Return True if rare characters that look like mojibake in a row also stand side by side in the text."""
    return "Ã" in rare or "Â" in rare or any(pair in text for pair in {run[:2] for run in MOJIBAKE.findall(rare)})


def _recode(piece: re.Match[str]) -> str:
    if not MOJIBAKE.search(piece[0]):
        return piece[0]
    from ftfy import fix_encoding

    return LOST_SPACE.sub(" ", fix_encoding(piece[0]))


def _visible(match: re.Match[str]) -> str:
    if match[0] in LINE_ENDS:
        return "\n"
    return match[0].encode("latin-1").decode("cp1252", "ignore") if "\x80" <= match[0] <= "\x9f" else ""


def decode_entities(text: str) -> str:
    """Decode whole entities, however often they were escaped. "R&D" and "?a=1&copy=2" stay."""
    return ENTITY.sub(lambda entity: html.unescape(f"&{entity[1]};"), text) if "&" in text else text


def decode_escapes(text: str) -> str:
    """Decode what JSON or a spreadsheet escaped once too often, and drop a terminal's colour codes."""
    if "\\" in text and ANY_ESCAPE.search(text):
        text = CODE_POINTS.sub(lambda run: bytes.fromhex(run[0].replace("\\u", "")).decode("utf-16-be", "ignore"), text)
        if text.count("\\n") > text.count("\n") and ":\\" not in text.replace(":\\n", "").replace(":\\r", ""):
            text = ESCAPED_BREAK.sub("\n", text).replace("\\t", " ")
        text = text.replace("<\\/", "</").replace('\\"', '"').replace("\\'", "'").replace("\\xa0", " ")
    if "\x1b" in text:
        text = TERMINAL_CODE.sub("", text)
    return text.replace("_x000D_\n", "\n").replace("_x000D_", "\n") if "_" in text and "_x000D_" in text else text


def encodable(text: str) -> str:
    """Remove the lone surrogates that JSON can hold and UTF-8 cannot."""
    try:
        text.encode()
    except UnicodeEncodeError:
        return text.encode(errors="ignore").decode()
    return text
