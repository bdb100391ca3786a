"""Reads the formats in which Next.js and Nuxt send a page's data."""

import json
import re
from typing import Any

from jobextract.extract.pages.loose_json import repair_escapes

NEXT_ROW = re.compile(rb"(?<![0-9a-f])([0-9a-f]{1,8}):(?:T([0-9a-f]{1,8}),)?")
NUXT_DEPTH = 20
NUXT_COPIES = 20  # times the payload's own size, since values refer to each other and may do so in circles


def next_rows(stream: bytes) -> list[Any]:
    """Decode the rows of JSON that Next.js streams. A long string has a row of its own, which `"$id"` refers to."""
    texts, rows, at = {}, [], 0
    while found := NEXT_ROW.search(stream, at):
        if found[2]:
            at = found.end() + int(found[2], 16)
            texts[f"${found[1].decode()}"] = stream[found.end() : at].decode(errors="replace")
        else:
            at = stream.find(b"\n", found.end()) + 1 or len(stream)
            rows.append(stream[found.end() : at].decode(errors="replace"))

    def with_texts(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        return {key: texts.get(value, value) if isinstance(value, str) else value for key, value in pairs}

    decoder = json.JSONDecoder(strict=False, object_pairs_hook=with_texts)
    values = []
    for row in rows:
        try:
            values.append(decoder.raw_decode(repair_escapes(row))[0])
        except (ValueError, RecursionError):
            continue  # a row that names a script or a style sheet
    return values


def nuxt_value(flat: Any) -> Any:
    """Decode Nuxt's flat list, in which objects and lists hold the positions of their values.

    >>> nuxt_value([["Reactive", 1], {"title": 2, "tags": 3}, "Baker", [2]])
    {'title': 'Baker', 'tags': ['Baker']}
    """
    if not isinstance(flat, list):
        return flat
    allowance = NUXT_COPIES * len(flat)

    def value_at(position: Any, above: tuple[int, ...]) -> Any:
        nonlocal allowance
        allowance -= 1
        is_known = isinstance(position, int) and 0 <= position < len(flat)
        if not is_known or allowance < 0 or len(above) > NUXT_DEPTH or position in above:
            return None
        value, path = flat[position], (*above, position)
        if isinstance(value, dict):
            return {key: value_at(item, path) for key, item in value.items()}
        if not isinstance(value, list):
            return value
        if len(value) == 2 and isinstance(value[0], str):  # a wrapper, such as "Reactive" or "Date"
            return value[1] if isinstance(value[1], str) else value_at(value[1], path)
        return [value_at(item, path) for item in value]

    return value_at(0, ())
