"""Reads rows from JSON in any arrangement: lines, an array, a saved API reply, a pandas frame."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any, BinaryIO

from jobextract.formats.streams import as_text, text_blocks, too_large
from jobextract.source import Json
from jobextract.util import limits
from jobextract.util.errors import BadInput, Dropped, SetAside
from jobextract.util.lenient_json import decode_json, without_surrogates

from ..names import has_cue, names_title, squashed, word_list

READ_CHARS = 256 * 1024
WRAPPER_DEPTH = 7
# What may stand between values: commas, the outer array's brackets, comments and a Markdown fence.
BETWEEN = re.compile(r"(?:[\s,\[\]\ufeff\x1e\0]++|(?://|#|```)[^\n]*+)*+")
FIRST_OF_LIST = re.compile(r'"\s*:\s*\[\s*(?=\{)')
SURROGATE = re.compile(r"\\u[dD]")
DECODER = json.JSONDecoder(strict=False, parse_constant=lambda _: None)  # Python writes NaN and Infinity


class JsonRows:
    def __init__(self, file: BinaryIO, encoding: str) -> None:
        self.file = file
        self.encoding = encoding

    def __iter__(self) -> Iterator[Json | Dropped]:
        for value in _Values(text_blocks(self.file, self.encoding)):
            if isinstance(value, dict):
                yield from _rows_in(value, WRAPPER_DEPTH) or [value]
            elif value is not None:
                yield value if isinstance(value, Dropped) else SetAside("not_an_object", f"{value!r:.80}")


def lists_of_cells(file: BinaryIO, encoding: str) -> list[tuple[int, list[Any]]] | None:
    """Read a table that is written as an array of arrays. Return None for any other JSON."""
    with as_text(file, encoding) as text, suppress(BadInput, ValueError, RecursionError):
        if re.match(r'\s*\[\s*\[\s*"', start := text.read(64)):
            rows = decode_json(start + text.read(limits.RECORD_BYTES))
            if all(isinstance(row, list) for row in rows):
                return [(n, ["" if cell is None else cell for cell in row]) for n, row in enumerate(rows, 1)]
    return None


class _Values:
    """Yields the outermost objects, one in memory at a time. After a broken one it goes on with the next."""

    def __init__(self, blocks: Iterator[str]) -> None:
        self.blocks = blocks
        self.buffer = ""
        self.at = 0
        self.line = 1  # of the buffer's start
        self.damage: BadInput | None = None
        self.open_lists = 0
        self.is_unwrapped = False

    def __iter__(self) -> Iterator[Any]:
        while True:
            between = found[0] if (found := BETWEEN.match(self.buffer, self.at)) else ""
            if len(between) > limits.MIB and "]" not in between and (end := between.rfind("\n") + 1):
                self.at += end  # or the buffer would grow to hold all the empty lines
                self.open_lists += between.count("[", 0, end)
                continue
            if self.at + len(between) + 3 >= len(self.buffer) and self._read_on():
                continue
            self.at += len(between)
            self.open_lists += between.count("[") - between.count("]")
            if self.at == len(self.buffer) or (self.is_unwrapped and "]" in between):
                break
            start = self.at
            try:
                value, self.at = DECODER.raw_decode(self.buffer, self.at)
                if SURROGATE.search(self.buffer, start, self.at):
                    value = without_surrogates(value)
            except RecursionError:
                yield self._pass_over(f"is nested more than {limits.NESTING_DEPTH} levels deep")
            except ValueError as error:
                yield from self._recover(error)
            else:
                yield value
        if self.damage:
            raise self.damage
        if self.open_lists > 0:
            raise BadInput(
                "cut_off_file", "its list never ends, so it is cut off; what came before was read. Save it again."
            )

    def _recover(self, error: ValueError) -> Iterator[BadInput]:
        place = getattr(error, "pos", self.at)
        may_go_on = "Unterminated" in str(error) or place + 16 > len(self.buffer)
        is_long = len(self.buffer) - self.at > limits.RECORD_BYTES
        if may_go_on and not is_long and self._read_on():
            return
        inner = may_go_on and not self.is_unwrapped and FIRST_OF_LIST.search(self.buffer, self.at, self.at + 2000)
        if inner and not self.open_lists and (is_long or (self.line == 1 and not self.buffer[: self.at].strip())):
            self.at, self.is_unwrapped, self.open_lists = inner.end(), True, 1  # one object round all the ads
        elif may_go_on and is_long:
            raise too_large(f"the value at line {self._line()}")
        elif may_go_on and self.damage:
            raise self.damage
        else:
            is_cut = "Unterminated" in str(error) or not self.buffer[place : place + 17].strip()
            yield self._pass_over("is cut off" if is_cut else f"is not valid JSON ({getattr(error, 'msg', error)})")

    def _pass_over(self, cause: str) -> BadInput:
        """Go to the next object that is indented as this one."""
        problem = BadInput("bad_json", f"the value at line {self._line()} {cause}. Fix it or save the file again.")
        before = self.buffer[self.buffer.rfind("\n", 0, self.at) + 1 : self.at]
        start = "\n" + (before if before.isspace() else "") + "{"
        while (found := self.buffer.find(start, self.at)) < 0:
            self.at = max(self.at, len(self.buffer) - len(start))
            if not self._read_on():
                found, self.open_lists = len(self.buffer), 0
                break
        self.at = found
        return problem

    def _line(self) -> int:
        return self.line + self.buffer.count("\n", 0, self.at)

    def _read_on(self) -> bool:
        parts, wanted = [], max(READ_CHARS, len(self.buffer) - self.at)
        try:
            for part in filter(None, self.blocks):
                parts.append(part)
                if (wanted := wanted - len(part)) <= 0:
                    break
        except BadInput as error:
            self.damage = error
        if parts:
            self.line, self.buffer, self.at = self._line(), "".join([self.buffer[self.at :], *parts]), 0
        return bool(parts)


def _rows_in(value: Json, depth: int) -> list[Json] | None:
    """Return the ads that an object wraps, or None if it may be an ad itself."""
    title = _title_key(tuple(value))
    if title and isinstance(value[title], str | None) and not isinstance(value.get("jobs"), list):
        return None
    if "@type" in value or "@graph" in value or not depth:
        return None
    if rows := _frame_rows(value, title):
        return rows
    children = [child for child in value.values() if isinstance(child, dict)]
    if _are_keyed_ads(value, children):
        return children
    lists = {
        key: child
        for key, child in value.items()
        if isinstance(child, list) and child and all(isinstance(item, dict) for item in child)
        if _is_wrapper(key) or (len(child[0]) > 2 and _is_titled(child[0]))
    }
    if not lists and any((key := _title_key(tuple(child))) and not _is_wrapper(key) for child in children):
        return None
    if lists:  # whose items may be pages or departments, each with its ads
        return [row for item in _joined(lists) for row in _inner_rows(item, depth - 1)]
    inner = {key: _rows_in(child, depth - 1) for key, child in value.items() if isinstance(child, dict)}
    return _joined({key: rows for key, rows in inner.items() if rows}) or None


def _is_wrapper(key: str) -> bool:
    return squashed(key) in word_list("words", "wrappers")


def _joined(groups: dict[str, list[Json]]) -> list[Json]:
    """Return the longest list and those laid out like it: ads may be grouped by employer, town or page."""
    if not groups:
        return []
    titled = {key: rows for key, rows in groups.items() if _is_titled(rows[0]) and not has_cue(key, "beside")}
    name = max(groups, key=lambda key: (not has_cue(key, "beside"), len(groups[key])))
    keys = groups[name][0].keys()
    alike = {key for key, rows in titled.items() if len(keys & rows[0].keys()) > 0.7 * len(keys)}
    return [row for key, rows in groups.items() if key == name or key in alike for row in rows]


def _inner_rows(item: Json, depth: int) -> list[Json]:
    is_group = any(isinstance(item.get(key), list) for key in ("hits", "jobs", "postings", "vacancies"))
    return (is_group and _rows_in(item, depth)) or [item]


def _is_titled(row: Json) -> bool:
    """Return True if the object has a title. An employer's `jobs` may be only a count."""
    return bool(_title_key(tuple(key for key, cell in row.items() if not isinstance(cell, int | float))))


def _are_keyed_ads(value: Json, children: list[Json]) -> bool:
    """Return True if the object holds ads under their ids: many that are alike, or any that repeat their keys."""
    if len(children) <= len(value) / 2:
        return False
    if not all(isinstance(each.get(_title_key(tuple(each))), str) for each in children):
        return False
    are_alike = len(set(map(frozenset, children))) <= len(children) / 2
    return are_alike or all(key.isdecimal() or (type(ad) is dict and key in ad.values()) for key, ad in value.items())


def _frame_rows(value: Json, title: str) -> list[Json] | None:
    """Return the rows of a table that pandas or Google Sheets wrote by columns, or as names and lists of cells."""
    names, cells = value.get("columns"), value.get("data", value.get("rows"))
    if "majorDimension" in value and isinstance(grid := value.get("values"), list) and grid:
        names, cells = grid[0], grid[1:]
    if isinstance(names, list) and isinstance(cells, list) and all(isinstance(row, list) for row in cells):
        return [dict(zip(map(str, names), row, strict=False)) for row in cells]
    index = value[title].keys() if isinstance(value.get(title), dict) else None
    if index and all(isinstance(column, dict) and column.keys() == index for column in value.values()):
        return [{name: column[key] for name, column in value.items()} for key in value[title]]
    if title and all(isinstance(column, list) for column in value.values()):
        if any(isinstance(cell, dict) for cell in value[title][:1]):  # "jobs" holds ads, not titles
            return None
        return [dict(zip(value, row, strict=True)) for row in zip(*value.values(), strict=False)]
    return None


@lru_cache(maxsize=256)
def _title_key(keys: tuple[str, ...]) -> str:
    return next((key for key in keys[:200] if names_title(key)), "")
