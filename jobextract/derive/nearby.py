"""Common words that matter only beside a hit, and so are looked for there and not in the whole text."""

import tomllib
from collections.abc import Mapping
from pathlib import Path

from ahocorasick_rs import BytesAhoCorasick, Implementation

from jobextract.derive.folding import fold
from jobextract.derive.user_rules import read_user_rules
from jobextract.util.errors import JobextractError

FILE = "nearby.toml"
_Lists = dict[str, str | list[str]]
_Tables = dict[str, _Lists]


class Cues:
    """One table of `nearby.toml`: call it on a few words to learn which of its lists they touch."""

    def __init__(self, lists: Mapping[str, list[str]]) -> None:
        self._names = [name for name, terms in lists.items() for _ in terms]
        patterns = [_pattern(term) for terms in lists.values() for term in terms]
        self._find = BytesAhoCorasick(patterns, implementation=Implementation.NoncontiguousNFA).find_matches_as_indexes

    def __call__(self, words: str) -> set[str]:
        names = self._names
        return {names[match[0]] for match in self._find(b"< %b >" % b" ".join(fold(words).split()), True)}


def _pattern(term: str) -> bytes:
    left = b"< " if term[0] == "<" else b"" if term[0] == "*" else b" "
    right = b" >" if term[-1] == ">" else b"" if term[-1] == "*" else b" "
    return left + b" ".join(fold(term).split()) + right


def read_cues(folder: str | None) -> dict[str, Cues]:
    """Our tables with the user's terms added. A term that the user lists leaves the list that we had it in."""
    ours: _Tables = tomllib.loads(Path(__file__).with_name(FILE).read_text("utf-8"))
    theirs = _read_users(Path(folder, FILE), ours) if folder else {}
    return {table: _merged(lists, theirs.get(table, {})) for table, lists in ours.items()}


def _merged(ours: _Lists, theirs: _Lists) -> Cues:
    added = {name: _split(terms) for name, terms in theirs.items()}
    moved = {term for terms in added.values() for term in terms}
    return Cues({name: [t for t in _split(ts) if t not in moved] + added.get(name, []) for name, ts in ours.items()})


def _split(written: str | list[str]) -> list[str]:
    terms = written.split(",") if isinstance(written, str) else written
    return [term for term in map(str.strip, terms) if fold(term).strip()]


def _read_users(path: Path, ours: _Tables) -> _Tables:
    theirs = read_user_rules(path, _Tables)
    for table, lists in theirs.items():
        if unknown := [name for name in lists if name not in ours.get(table, {})]:
            raise JobextractError(f"{path}: there is no list {table}.{unknown[0]}. Use a name from our own {FILE}.")
    return theirs
