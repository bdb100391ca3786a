"""Finds the benefits that an ad offers."""

import re

from jobextract.derive.scanning import Ad, Scan, cite_all, scan
from jobextract.derive.vocabulary import Hit, load_vocabulary
from jobextract.lexicon import read_words
from jobextract.normalise.words import as_text
from jobextract.schema import Found, Row

_WORDS = read_words(__file__, "rule_words.toml").table("benefits")
_NEAR = 50
_DENIED_BEFORE = _WORDS.regex(r"\b{denial}(?: {offering})* $", re.I)
_DENIED_AFTER = _WORDS.regex(r"(?: \w+){0,3}? (?:not (?:be )?{offered}|{impossible})|\s?[:?]\s?{no}\b", re.I)


def find_benefits(text: object, vocabulary_folder: str | None = None) -> list[Found[str]]:
    """Return each benefit offered, once.

    >>> [found.value for found in find_benefits("30 Tage Urlaub, Gleitzeit und Jobrad, aber kein Homeoffice.")]
    ['Paid leave', 'Flexible hours', 'Bike scheme']
    """
    return _benefits(scan(text, vocabulary_folder))


def benefit_category(name: object, vocabulary_folder: str | None = None) -> str | None:
    """Return the category of the benefit with this display name."""
    return load_vocabulary(vocabulary_folder).groups["benefits"].get(as_text(name))


def fill_benefits(row: Row, ad: Ad) -> None:
    row.benefits, row.benefit_categories = cite_all(row, "benefits", _benefits(ad.body), ad.body)


def _benefits(body: Scan) -> list[Found[str]]:
    hits = body.hits("benefits")
    found: dict[str, Found[str]] = {}
    for index, hit in enumerate(hits):
        if hit.value in found:
            continue
        section = body.section_at(hit.start)
        if section != "benefits":
            neighbours = hits[max(0, index - 2) : index + 3]
            is_confirmed = any(_confirms(other, hit) for other in neighbours)
            # Among duties and requirements, a lone pension scheme or company car is what the work is about.
            if not is_confirmed and (hit.doubtful or section in ("duties", "requirements", "optional")):
                continue
        if not _is_denied(body.text, hit):
            found[hit.value] = Found(hit.value, body.words(hit))
    return list(found.values())


def _confirms(other: Hit, hit: Hit) -> bool:
    distance = max(other.start - hit.end, hit.start - other.end)
    return not other.doubtful and other.value != hit.value and distance < (_NEAR if hit.doubtful else 3 * _NEAR)


def _is_denied(text: str, hit: Hit) -> bool:
    return bool(_DENIED_BEFORE.search(text, max(0, hit.start - 24), hit.start) or _DENIED_AFTER.match(text, hit.end))
