"""Reads TOML word files, the package's own and the user's.

    denial = 'no, not, kein*'         a list: commas between its entries, or a TOML array. "*" stands for any letters
    [offers]                          lists may be grouped in tables
    [patterns]                        regular expressions, for what no list can say. Line breaks in them are ignored
    denied = '\\b{denial} \\w+'         "{denial}" stands for any entry of that list

Write lists between single quotes, which TOML reads many times faster than double ones.
"""

import json
import re
import tomllib
import unicodedata
from functools import cache
from pathlib import Path
from typing import Any

import msgspec

from jobextract.util.errors import JobextractError

_PLACEHOLDER = re.compile(r"\{([a-zA-Z_]+)\}")


def split_list(written: str | list[str]) -> list[str]:
    """Return the entries of a list as a word file writes it."""
    parts = unicodedata.normalize("NFC", written).split(",") if isinstance(written, str) else written
    return list(filter(None, map(str.strip, parts)))


class WordLists:
    """The lists of one word file, or of one table in it. `data` holds the values as written."""

    def __init__(self, data: dict[str, Any]) -> None:
        self.data = data

    def __getitem__(self, name: str) -> list[str]:
        return split_list(self.data[name])

    def table(self, name: str) -> "WordLists":
        return WordLists(self.data[name])

    def lists(self) -> dict[str, list[str]]:
        """Return every list by its name, without those in inner tables."""
        return {name: self[name] for name, value in self.data.items() if isinstance(value, str | list)}

    def entries(self) -> list[tuple[str, str]]:
        """Return every entry with the name of its list."""
        return [(entry, name) for name, entries in self.lists().items() for entry in entries]

    def regex(self, template: str, flags: int = 0) -> re.Pattern[str]:
        """Compile a regular expression in which "{name}" stands for a list or a pattern of this table.

        >>> WordLists({"denial": "no, kein*"}).regex(r"\\b{denial} ").search("hat keine Kantine")[0]
        'keine '
        """
        return re.compile(_PLACEHOLDER.sub(self._expand, template), flags)

    def pattern(self, name: str, flags: int = 0) -> re.Pattern[str]:
        """Compile one list or pattern as a regular expression."""
        return self.regex(f"{{{name}}}", flags)

    def _expand(self, placeholder: re.Match[str]) -> str:
        if pattern := self.data.get("patterns", {}).get(placeholder[1]):
            return "(?:{})".format(_PLACEHOLDER.sub(self._expand, pattern.replace("\n", "")))
        return "(?:{})".format(re.escape(",".join(self[placeholder[1]])).replace(",", "|").replace(r"\*", r"\w*"))


@cache
def read_words(module_file: str, name: str = "words.toml") -> WordLists:
    """Read the word file that lies beside a module. Pass the module's `__file__`."""
    return WordLists(tomllib.loads((Path(module_file).parent / name).read_text("utf-8")))


def read_user_words(path: Path, shape: Any) -> dict[str, Any]:
    """Read a TOML file of the user's and check it against the type `shape`. A missing file has no tables."""
    if not path.exists():
        return {}
    try:
        content = path.read_bytes()
        tables = tomllib.loads(content.decode(json.detect_encoding(content)))  # Windows editors add a byte-order mark
        msgspec.convert(tables, shape)
    except (OSError, ValueError, msgspec.ValidationError) as error:
        raise JobextractError(f"{path}: {error}. Save it as UTF-8 TOML in the form shown in docs/roles.md.") from error
    return tables
