"""Finds common words that matter only beside a hit, and so are looked for there and not in the whole text."""

from collections.abc import Mapping
from pathlib import Path

from jobextract.lexicon import Phrases, WordLists, fold_aligned, read_user_words, read_words, spellings
from jobextract.util.errors import JobextractError

FILE = "nearby.toml"


class Cues:
    """Holds one table of `nearby.toml`. Call it on a few words to get the names of the lists that they match."""

    def __init__(self, lists: Mapping[str, list[str]]) -> None:
        entries = ((_pattern(term), name) for name, terms in lists.items() for term in spellings(terms))
        self._lists_in = Phrases((entry for entry in entries if entry[0].strip(b"< >")), overlapping=True).meanings_in

    def __call__(self, words: str) -> set[str]:
        return self._lists_in(b"< %b >" % b" ".join(fold_aligned(words).split()))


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
