"""Defines an extracted ad, and the view of it that a normaliser reads."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from msgspec import Struct

from jobextract.schema.reply import Json
from jobextract.util.errors import SetAside
from jobextract.util.wording import some


class Extracted(Struct, kw_only=True, omit_defaults=True):
    """One ad in its source's own words, with a pointer to the raw record."""

    fields: Json
    fetched_from: str
    fetched_at: datetime | None = None
    target: str | None = None
    raw_file: str | None = None
    position: int = 0
    truncated: bool = False
    partial: bool = False  # a list entry or a table's row, whose blanks erase nothing
    context: Json | None = None


def value_at(value: Any, path: str) -> Any:
    """Return the value at a dotted path, or None where any step is missing.

    >>> value_at({"offices": [{"name": "Leeds"}]}, "offices.0.name"), value_at({"offices": None}, "offices.0")
    ('Leeds', None)
    """
    for step in path.split("."):
        if isinstance(value, dict):
            value = value.get(step)
        elif isinstance(value, list) and step.isdecimal() and int(step) < len(value):
            value = value[int(step)]
        else:
            return None
    return value


class Fields:
    """An ad's fields. It remembers which were read, so that `status` can name the others."""

    __slots__ = ("_read", "context", "data", "fetched_at", "fetched_from", "notes", "target")

    def __init__(self, ad: Extracted) -> None:
        self.data = ad.fields
        self.context = ad.context or {}
        self.fetched_from = ad.fetched_from
        self.fetched_at = ad.fetched_at
        self.target = ad.target
        self.notes: list[str] = []  # told to the user once a file
        self._read: set[str] = set()

    def get(self, path: str) -> Any:
        """Return the value of a key or a dotted path such as `offices.0.name`, or None where any step is missing."""
        if path in self.data:
            self._read.add(path)
            return self.data[path]
        if "." not in path:
            return None
        self._read.add(path.partition(".")[0])
        return value_at(self.data, path)

    def require(self, path: str) -> Any:
        """Return a value like `get`, but set a record without it aside as `missing_<path>`."""
        value = self.get(path)
        if value is None or value == "":
            raise SetAside(f"missing_{path}", f"its fields are: {some(list(self.data), 12)}")
        return value

    def ignore(self, *keys: str) -> None:
        self._read.update(keys)

    def unread(self) -> Iterator[str]:
        return (key for key, value in self.data.items() if key not in self._read and value not in (None, "", [], {}))
