"""Decodes JSON as a browser does, so that one bad character in an ad does not cost a whole reply."""

import json
from typing import Any

import msgspec


def decode_json(data: bytes | str) -> Any:
    """Decode one JSON document. Raise `ValueError` if it is none, or is cut off.

    msgspec is fast, but refuses half an emoji, a broken UTF-8 sequence, a byte order mark and a number out of range.

    >>> decode_json(rb'["Cook \\ud83d", "\\ud83c\\udf73", NaN]')
    ['Cook ', '🍳', None]
    """
    try:
        return msgspec.json.decode(data)
    except ValueError:
        text = data if isinstance(data, str) else data.decode("utf-8-sig", "replace")
        return without_surrogates(json.loads(text, strict=False, parse_constant=lambda _: None))


def without_surrogates(value: Any) -> Any:
    """Return a copy of a decoded value without lone surrogates, which JSON can hold and UTF-8 cannot."""
    if isinstance(value, str):
        return value if value.isascii() else value.encode(errors="ignore").decode()
    if isinstance(value, dict):
        return {without_surrogates(key): without_surrogates(each) for key, each in value.items()}
    return [without_surrogates(each) for each in value] if isinstance(value, list | tuple) else value
