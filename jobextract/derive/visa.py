"""What an ad's text says of visa sponsorship."""

import re

from jobextract.derive.nearby import load_cues
from jobextract.derive.scanning import Ad, Scan, scan
from jobextract.derive.vocabulary import Hit
from jobextract.schema import Found, Row, VisaSponsorship

_REACH = 160
_LIST_ITEM = 45  # characters: "Visa sponsorship" alone on a line is an offer
_CLAUSE_END = re.compile(
    r"[;!?|]|\.\s|\b(?:but|however|although|though|while|aber|jedoch|maar|mais)\b"
    r"|(?:[,:(–—]|\s-|\band|\bso|\bas)\s*(?=(?:and|we|wir|wij|nous)\b)|,\s*(?=(?:visa|sponsorship)\b\s\w+\s(?:is|will))",
    re.IGNORECASE,
)
# A form's answer: "Visa sponsorship available: No".
_ANSWER = re.compile(
    r"(?:[ a-z/]{0,35}[:?\n]|[ a-z]{0,25} [-–])\W{0,6}(?:(yes|ja|oui)|no|nein|nee|non|none|not available)[ *]*(?:$|[\n.,;|])",
    re.IGNORECASE,
)


def find_visa_sponsorship(description: object, vocabulary_folder: str | None = None) -> Found[VisaSponsorship] | None:
    """Whether the text offers or rules out sponsorship. Asking for a work permit does neither.

    >>> find_visa_sponsorship("We help you move, but cannot sponsor a visa.").value
    'not_offered'
    """
    return _sponsorship(scan(description, vocabulary_folder))


def fill_visa_sponsorship(row: Row, ad: Ad) -> None:
    found = _sponsorship(ad.body) or _sponsorship(ad.title)
    row.visa_sponsorship = found.value if found else None
    if found:
        row.cite("visa_sponsorship", found)


def _sponsorship(text: Scan) -> Found[VisaSponsorship] | None:
    """A denial beats an offer, which is often part of the employer's standard text."""
    offer = None
    for hit in text.hits("visa"):
        found = _statement(text, hit)
        if found and found.value == "not_offered":
            return found
        offer = offer or found
    return offer


def _statement(text: Scan, hit: Hit) -> Found[VisaSponsorship] | None:
    words = text.text
    start, end = text.sentence(hit.start)
    start, end = max(start, hit.start - _REACH), min(max(end, hit.end), hit.end + _REACH)
    read = load_cues("visa", text.vocabulary.folder)
    in_sentence = read(words[start:end])
    if not in_sentence & {"immigration", "bare"}:
        return None
    for boundary in _CLAUSE_END.finditer(words, start, end):
        if boundary.start() >= hit.end:
            end = boundary.start()
            break
        start = min(boundary.end(), hit.start)
    clause = words[start:end].strip(" -*•:,.")
    cues = read(clause)
    if hit.value == "sponsor":
        about_visas = "immigration" in cues or "bare" in cues or "other_sense" not in in_sentence
        if not about_visas or ("other_sense" in cues and not _names_a_visa(text, hit)):
            return None
    elif "help" not in cues or "other_sense" in cues or text.section_at(hit.start) == "duties":
        return None

    if answer := _ANSWER.match(words, hit.end):
        return Found("offered" if answer[1] else "not_offered", words[start : answer.end()].strip())
    if "hedge" in cues and not {"denial", "bare"} <= cues or words[end : end + 1] == "?":
        return None
    if "denial" in cues and "no_denial" not in cues:
        return Found("not_offered", clause)
    is_listed = len(clause) < _LIST_ITEM or text.section_at(hit.start) == "benefits"
    if hit.value == "visa" or "offer" in cues or (is_listed and _names_a_visa(text, hit)):
        return Found("offered", clause)
    return None


def _names_a_visa(text: Scan, sponsor: Hit) -> bool:
    near = text.text[max(0, sponsor.start - 22) : sponsor.end + 22]
    return any(hit.value == "visa" for hit in scan(near, text.vocabulary.folder).hits("visa"))
