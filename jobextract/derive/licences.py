"""Finds the licences, professional registrations and clearances that an ad asks for."""

from jobextract.derive.scanning import Ad, Scan, scan
from jobextract.derive.vocabulary import Hit
from jobextract.schema import Found, Row

_REACH = 50
_MOST_HITS = 40


def find_licences(description: object, vocabulary_folder: str | None = None) -> list[Found[str]]:
    """Return each kind that is required or preferred, but not one that the employer pays for or can do without.

    >>> [found.value for found in find_licences("You hold a forklift ticket. No driving licence is needed.")]
    ['Machine operator licence']
    """
    return _licences(scan(description, vocabulary_folder))


def fill_licences(row: Row, ad: Ad) -> None:
    found = _licences(ad.body, ad.title)
    row.licences = [one.value for one in found]
    for one in found:
        row.cite("licences", one)


def _licences(*texts: Scan) -> list[Found[str]]:
    first: dict[str, Found[str]] = {}
    for text in texts:
        for hit in text.hits["licences"][:_MOST_HITS]:
            if hit.value not in first and _is_asked_for(text, hit):
                first[hit.value] = Found(hit.value, text.words(hit))
    return list(first.values())


def _is_asked_for(text: Scan, hit: Hit) -> bool:
    start, end = text.sentence(hit.start)
    cues = text.vocabulary.cues
    before = cues["before_licence"](text.text[max(start, hit.start - _REACH) : hit.start])
    return not before and not cues["after_licence"](text.text[hit.end : min(end, hit.end + _REACH)])
