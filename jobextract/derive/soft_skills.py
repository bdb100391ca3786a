"""Finds the personal qualities that an ad asks for."""

import re

from jobextract.derive.scanning import Ad, Scan, cite_all, scan
from jobextract.derive.vocabulary import Hit, load_vocabulary
from jobextract.lexicon import read_words
from jobextract.normalise.words import as_text
from jobextract.schema import Found, Row

_WORDS = read_words(__file__, "rule_words.toml").table("soft_skills")
_NEAR = 60  # characters to a sure quality, as in a list of them
_PERSON = _WORDS.regex(r"\b{person}")
_THING = _WORDS.regex(r"\w*\W(?:\w+ )?{thing}", re.I)


def find_soft_skills(text: object, vocabulary_folder: str | None = None) -> list[Found[str]]:
    """Return each quality asked for, once.

    >>> [found.value for found in find_soft_skills("Sie sind teamfähig und belastbar.")]
    ['Teamwork', 'Resilience']
    """
    body = scan(text, vocabulary_folder)
    return [Found(hit.value, body.words(hit)) for hit in _soft_skills(body)]


def soft_skill_category(name: object, vocabulary_folder: str | None = None) -> str | None:
    """Return the category of the soft skill with this display name."""
    return load_vocabulary(vocabulary_folder).groups["soft_skills"].get(as_text(name))


def fill_soft_skills(row: Row, ad: Ad) -> None:
    row.soft_skills, row.soft_skill_categories = cite_all(row, "soft_skills", _soft_skills(ad.body), ad.body)


def _soft_skills(body: Scan) -> list[Hit]:
    found: dict[str, Hit] = {}
    hits = body.hits["soft_skills"]
    for index, hit in enumerate(hits):
        if hit.value not in found and _is_asked(body, hits, index):
            found[hit.value] = hit
    return list(found.values())


def _is_asked(body: Scan, hits: list[Hit], index: int) -> bool:
    hit = hits[index]
    section = body.section_at(hit.start)
    if section in ("about", "benefits", "application"):
        return False
    if not hit.doubtful:
        return True
    if section == "duties" or _THING.match(body.text, hit.end):
        return False
    if section in ("requirements", "optional"):
        return True
    neighbours = hits[max(0, index - 2) : index + 3]
    if any(not other.doubtful and abs(other.start - hit.start) < _NEAR for other in neighbours):
        return True
    start, end = body.sentence(hit.start)
    return bool(_PERSON.search(body.text[max(start, hit.start - 70) : min(end, hit.end + 30)].lower()))
