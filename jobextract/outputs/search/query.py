"""Reads a typed query into clauses. web/js/search/query.js does the same, and a test holds the two equal."""

import re
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any, NamedTuple

from msgspec import Struct
from rapidfuzz.distance import OSA

from jobextract.lexicon import fold
from jobextract.outputs.search.index import Lexicon
from jobextract.outputs.search.names import Meaning
from jobextract.outputs.search.words import WORD, WORDS, form, spelling, split

# The site is given these too.
RULES: dict[str, Any] = {
    "quotes": '"“”„«»',
    "filler": [fold(word) for word in WORDS["filler"]],
    "either": WORDS["either"],
    "negation": WORDS["negation"],
    "compounds": [form("".join(split(pair))) for pair in WORDS["compounds"]],
    "qualifiers": {
        kind: [fold(word) for word in WORDS.table("qualifiers")[kinds]]
        for kinds in WORDS.data["qualifiers"]
        for kind in kinds.split()
    },
    "in_titles": ["skills", "seniority", "employment_type"],  # a title or employer with the name counts as having it
    "alternatives": ["city", "region", "country", "seniority", "work_mode", "employment_type"],  # two mean either
}
LONGEST_NAME = 5  # words
LONG_WORD = 8  # letters. Few such words lie near another by chance, so they are corrected more boldly

_QUOTE = re.compile(f"[{RULES['quotes']}]")
_MINUS = re.compile(rf"(^|\s)-[{RULES['quotes']}]?$")


class Token(NamedTuple):
    word: str
    start: int
    end: int
    phrase: int  # which quoted phrase it stands in, or 0


Stretch = tuple[list[Token], Meaning | None]


class Clause(Struct, kw_only=True):
    """One thing that a query asks for. A job needs one clause of each group, and none that is excluded."""

    text: str  # as typed
    words: list[str]
    group: str
    meaning: Meaning | None = None
    quoted: bool = False
    excluded: bool = False

    def options(self) -> list[list[str]]:
        """Return the lists of terms of which a job must have one, whole."""
        if not self.meaning:
            return [phrase_terms(self.words)]
        kind, value, label = self.meaning
        names = [self.words, split(label)] if kind in RULES["in_titles"] or self.quoted else []
        return [[f"{kind}:{value}"], *(phrase_terms(name) for name in names if len("".join(name)) > 2)]

    @property
    def kind(self) -> str:
        return self.meaning.kind if self.meaning else "words"


def phrase_terms(words: list[str]) -> list[str]:
    """Return the terms that a phrase needs: each two neighbours joined, or its one word."""
    forms = list(map(form, words))
    return [one + other for one, other in pairwise(forms)] or forms


def read_query(text: str, lexicon: Lexicon, corrections: Mapping[str, str]) -> list[Clause]:
    clauses: list[Clause] = []
    filler: list[Clause] = []
    before = ""
    for tokens, meaning in _with_qualifiers(_stretches(list(_tokens(text, corrections)), lexicon)):
        start, words, quoted = tokens[0].start, [token.word for token in tokens], tokens[0].phrase > 0
        group = meaning.kind if meaning and meaning.kind in RULES["alternatives"] else str(len(clauses) + len(filler))
        clause = Clause(text=text[start : tokens[-1].end], words=words, group=group, meaning=meaning, quoted=quoted)
        word = "" if meaning or quoted else words[0]
        if word in RULES["either"] or word in RULES["negation"] or word in RULES["filler"]:
            filler.append(clause)
            before = before if word in RULES["filler"] else word
            continue
        clause.excluded = before in RULES["negation"] or bool(_MINUS.search(text[:start]))
        if before in RULES["either"] and clauses:
            clause.group = clauses[-1].group
            clause.excluded |= clauses[-1].excluded
        clauses.append(clause)
        before = ""
    return clauses or filler


def nearest_word(word: str, lexicon: Lexicon) -> tuple[str, int] | None:
    """Return the commonest word that this one begins or misses by a letter, else by two if it is long."""
    for most in range(1, 3 if len(word) >= LONG_WORD else 2):
        for known, jobs in lexicon.words:
            if known.startswith(word) or (len(word) > 3 and OSA.distance(word, known, score_cutoff=most) <= most):
                return known, jobs
    return None


def _tokens(text: str, corrections: Mapping[str, str]) -> Iterator[Token]:
    for found in WORD.finditer(text):
        quotes, word = len(_QUOTE.findall(text, 0, found.start())), fold(found[0])
        phrase = quotes * (quotes % 2)
        yield Token(word if phrase else corrections.get(word, word), *found.span(), phrase)


def _stretches(tokens: list[Token], lexicon: Lexicon) -> Iterator[Stretch]:
    """Yield each quoted phrase, each longest name, and each other word. One quoted word is never a name."""
    while tokens:
        run = next((at for at, token in enumerate(tokens) if token.phrase != tokens[0].phrase), len(tokens))
        if tokens[0].phrase:
            size, meaning = run, _meaning(tokens[:run], lexicon) if run > 1 else None
        else:
            named = ((size, _meaning(tokens[:size], lexicon)) for size in range(min(run, LONGEST_NAME), 0, -1))
            size, meaning = next((each for each in named if each[1]), (1, None))
            if size == 1 and run > 1 and form(tokens[0].word + tokens[1].word) in RULES["compounds"]:
                meaning = None  # a "stage manager" is no intern
        yield tokens[:size], meaning
        tokens = tokens[size:]


def _with_qualifiers(stretches: Iterator[Stretch]) -> list[Stretch]:
    """Join to each name the words beside it that only qualify it, as in "greater Munich area"."""
    joined: list[Stretch] = []
    for tokens, meaning in stretches:
        if joined and _qualifies(tokens, joined[-1][1]):
            joined[-1][0].extend(tokens)
            continue
        while joined and _qualifies(joined[-1][0], meaning):
            tokens = joined.pop()[0] + tokens
        joined.append((tokens, meaning))
    return joined


def _qualifies(tokens: list[Token], meaning: Meaning | None) -> bool:
    words = RULES["qualifiers"].get(meaning.kind, ()) if meaning else ()
    return all(token.word in words and not token.phrase for token in tokens)


def _meaning(tokens: list[Token], lexicon: Lexicon) -> Meaning | None:
    if any(token.word in RULES["either"] for token in tokens):  # "Go or Rust" has no town of Goor
        return None
    name = "".join(token.word for token in tokens)
    number = lexicon.names.get(spelling(name), lexicon.names.get(form(name)))
    return None if number is None else lexicon.meanings[number]
