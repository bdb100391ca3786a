"""Loads the built-in vocabulary and the user's: word lists, the words read beside a hit, and title rules."""

import os
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property, lru_cache
from pathlib import Path
from sys import intern

from msgspec import Struct

from jobextract.derive.nearby import Cues, read_cues
from jobextract.derive.title_rules import TitleRules
from jobextract.lexicon import Phrases, fold_aligned, has_other_script, spellings
from jobextract.lexicon.entry_files import Entry, bad_line, read_entries
from jobextract.util.errors import JobextractError

OUR_FOLDER = Path(__file__).with_name("words")
DEFAULT_GROUP = "Other"
_SHORT = 5  # letters


class Term(Struct, gc=False):
    kind: str
    value: str
    spelling: str  # without its marks
    doubtful: int = 0
    plain: bool = True  # a match of the folded text is a hit as it stands
    cased: tuple[str, ...] = ()  # if case matters, the forms that count
    whole: bool = True  # it has no star, and no sign at either end
    short: bool = False  # a built-in skill's short name, which other languages' words can fold to
    group: str = ""  # of its value


class Hit(Struct, frozen=True, gc=False):
    start: int
    end: int
    value: str
    doubtful: int  # the number of its term's question marks
    group: str


class Vocabulary:
    """Holds every term, by its folded spelling. `phrases` finds them in a folded text."""

    def __init__(self, folder: str | None) -> None:
        self._folder = folder
        self.groups: dict[str, dict[str, str]] = defaultdict(dict)  # by kind and value
        self.by_key: dict[bytes, list[Term]] = {}
        self.other_scripts: dict[str, list[Term]] = {}  # by lower-case spelling
        for kind, path in _files(OUR_FOLDER):
            self._add(kind, list(read_entries(path)), _SHORT if kind == "skills" else 0)
        for terms in self.by_key.values():
            if len(terms) > 1:
                terms.sort(key=lambda term: term.whole and not term.cased)  # "^SWIFT" is tried before "Swift"
        for kind, path in _files(Path(folder)) if folder else ():
            self._add_users(kind, path)
        for terms in (*self.by_key.values(), *self.other_scripts.values()):
            for term in terms:
                term.group = self.groups[term.kind][term.value]

    @cached_property
    def phrases(self) -> Phrases[Term]:
        """Return the terms in Latin script, to be found in a folded text."""
        entries = [(key, term) for key, terms in self.by_key.items() for term in _unshadowed(terms)]
        return Phrases(entries, overlapping=True, long_texts=True)

    @cached_property
    def other_phrases(self) -> Phrases[list[Term]]:
        """Return the terms in scripts other than Latin, to be found in a lower-case text."""
        return Phrases(self.other_scripts.items(), overlapping=True)

    @cached_property
    def cues(self) -> dict[str, Cues]:
        """Return the tables of `nearby.toml`."""
        return read_cues(self._folder)

    @cached_property
    def titles(self) -> TitleRules:
        return TitleRules(self._folder)

    @cached_property
    def words(self) -> frozenset[bytes]:
        """Return each folded word of any term."""
        return frozenset(b"".join(self.by_key).split())

    def terms(self, kind: str) -> Iterator[tuple[Term, str]]:
        """Yield each term of a kind with its spelling, which has a star where the word may go on."""
        for key, terms in self.by_key.items():
            for term in terms:
                if term.kind == kind:
                    yield term, "*" * (key[:1] != b" ") + term.spelling + "*" * (key[-1:] != b" ")
        for written, terms in self.other_scripts.items():
            yield from ((term, written) for term in terms if term.kind == kind)

    def is_name(self, word: str) -> bool:
        """Return True if the word would surely be a skill with a capital letter, as "selenium" would."""
        return any(term.cased and not term.doubtful for term in self.by_key.get(b" %b " % fold_aligned(word), ()))

    def _add(self, kind: str, entries: list[Entry], short: int = 0) -> None:
        groups, by_key = self.groups[kind], self.by_key
        terms = [spellings(entry.terms) for entry in entries]
        keys = iter(_folded([marked for forms in terms for marked in forms]))
        for entry, forms in zip(entries, terms, strict=True):
            value = intern(entry.value)  # so that the rules compare it quickly
            groups[value] = intern(entry.group) or groups.get(value, DEFAULT_GROUP)
            for marked in forms:
                key = next(keys)
                if has_other_script(marked):
                    sure = marked.rstrip("?")
                    term = Term(kind, value, sure.strip("^*"), len(marked) - len(sure))
                    self.other_scripts.setdefault(sure.lstrip("^").lower(), []).insert(0, term)
                    continue
                if len(key) == len(marked):
                    is_short = len(key) <= short
                    key, term = b" %b " % key, Term(kind, value, marked, plain=not is_short, short=is_short)
                else:
                    key, term = _marked_term(kind, value, marked, key, short)
                by_key.setdefault(key, []).insert(0, term)  # of two with one spelling, the later wins

    def _add_users(self, kind: str, path: Path) -> None:
        if kind not in self.groups:
            kinds = ", ".join(f"{known}.txt" for known in sorted(self.groups))
            raise JobextractError(f"{path}: no vocabulary has this name. Name it one of {kinds}.")
        values = {value.casefold(): value for value in self.groups[kind]}
        for entry in read_entries(path):
            value = values.setdefault(entry.value.casefold(), entry.value)
            if not all(fold_aligned(term).strip() or has_other_script(term) for term in entry.terms):
                raise bad_line(path, entry.line, "each term needs a letter or a digit")
            if entry.terms:
                self._add(kind, [Entry(entry.line, entry.group, value, entry.terms)])
            elif self.groups[kind].pop(value, None) is None:
                raise bad_line(path, entry.line, f"there is no {value!r} to forget; use the name that the table shows")
            else:
                for terms in (*self.by_key.values(), *self.other_scripts.values()):
                    terms[:] = [term for term in terms if term.value != value or term.kind != kind]


def _unshadowed(terms: list[Term]) -> list[Term]:
    """Return the terms of one key, less those that an earlier term of their kind always takes the place of."""
    if len(terms) < 2:
        return terms
    return [
        term
        for at, term in enumerate(terms)
        if not (term.whole and any(earlier.plain and earlier.kind == term.kind for earlier in terms[:at]))
    ]


def _folded(terms: list[str]) -> list[bytes]:
    """Fold and strip each term. One call for all is several times quicker than one each."""
    whole, end = fold_aligned("".join(terms)), 0
    return [whole[end : (end := end + length)].strip() for length in map(len, terms)]


def _marked_term(kind: str, value: str, marked: str, key: bytes, short: int) -> tuple[bytes, Term]:
    spelling, sure = marked.strip("^*?"), marked.rstrip("?")
    cased = (spelling, spelling.upper()) if marked[0] == "^" else ()
    whole = len(key) == len(sure) - bool(cased)
    is_short = whole and not cased and len(spelling) <= short
    key = b" " * (marked[0] != "*") + key + b" " * (sure[-1] != "*")
    plain = whole and not (cased or is_short)
    return key, Term(kind, value, spelling, len(marked) - len(sure), plain, cased, whole, is_short)


def _files(root: Path) -> Iterator[tuple[str, Path]]:
    for path in sorted(root.rglob("*.[tT][xX][tT]")):
        parts = path.relative_to(root).parts
        kind = intern(parts[0].lower().removesuffix(".txt"))
        if kind != "readme" and not any(part.startswith((".", "~")) for part in parts):
            yield kind, path


def _stamps(folder: str) -> Iterator[tuple[str, int, int]]:
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.is_dir(follow_symlinks=False):
                yield from _stamps(entry.path)
            elif entry.is_file():
                yield entry.path, entry.stat().st_mtime_ns, entry.stat().st_size


def load_vocabulary(folder: str | None) -> Vocabulary:
    """Return the vocabulary. It is built once a process, and again when a file in the user's folder changes."""
    try:
        stamps = tuple(_stamps(folder)) if folder else ()
    except OSError as error:
        raise JobextractError(f"{folder}: cannot read this vocabulary folder ({error.strerror}).") from error
    return _load(folder, stamps)


@lru_cache(maxsize=4)
def _load(folder: str | None, stamps: object) -> Vocabulary:
    return Vocabulary(folder)
