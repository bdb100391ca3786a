"""Finds common words that matter only beside a hit, and so are looked for there and not in the whole text."""

from collections.abc import Mapping
from pathlib import Path

from jobextract.lexicon import Phrases, fold_aligned, read_user_words, read_words, spellings, split_list
from jobextract.util.errors import JobextractError

FILE = "nearby.toml"
_Lists = dict[str, str | list[str]]
_Tables = dict[str, _Lists]


class Cues:
    """Holds one table of `nearby.toml`. Call it on a few words to get the names of the lists that they match."""

    def __init__(self, lists: Mapping[str, list[str]]) -> None:
        entries = [(_pattern(term), name) for name, terms in lists.items() for term in spellings(terms)]
        self._lists_in = Phrases(entries, overlapping=True).meanings_in

    def __call__(self, words: str) -> set[str]:
        return self._lists_in(b"< %b >" % b" ".join(fold_aligned(words).split()))


def _pattern(term: str) -> bytes:
    left = b"< " if term[0] == "<" else b"" if term[0] == "*" else b" "
    right = b" >" if term[-1] == ">" else b"" if term[-1] == "*" else b" "
    return left + b" ".join(fold_aligned(term).split()) + right


def read_cues(folder: str | None) -> dict[str, Cues]:
    """Return the built-in tables with the user's terms added. Such a term leaves its built-in list."""
    ours: _Tables = read_words(__file__, FILE).data
    theirs = _read_users(Path(folder, FILE), ours) if folder else {}
    return {table: _merged(lists, theirs.get(table, {})) for table, lists in ours.items()}


def _merged(ours: _Lists, theirs: _Lists) -> Cues:
    added = {name: _split(terms) for name, terms in theirs.items()}
    moved = {term for terms in added.values() for term in terms}
    return Cues({name: [t for t in _split(ts) if t not in moved] + added.get(name, []) for name, ts in ours.items()})


def _split(written: str | list[str]) -> list[str]:
    return [term for term in split_list(written) if fold_aligned(term).strip()]


def _read_users(path: Path, ours: _Tables) -> _Tables:
    theirs = read_user_words(path, _Tables)
    for table, lists in theirs.items():
        if unknown := [name for name in lists if name not in ours.get(table, {})]:
            raise JobextractError(f"{path}: there is no list {table}.{unknown[0]}. Use a name from our own {FILE}.")
    return theirs
