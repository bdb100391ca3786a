"""Indexes a register's entries under every form of their names. The index is built once a copy, and cached."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress

import msgspec
from msgspec import Struct

from jobextract.pipeline.cache_keys import core_key, key_of
from jobextract.reference.contents import Sponsor
from jobextract.reference.kept import kept_copies, read_copy
from jobextract.reference.names import (
    DIVIDER,
    Name,
    closing_initials,
    initials_of,
    legal_and_trade_names,
    read_name,
    stated_initials,
    without_openers,
)
from jobextract.workspace.store import Store

LEGAL, TRADE, INITIALS, PART = range(4)  # how a form stands in its entry


class Form(Struct, array_like=True, frozen=True, gc=False):
    sponsor: int
    kind: int
    words: str


class Index(Struct):
    sponsors: list[Sponsor]
    forms: list[Form]
    spellings: list[str]  # the forms' words without spaces, in order, so that those which begin alike stand together
    by_key: dict[str, list[int]]  # these three give numbers of forms
    by_word_set: dict[str, list[int]]  # institutions only
    by_initials: dict[str, list[int]]  # likewise
    common_words: set[str]  # those that mostly stand later in names, where brands seldom do


def word_set(name: Name) -> str:
    return " ".join(sorted(name.core))


def build_index(entries: Iterable[Sponsor]) -> Index:
    sponsors = _one_each(entries)
    named = [
        ("".join(name.words), number, kind, text, name)
        for number, sponsor in enumerate(sponsors)
        for kind, text, name in _forms(sponsor.name)
    ]
    named.sort(key=lambda form: form[0])
    index = Index(sponsors, [], [], defaultdict(list), defaultdict(list), defaultdict(list), set())
    first, later = Counter[str](), Counter[str]()
    for at, (spelling, number, kind, text, name) in enumerate(named):
        index.forms.append(Form(number, kind, " ".join(name.words)))
        index.spellings.append(spelling)
        if kind == PART:
            continue
        index.by_key[name.key].append(at)
        first[name.words[0]] += 1
        later.update(name.words[1:])
        if name.is_institution:
            index.by_word_set[word_set(name)].append(at)
            for initials in sorted(initials_of(text)):
                index.by_initials[initials].append(at)
    index.common_words = {word for word, count in later.items() if count > max(2, first[word])}
    return index


def _one_each(entries: Iterable[Sponsor]) -> list[Sponsor]:
    """Combine the entries of an employer that petitioned in several years."""
    sponsors: dict[tuple[str, str | None], Sponsor] = {}
    for new in entries:
        old = sponsors.get(key := (new.name.casefold(), new.number))
        if not old:
            sponsors[key] = new
        elif new.note not in old.note.split("; "):
            sponsors[key] = Sponsor(old.name, old.number, f"{old.note}; {new.note}", old.approved + new.approved)
    return list(sponsors.values())


def _forms(entry: str) -> Iterator[tuple[int, str, Name]]:
    legal, *trade = legal_and_trade_names(entry)
    texts = [(LEGAL, legal), *((TRADE, text) for text in trade), *((INITIALS, text) for text in stated_initials(legal))]
    seen = set()
    for kind, text in texts:
        if (name := read_name(text)) and name.key not in seen:
            seen.add(name.key)
            yield kind, text, name
            if kind == LEGAL and (rest := without_openers(name.words)) != name.words:
                yield PART, text, name._replace(words=rest)
            if (letters := closing_initials(name)) and letters not in seen and (short := read_name(letters)):
                yield INITIALS, letters, short
    for part in DIVIDER.split(legal)[1:]:
        if (name := read_name(part)) and len(name.core) > 1:
            yield PART, part, name


def kept_index(store: Store, register: str) -> Index:
    copies, folder = kept_copies(store, register), f"cache/reference/{register}"
    path = f"{folder}/{key_of(core_key('merge'), [copy.sha256 for copy in copies])}.msgpack"
    with suppress(msgspec.DecodeError, UnicodeDecodeError):
        return msgspec.msgpack.decode(store.read(path) or b"", type=Index)
    index = build_index(sponsor for copy in copies for sponsor in read_copy(store, register, copy).sponsors)
    store.remove(folder)
    store.write(path, msgspec.msgpack.encode(index))
    return index
