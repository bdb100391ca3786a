"""Finds all vocabulary in a text in one pass, for every field to read."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache, partial
from itertools import pairwise, repeat
from typing import TYPE_CHECKING

from msgspec import Struct

from jobextract.derive.layout import Layout
from jobextract.derive.lost_breaks import find_lost_breaks
from jobextract.derive.optional import optional_spans
from jobextract.derive.vocabulary import Hit, Term, Vocabulary, load_vocabulary
from jobextract.lexicon import fold_aligned, has_other_script, lowered
from jobextract.normalise.words import as_text
from jobextract.schema import Evidence, Row

if TYPE_CHECKING:
    from jobextract.derive.occupation_model import Guess

_SPACE = ord(" ")

Hits = dict[str, list[Hit]]  # for each kind in `words/<kind>`, in the text's order
Match = tuple[int, int, int]  # a term's number, a start and an end


class Scan(Layout):
    """Holds a text with its layout and its vocabulary hits. Offsets are into `text`."""

    def __init__(self, text: str, lost_breaks: list[int], hits: Hits, vocabulary: Vocabulary) -> None:
        super().__init__(text, lost_breaks, hits["headings"])
        self.hits = hits
        self.vocabulary = vocabulary
        self._optional: list[tuple[int, int]] | None = None

    def words(self, hit: Hit) -> str:
        """Return the ad's own words for a hit."""
        return self.text[hit.start : hit.end]

    def is_optional(self, position: int) -> bool:
        """Return True if a heading or a cue ("is a plus") makes what stands here nice to have."""
        return any(start <= position < end for start, end in self.optional())

    def optional(self) -> list[tuple[int, int]]:
        """Return the spans of what is nice to have."""
        if self._optional is None:
            self._optional = self.bodies("optional") + optional_spans(self, self.hits["optional"])
        return self._optional


class Ad(Struct, frozen=True):
    title: Scan  # of `title_clean`, else `title`
    body: Scan  # of `description`
    guess: "Guess | None" = None  # the occupation by the title alone, for the steps in `BY_BATCH`


def scan(text: object, vocabulary_folder: str | None = None) -> Scan:
    """Scan any cell's text. A recent one is not scanned again."""
    return scan_with(as_text(text), load_vocabulary(vocabulary_folder))


@lru_cache(maxsize=64)
def scan_with(text: str, vocabulary: Vocabulary) -> Scan:
    return scan_all([text], vocabulary)[0]


def scan_all(texts: Sequence[str], vocabulary: Vocabulary) -> list[Scan]:
    """Scan the texts one phase at a time, so that the automaton stays in the processor's cache while it is needed."""
    breaks = [find_lost_breaks(text, vocabulary) for text in texts]
    spaced = list(map(_with_spaces, texts, breaks))
    folded = [b" %b " % fold_aligned(text) for text in spaced]
    matches = list(map(vocabulary.phrases.search, folded))
    hits = list(map(partial(_hits, vocabulary.phrases.meanings), spaced, folded, breaks, matches))
    for text, found in zip(texts, hits, strict=True):
        if has_other_script(text):
            _add_other_scripts(found, text, vocabulary)
    return list(map(Scan, texts, breaks, hits, repeat(vocabulary)))


def cite_all(row: Row, kind: str, hits: list[Hit], body: Scan) -> tuple[list[str], list[str]]:
    """Record the evidence for the accepted hits of one kind, and return their values and their distinct categories."""
    row.evidence += [Evidence(kind, hit.value, body.text[hit.start : hit.end], "rule") for hit in hits]
    return [hit.value for hit in hits], list({hit.group: None for hit in hits})


def _with_spaces(text: str, lost_breaks: list[int]) -> str:
    return " ".join(text[start:end] for start, end in pairwise([0, *lost_breaks, len(text)])) if lost_breaks else text


def _hits(terms: list[Term], text: str, folded: bytes, lost_breaks: list[int], matches: list[Match]) -> Hits:
    """Turn the matches in a text with a space at each lost break into hits in the text without those spaces."""
    spaces = [at + count for count, at in enumerate(lost_breaks)] if lost_breaks else ()
    found: Hits = defaultdict(list)
    for pattern, start, end in matches:
        term = terms[pattern]
        if term.whole:
            end -= 2  # the spaces around it
        elif bounds := _widen(term, text, folded, start, end):
            start, end = bounds
        else:
            continue
        if not term.plain:
            if term.cased and not text.startswith(term.cased, start):
                continue
            if term.short and _is_another_word(term, text[start:end]):
                continue
        if spaces:
            shift = bisect_right(spaces, start)
            if shift < len(spaces) and spaces[shift] < end:
                continue
            start, end = start - shift, end - shift
        hits = found[term.kind]
        if hits and hits[-1].end > start:
            if hits[-1].start <= start and hits[-1].end >= end:
                continue
            while hits and hits[-1].start >= start:
                hits.pop()
        hits.append(Hit(start, end, term.value, term.doubtful, term.group))
    matches.clear()  # the next text's hits take their memory while it is in the cache
    return found


def _is_another_word(term: Term, word: str) -> bool:
    """Return True if only folding makes a word equal a skill's short name: "hoài" is not HOAI, nor "v.v." V&V."""
    if "&" in term.spelling:
        return set("&+/").isdisjoint(word)
    return not word.isascii() and word.isalpha() and term.spelling.isascii()


def _add_other_scripts(found: Hits, text: str, vocabulary: Vocabulary) -> None:
    added: Hits = defaultdict(list)
    for terms, start, end in vocabulary.other_phrases.find(lowered(text)):
        for term in terms:
            added[term.kind].append(Hit(start, end, term.value, term.doubtful, term.group))
    for kind, hits in added.items():
        ordered = sorted([*found[kind], *hits], key=lambda hit: (hit.start, -hit.end))
        found[kind] = kept = ordered[:1]
        for hit in ordered:
            if hit.end > kept[-1].end:  # not inside a longer one
                kept.append(hit)


def _widen(term: Term, text: str, folded: bytes, left: int, right: int) -> tuple[int, int] | None:
    """Widen a match to whole words, or to the signs of "C++" and ".NET". Return None if the text lacks those."""
    start = left if folded[left] == _SPACE else max(folded.rfind(b" ", max(0, left - 60), left), left - 60, 0)
    end = right - 2 if folded[right - 1] == _SPACE else max(folded.find(b" ", right, right + 60), right - 1) - 1
    spelling = term.spelling
    if not spelling[0].isalnum():
        start -= len(spelling) - len(fold_aligned(spelling).lstrip())
    elif spelling[-1].isalnum():
        return start, end
    end = start + len(spelling)
    return (start, end) if start >= 0 and text[start:end].lower() == spelling.lower() else None
