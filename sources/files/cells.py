"""Reads one cell: recognises markers such as "N/A", and decodes nested values."""

import ast
import re
import warnings
from functools import lru_cache
from typing import Any

from jobextract.lexicon import read_words
from jobextract.util.lenient_json import decode_json, without_surrogates

LONGEST_MARKER = 50
LONGEST_NESTED = 200_000
VALUES = read_words(__file__, "values.toml")
MARKERS = frozenset(["", *VALUES["nulls"]])
WORDED_MARKER = VALUES.regex(
    r"no [\w ]{2,20} {given}\b[\w .]*|(?:\w+ ){0,2}not (?:{given}|{not_given})(?: by \w+)?\.?"
    r"|{failed} (?:to )?{fetch}(?: \w+){0,2}\.?|no {fields}(?: \w+)?|{without} {field_stems}\w*"
)
TYPED_LABEL = {"type", "label"}  # a list of these is an object in all but form
BOXES = frozenset(  # of MongoDB, DynamoDB and Firestore
    [
        *("$oid", "$date", "$numberInt", "$numberLong", "$numberDouble", "$numberDecimal", "S", "N", "BOOL", "SS"),
        *("stringValue", "integerValue", "doubleValue", "booleanValue", "timestampValue", "nullValue"),
    ]
)
NESTED_START = re.compile(r"""[\[{]\s*(?:['"]|[\]}]$)|\[\s*\{""")


def content(cell: Any) -> Any:
    """Return a cell as stripped text, a number, a flag, a list or a dict, or None if it says nothing.

    >>> content(" N/A "), content("{'nom': 'Four & Fils'}"), content("[Remote] Baker"), content(-1)
    (None, {'nom': 'Four & Fils'}, '[Remote] Baker', None)
    """
    if type(cell) is not str:
        if isinstance(cell, list | dict):
            return _unboxed(cell) if cell else None
        return None if cell == -1 or cell != cell else cell
    text = cell.strip()
    if len(text) <= LONGEST_MARKER and _is_marker(text):
        return None
    if text[-1] in "]}" and len(text) <= LONGEST_NESTED and NESTED_START.match(text):
        nested = _nested(text)
        return nested if type(nested) is str else content(nested)
    return text


def _unboxed(cell: list[Any] | dict[str, Any]) -> Any:
    """Unwrap a value that a database or content system put in an object which only gives its type.

    >>> _unboxed({"$date": {"$numberLong": "17"}}), _unboxed({"id": "a", "type": "number", "number": 4})
    ('17', 4)
    """
    if isinstance(cell, list):
        if all(type(item) is dict and item.keys() == TYPED_LABEL for item in cell):
            facts = {str(item["type"]): item["label"] for item in cell}
            return facts if len(facts) == len(cell) else cell
        if all(type(item) is dict and "plain_text" in item for item in cell):
            return content("".join(str(item["plain_text"]) for item in cell))
        return cell
    if len(cell) <= 3:
        for key in cell:
            if (key in BOXES and len(cell) == 1) or key == "rendered":
                return content(cell[key])
            if type(cell[key]) is dict and cell.keys() - {"id"} in ({"data"}, {"attributes"}):  # JSON:API
                return content(cell[key])
            if key == cell.get("type") and cell.keys() == {"id", "type", key}:  # Notion
                return content(cell[key].get("start") if key == "date" and type(cell[key]) is dict else cell[key])
    return cell


@lru_cache(maxsize=4096)
def _is_marker(text: str) -> bool:
    lower = " ".join(text.lower().replace("_", " ").split())
    return lower in MARKERS or bool(WORDED_MARKER.fullmatch(lower))


@lru_cache(maxsize=64)
def _nested(text: str) -> Any:
    """Decode JSON, or a Python value as `str` prints it."""
    try:
        if re.match(r'[\[{\s]*"', text):
            return decode_json(text)
    except (ValueError, RecursionError):
        pass
    try:
        with warnings.catch_warnings(action="ignore"):  # of unknown escapes
            value = ast.literal_eval(re.sub(r"(?<=': )nan(?=[,}])", "None", text))
    except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
        return text
    return without_surrogates(value) if isinstance(value, list | dict) else text


def at_path(value: Any, path: list[str]) -> Any:
    """Return what lies under these keys. A list on the way gives a list, with None for each item that has nothing."""
    for depth, key in enumerate(path):
        if isinstance(value, list):
            found = [at_path(item, path[depth:]) if isinstance(item, dict) else None for item in value]
            return found if any(item is not None for item in found) else None
        if not isinstance(value, dict):
            return None
        value = content(value.get(key))
    return value


def flat_texts(value: Any) -> list[str]:
    """Return every text and number in a value, in order."""
    if type(value) is str:
        return [value]
    texts, stack = [], [value]
    while stack:
        item = stack.pop()
        if isinstance(item, dict | list | tuple):
            stack += reversed(item.values() if isinstance(item, dict) else item)
        elif isinstance(item, str):
            texts += [item.strip()] if len(item) > LONGEST_MARKER or not _is_marker(item.strip()) else []
        elif item is not None and item == item:
            texts.append(str(int(item) if isinstance(item, float) and item.is_integer() else item))
    return texts
