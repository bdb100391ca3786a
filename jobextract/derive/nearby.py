"""Finds common words that matter only beside a hit, and so are looked for there and not in the whole text."""

from collections.abc import Mapping
from pathlib import Path

from jobextract.lexicon import (
    Phrases,
    WordLists,
    fold_aligned,
    has_other_script,
    read_user_words,
    read_words,
    spellings,
)
from jobextract.util.errors import JobextractError

FILE = "nearby.toml"


class Cues:
    """Holds one table of `nearby.toml`. Call it on a few words to get the names of the lists that they match."""

    def __init__(self, lists: Mapping[str, list[str]]) -> None:
        entries = [(term, name) for name, terms in lists.items() for term in spellings(terms)]
        latin = ((_pattern(term), name) for term, name in entries if not has_other_script(term))
        others = [(term.strip("<>").lower(), name) for term, name in entries if has_other_script(term)]
        worded = (entry for entry in latin if entry[0].strip(b"< >"))
        self._lists_in = Phrases(worded, overlapping=True, long_texts=True).meanings_in
        self._others = Phrases(others, overlapping=True) if others else None

    def __call__(self, words: str) -> set[str]:
        names = self._lists_in(b"< %b >" % b" ".join(fold_aligned(words).split()))
        if self._others and has_other_script(words):
            names.update(name for name, _, _ in self._others.find(words.lower()))
        return names


def _pattern(term: str) -> bytes:
    left = b"< " if term[0] == "<" else b"" if term[0] == "*" else b" "
    right = b" >" if term[-1] == ">" else b"" if term[-1] == "*" else b" "
    return left + b" ".join(fold_aligned(term).split()) + right


def read_cues(folder: str | None) -> dict[str, Cues]:
    """Return the built-in tables with the user's terms added. Such a term leaves its built-in list."""
    built_in, path = read_words(__file__, FILE), Path(folder or "", FILE)
    users = read_user_words(path, dict[str, dict[str, str | list[str]]]) if folder else {}
    cues = {}
    for table in built_in.data | users:
        lists, added = WordLists(built_in.data.get(table, {})).lists(), WordLists(users.get(table, {})).lists()
        if unknown := sorted(added.keys() - lists.keys()):
            raise JobextractError(f"{path}: there is no list {table}.{unknown[0]}. Use a name from the built-in file.")
        moved = {term for terms in added.values() for term in terms}
        cues[table] = Cues(
            {name: [t for t in terms if t not in moved] + added.get(name, []) for name, terms in lists.items()}
        )
    return cues
