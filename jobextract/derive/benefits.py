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
    body = scan(text, vocabulary_folder)
    return [Found(hit.value, body.words(hit)) for hit in _benefits(body)]


def benefit_category(name: object, vocabulary_folder: str | None = None) -> str | None:
    """Return the category of the benefit with this display name."""
    return load_vocabulary(vocabulary_folder).groups["benefits"].get(as_text(name))


def fill_benefits(row: Row, ad: Ad) -> None:
    row.benefits, row.benefit_categories = cite_all(row, "benefits", _benefits(ad.body), ad.body)


def _benefits(body: Scan) -> list[Hit]:
    hits = body.hits["benefits"]
    found: dict[str, Hit] = {}
    for index, hit in enumerate(hits):
        if hit.value in found:
            continue
        section = body.section_at(hit.start)
        # Among duties and requirements, a lone pension scheme or company car is what the work is about.
        is_unsure = section != "benefits" and (hit.doubtful or section in ("duties", "requirements", "optional"))
        if is_unsure and not _is_confirmed(hit, hits[max(0, index - 2) : index + 3]):
            continue
        if not _is_denied(body.text, hit):
            found[hit.value] = hit
    return list(found.values())


def _is_confirmed(hit: Hit, neighbours: list[Hit]) -> bool:
    """Return True if another benefit, a sure one, stands near."""
    reach = _NEAR if hit.doubtful else 3 * _NEAR
    low, high = hit.start - reach, hit.end + reach
    return any(one.value != hit.value for one in neighbours if not one.doubtful and low < one.end and one.start < high)


def _is_denied(text: str, hit: Hit) -> bool:
    return bool(_DENIED_BEFORE.search(text, max(0, hit.start - 24), hit.start) or _DENIED_AFTER.match(text, hit.end))
