"""Finds marks: references, hours and terms. An ad may omit one, but ads that state different ones are two vacancies."""

import re
from collections.abc import Collection, Iterator

from jobextract.lexicon import read_words
from jobextract.merge.signature.links import host_of
from jobextract.normalise.words import cached_by_text
from jobextract.schema import Row

WORDS = read_words(__file__)
TERMS = {
    word: (kind, term) for kind in WORDS.data["terms"] for word, term in WORDS.table("terms").table(kind).entries()
}

REFERENCE = "#"  # begins the kind of a reference
EDGE_CHARS = 500  # a reference stands at the head or the foot of a text
LABELLED = WORDS.regex(
    r"\W{reference_label}(?![a-z])[\s.:#*]{0,8}"
    r"((?:[a-z]{1,8}[-_/]?){0,2}\d[\da-z]*(?:[-_/.][\da-z]+)*)"
)
IN_ADDRESS = re.compile(r"[_/=]((?:r|jr|req)[-_]?\d{4,})(?:-\d)?/?$")
YEAR_OR_DATE = re.compile(r"20[1-3]\d(?:[-/.]\d\d?[-/.]\d\d?)?|\d\d?[-/.]\d\d?[-/.]20\d\d")
NUMBER = re.compile(r"\d\d")
HOURS = re.compile(r"(?<![\d.,–/-])(?<![–/-] )(\d\d?) ?(?:hrs|hours|uur|std|stunden)\b")
AS_ZEROS = str.maketrans("123456789", "0" * 9)


def marks(row: Row, title_words: Collection[str], cleaned_away: Collection[str] = ()) -> str:
    """Return sorted "kind=value" words. A kind with two values ("full or part time") is left out.

    A reference's kind is its pattern, so a board's own number is never held against the employer's.

    >>> marks(Row(title="Porter, 16 hours", description="Job ID: R-10432"), ["porter", "parttime"])
    '#r00000=r10432 hours=16 time=part'
    """
    found = {TERMS[word] for word in title_words if word in TERMS}
    found.update(("hours", hours) for hours in HOURS.findall((row.title or "").lower()))
    if town := "-".join(sorted(word for word in cleaned_away if len(word) > 3 and word.isalpha())):
        found.add((f"town@{host_of(row.url)}", town))  # one site's "Porter - Ely" and "Porter - Diss", at head office
    for written in _references(row):
        reference = "".join(filter(str.isalnum, written))
        if sum(map(str.isdigit, reference)) > 2 and not YEAR_OR_DATE.fullmatch(written):
            found.add((REFERENCE + reference.translate(AS_ZEROS), reference))
    kinds = [kind for kind, _ in found]
    return " ".join(sorted(f"{kind}={value}" for kind, value in found if kinds.count(kind) == 1))


def _references(row: Row) -> Iterator[str]:
    if row.requisition_id:
        yield row.requisition_id.lower()
        return
    yield from IN_ADDRESS.findall((row.url or "").lower())
    yield from _labelled(row.description or "")


@cached_by_text
def _labelled(text: str) -> list[str]:
    edges = (text,) if len(text) <= 2 * EDGE_CHARS else _edges(text)
    return [reference for edge in edges if NUMBER.search(edge) for reference in LABELLED.findall(" " + edge.lower())]


def _edges(text: str) -> tuple[str, str]:
    """Return the text's start and end in whole words, as half a number would be another number."""
    return text[:EDGE_CHARS].rpartition(" ")[0], text[-EDGE_CHARS:].partition(" ")[2]
