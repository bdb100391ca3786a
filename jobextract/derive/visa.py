"""Reads what an ad's text says of visa sponsorship."""

import re

from jobextract.derive.scanning import Ad, Scan, scan
from jobextract.derive.vocabulary import Hit
from jobextract.lexicon import read_words
from jobextract.schema import Found, Row, VisaSponsorship

_WORDS = read_words(__file__, "rule_words.toml").table("visa")
_REACH = 160
_NEAR = 40
_MOST_HITS = 60
_LIST_ITEM = 45  # characters: "Visa sponsorship" alone on a line is an offer
_CLAUSE_END = _WORDS.regex(
    r"[;!?|]|\.\s|\b{but}\b|(?:[,:(–—]|\s-|\band|\bso|\bas)\s*(?={we}\b)"
    r"|(?:,|\band)\s*(?=visa \w+ (?:is|will))|\s/\s(?=not)",
    re.I,
)
# This negation is the applicant's, not the employer's.
_CONDITION = _WORDS.regex(r"\b{applicant} {does_not}(?: \w+)? (?:have|hold|an? |yet|from)", re.I)
_VALID_PERMIT = _WORDS.regex(r"\b{valid} (?:\w+ ){0,2}{permit}\Z", re.I)
# A form's answer: "Visa sponsorship available: No".
_ANSWER = _WORDS.regex(r"(?:[ a-z/]{0,35}[:?\n]|[ a-z]{0,25} [-–])\W{0,6}(?:({yes})|{no})[ *]*(?:$|[\n.,;|])", re.I)


def find_visa_sponsorship(description: object, vocabulary_folder: str | None = None) -> Found[VisaSponsorship] | None:
    """Return whether the text offers or rules out sponsorship. A demand for an existing right to work rules it out.

    >>> find_visa_sponsorship("We help you move, but cannot sponsor a visa.").value
    'not_offered'
    """
    return _sponsorship(scan(description, vocabulary_folder))


def fill_visa_sponsorship(row: Row, ad: Ad) -> None:
    if row.visa_sponsorship:  # the source states it
        return
    found = _sponsorship(ad.body) or _sponsorship(ad.title)
    row.visa_sponsorship = found.value if found else None
    if found:
        row.cite("visa_sponsorship", found)


def _sponsorship(text: Scan) -> Found[VisaSponsorship] | None:
    """Return the text's statement. A denial beats an offer, which is often the employer's standard text."""
    offer, hits = None, text.hits["visa"][:_MOST_HITS]
    for hit in hits:
        found = None if hit.value == "right" else _statement(text, hit)
        if found and found.value == "not_offered":
            return found
        offer = offer or found
    return offer or next(filter(None, (_right_demanded(text, hit) for hit in hits if hit.value != "sponsor")), None)


def _right_demanded(text: Scan, hit: Hit) -> Found[VisaSponsorship] | None:
    words = text.text
    if hit.value == "visa" and not _VALID_PERMIT.search(words, max(0, hit.start - _NEAR), hit.end):
        return None
    start, end = text.sentence(hit.start)
    start, end = max(start, hit.start - _REACH), min(max(end, hit.end), hit.end + _REACH)
    read = text.vocabulary.cues["right_to_work"]
    if words[end : end + 1] == "?" or "other_use" in read(words[start:end]):
        return None
    start, end = _clause(words, hit, start, end)
    near = words[max(start, hit.start - 2 * _NEAR) : min(end, hit.end + _NEAR)]
    is_demanded = "demand" in read(near) or text.section_at(hit.start) == "requirements"
    return Found("not_offered", words[start:end].strip(" -*•:,.")) if is_demanded else None


def _statement(text: Scan, hit: Hit) -> Found[VisaSponsorship] | None:
    words = text.text
    read = text.vocabulary.cues["visa"]
    start, end = text.sentence(hit.start)
    start, end = max(start, hit.start - _REACH), min(max(end, hit.end), hit.end + _REACH)
    in_sentence = read(words[start:end])
    if not in_sentence & {"immigration", "bare"}:
        return None
    start, end = _clause(words, hit, start, end)
    near_start, near_end = max(start, hit.start - _NEAR), min(end, hit.end + _NEAR)
    near = read(words[near_start:near_end])
    beside = {other.value for other in text.hits["visa"][:_MOST_HITS] if near_start <= other.start < near_end}
    names_a_visa = "visa" in beside or "vis" in text.words(hit).lower()
    if {"refusal", "needing"} <= in_sentence and {"needing"} <= near:
        return Found("not_offered", words[start:end].strip(" -*•:,."))
    if hit.value == "sponsor":
        if "other_sense" in near and not names_a_visa:
            return None
    elif "sponsor" in beside or "help" not in near or "other_sense" in near or text.section_at(hit.start) == "duties":
        return None

    if answer := _ANSWER.match(words, hit.end):
        return Found("offered" if answer[1] else "not_offered", words[near_start : answer.end()].strip())
    clause = words[start:end].strip(" -*•:,.")
    cues = read(_CONDITION.sub(" ", clause))
    if words[end : end + 1] == "?" or ("hedge" in near and not {"denial", "bare"} <= cues):
        return None
    if "denial" in cues and "no_denial" not in cues:
        return Found("not_offered", clause)
    is_listed = len(clause) < _LIST_ITEM or "perk" in near or text.section_at(hit.start) == "benefits"
    if hit.value == "visa" or "offer" in cues or (is_listed and names_a_visa and "demand" not in near):
        return Found("offered", clause)
    return None


def _clause(text: str, hit: Hit, start: int, end: int) -> tuple[int, int]:
    """Return the clause around a hit, in whole words. Where the punctuation is lost, only the nearest words."""
    for boundary in _CLAUSE_END.finditer(text, start, end):
        if boundary.start() >= hit.end:
            end = boundary.start()
            break
        start = min(boundary.end(), hit.start)
    if start == hit.start - _REACH:
        start = text.find(" ", hit.start - 2 * _NEAR, hit.start) + 1 or hit.start
    if end == hit.end + _REACH:
        end = max(hit.end, text.rfind(" ", hit.end, hit.end + _NEAR))
    return start, end
