"""Word lists, ours and the user's, and the one automaton over them all.

A file `<kind>.txt` or `<kind>/<any name>.txt` holds one entry a line:

    # A comment.
    [Databases]                   the group of the entries below
    PostgreSQL, postgres, psql    the first term is also the entry's value
    required: must have, muss     a value that is not itself a term

Terms match whole words. Case, accents and the kind of separator are ignored: "node.js" matches "Node JS".
Marks on a term:

    entwickl*   *kenntnisse       the word may go on at that end
    ^Go                           only as written here, or in capitals
    Swift?                        doubtful: the field decides from the context

Within a kind, a hit inside a longer one is dropped, so a longer term under another value blocks a false one.
"""

from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from ahocorasick_rs import BytesAhoCorasick, Implementation
from msgspec import Struct

from jobextract.derive.folding import fold

OUR_FOLDER = Path(__file__).with_name("words")


class Term(Struct, frozen=True, gc=False):
    kind: str
    group: str
    value: str
    spelling: str  # without its marks
    cased: bool
    doubtful: bool
    plain: bool  # a match of the folded text is a hit as it stands


class Hit(Struct, frozen=True, gc=False):
    start: int
    end: int
    value: str
    group: str
    doubtful: bool


class Vocabulary:
    """Every term, found through `automaton`, whose pattern numbers index `terms`."""

    def __init__(self, folder: str | None) -> None:
        self.folder = folder
        self.groups: dict[str, dict[str, str]] = {}  # by kind and value
        by_key: dict[bytes, list[Term]] = {}
        for root in [OUR_FOLDER, *([Path(folder)] if folder else [])]:
            for path in sorted(root.rglob("*.txt")):
                kind = path.relative_to(root).parts[0].removesuffix(".txt")
                groups = self.groups.setdefault(kind, {})
                for group, value, written in _entries(path):
                    groups[value] = group
                    for marked in written:
                        spelling = marked.strip("^*?")
                        key = fold(spelling).strip()
                        cased, star = marked[0] == "^", "*" in marked
                        plain = not (cased or star) and len(key) == len(spelling)
                        key = b" " * (marked[0] != "*") + key + b" " * (marked.rstrip("?")[-1] != "*")
                        term = Term(kind, group, value, spelling, cased, marked[-1] == "?", plain)
                        by_key.setdefault(key, []).append(term)
        self.terms = list(by_key.values())
        self.automaton = BytesAhoCorasick(list(by_key), implementation=Implementation.ContiguousNFA)


def _entries(path: Path) -> Iterator[tuple[str, str, list[str]]]:
    group = ""
    for line in map(str.strip, path.read_text("utf-8").splitlines()):
        if line.startswith("["):
            group = line.strip("[]")
        elif line and line[0] != "#":
            value, _, rest = line.rpartition(": ")
            terms = [term for term in map(str.strip, rest.split(",")) if term]
            yield group, value or terms[0].strip("^*?"), terms


@lru_cache(maxsize=4)
def load_vocabulary(folder: str | None) -> Vocabulary:
    return Vocabulary(folder)
