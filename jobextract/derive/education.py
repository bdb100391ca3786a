"""Finds the lowest education that an ad accepts."""

import re
from typing import cast, get_args

from jobextract.derive.scanning import Ad, Scan, scan, scan_with
from jobextract.derive.vocabulary import Hit, Vocabulary
from jobextract.normalise.words import as_text
from jobextract.schema import Education, Found, Row

_ANY_DEGREE = "degree"
_RANK = {level: float(rank) for rank, level in enumerate(get_args(Education))}
_RANK[_ANY_DEGREE] = _RANK["bachelor"] + 0.5
_REACH = 60
_AFTER_LABEL = re.compile(r":| (?:Du|Sie|You) ")  # "Ausbildung: Studium", or a heading that has lost its line
_LABEL_ONLY: dict[str, Education] = {
    "diploma": "associate",
    "professional certificate": "vocational",
    # Indonesia's levels, which in running text are products
    "sma": "secondary",
    "smk": "vocational",
    "d3": "associate",
    "s1": "bachelor",
    "s2": "master",
    "s3": "doctorate",
}


def find_education(
    description: object, label: object = None, vocabulary_folder: str | None = None
) -> Found[Education] | None:
    """Return the lowest qualification in the source's own field, else in the text. A preferred one comes last.

    >>> find_education("You hold an MSc or PhD in physics.").value
    'master'
    """
    body = scan(description, vocabulary_folder)
    return _from_label(as_text(label), body.vocabulary) or _from_text(body)


def fill_education(row: Row, ad: Ad) -> None:
    found = _from_label(as_text(row.education_raw), ad.body.vocabulary) or _from_text(ad.body)
    row.education = found.value if found else None
    if found:
        row.cite("education", found)


def _from_label(label: str, vocabulary: Vocabulary) -> Found[Education] | None:
    if not label:
        return None
    hits = _lowest_first(scan_with(label, vocabulary))
    named = [hit for hit in hits if hit.value != _ANY_DEGREE] or hits
    level = _level(named[0]) if named else _LABEL_ONLY.get(label.lower())
    return Found(level, label, "structured") if level else None


def _from_text(body: Scan) -> Found[Education] | None:
    hits = _lowest_first(body)
    preferred = None
    for hit in hits:
        if not _is_asked_for(body, hit) or (hit.value == _ANY_DEGREE and _is_specified(body, hit, hits)):
            continue
        found = Found(_level(hit), body.words(hit))
        if (hit is hits[-1] and not preferred) or not body.is_optional(hit.start):
            return found
        preferred = preferred or found
    return preferred


def _lowest_first(text: Scan) -> list[Hit]:
    return sorted((hit for hit in text.hits["education"] if hit.value in _RANK), key=lambda hit: _RANK[hit.value])[:40]


def _level(hit: Hit) -> Education:
    return "bachelor" if hit.value == _ANY_DEGREE else cast(Education, hit.value)


def _is_asked_for(body: Scan, hit: Hit) -> bool:
    text = body.text
    if hit.doubtful and _AFTER_LABEL.match(text, hit.end):
        return False
    start, end = body.sentence(hit.start)
    around = f"{text[max(start, hit.start - _REACH) : hit.start]} {text[hit.end : min(end, hit.end + _REACH)]}"
    cues = body.vocabulary.cues["education"](around)
    if "other_use" in cues:
        return False
    return "study" in cues or not (hit.doubtful or body.section_at(hit.start) == "benefits")


def _is_specified(body: Scan, degree: Hit, hits: list[Hit]) -> bool:
    """Return True if a word beside it gives the degree's level, as in "Master's or PhD degree"."""
    return any(
        _RANK[hit.value] > _RANK[_ANY_DEGREE]
        and (0 <= degree.start - hit.end < 25 or (0 <= hit.start - degree.end < 25 and not body.is_optional(hit.start)))
        for hit in hits
    )
