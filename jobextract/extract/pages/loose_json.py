"""JSON as pages really hold it: hand-written, templated without escaping, or a JavaScript literal."""

import json
import re
from html import unescape
from typing import Any

import msgspec

DECODER = json.JSONDecoder(strict=False)  # raw line breaks in strings are the commonest fault
OPENING = re.compile(r"""\{|(?<!CDATA)\[\s*[{"']""")
ESCAPE = re.compile(
    r"""(\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|\\u(?![dD][89a-fA-F])[0-9a-fA-F]{4}|\\["\\/bfnrt])"""
    r"|\\u[dD][0-9a-fA-F]{3}|\\x([0-9a-fA-F]{2})|\\"
)
KEY = r'"[\w@:$-]{1,60}"\s*:'
# A string value ends at the quote that the next key or a closing bracket follows, whatever quotes came before.
STRING_VALUE = re.compile(
    rf'({KEY}\s*")((?:\\.|[^\\])*?)(?:"(?=\s*+(?:,?\s*+[}}\]]|(,?)\s*+(?:{KEY}|/[/*] )))|\\?\Z)', re.S
)
QUOTE = re.compile(r'\\.|"', re.S)


def mend_escapes(text: str) -> str:
    """Drop the backslashes that JSON does not know, and halves of characters, which cannot be saved."""
    return ESCAPE.sub(lambda found: found[1] or (f"\\u00{found[2]}" if found[2] else ""), text)


def js_value(text: str) -> Any:
    """The object or array that `text` starts with, whatever follows it; None if there is none."""
    text = mend_escapes(text)
    try:
        try:
            return DECODER.raw_decode(text)[0]
        except ValueError:
            import chompjs

            return chompjs.parse_js_object(text, loader_kwargs={"strict": False})
    except (ValueError, RecursionError):
        return None


def json_values(block: bytes) -> list[Any]:
    """The values in a script element that should hold one."""
    try:
        return [msgspec.json.decode(block)]
    except (ValueError, RecursionError):
        text = block.decode(errors="replace")
    if re.match(r"[\s\[]*\{\s*&(?:quot|#34|#x22);", text):
        text = unescape(text)
    text = mend_escapes(text)
    values: list[Any] = []
    at = 0
    while opening := OPENING.search(text, at):
        try:
            value, at = DECODER.raw_decode(text, opening.start())
        except (ValueError, RecursionError):
            return [*values, js_value(STRING_VALUE.sub(_mend_string, text[opening.start() :]))]
        values.append(value)
    return values


def _mend_string(found: re.Match[str]) -> str:
    if found.end() == len(found.string):  # cut off, and better unread than read in part
        return found[0]
    inside = QUOTE.sub(lambda quote: '\\"' if quote[0] == '"' else quote[0], found[2])
    return f'{found[1]}{inside}"{"," if found[3] == "" else ""}'
