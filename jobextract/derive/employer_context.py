"""Recognises a skill's name that is the employer's trade or department, and so is not asked of the applicant."""

import re

from jobextract.derive.scanning import Scan
from jobextract.derive.vocabulary import Hit
from jobextract.lexicon import read_words
from jobextract.normalise.company import CLOSING_FORMS

_WORDS = read_words(__file__, "rule_words.toml").table("employer_context")
_UNIT_FOLLOWS = _WORDS.regex(
    r"(?: (?:&|and) [A-Z]\w+| [A-Z]\w+)?[ -]"
    rf"(?i:{{unit_after}}|teams(?<!agile teams)(?<!scrum teams)|{'|'.join(sorted(CLOSING_FORMS))})\b"
)
_UNIT_PRECEDES = _WORDS.regex(r"{unit_before} {of} (?:[A-Z]\w+,? (?:and |& )?)?$")
_OF = _WORDS.regex(" {of} ")  # a quick test before the slow one above
_OWNER = _WORDS.regex(r"\b(?:{owner}|\w+['’]s) (?:\w+ ){0,2}$", re.I)
_CLIENTS_FOLLOW = _WORDS.regex(r"(?:(?:,| and| &) [\w&]+(?: \w+)?){0,3} {trade_after}\b")
_SHORTEST_NAME = 4


class EmployerContext:
    """Tells whether a hit is about the employer. Ask of a text's hits in order: it reads each sentence once."""

    def __init__(self, text: Scan, company: str) -> None:
        self._text = text
        name = company.partition(" ")[0]
        self._name = name if len(name) >= _SHORTEST_NAME else company
        # What stands before the duties, under no heading, introduces the employer unless it speaks of the job.
        first = next((one for one in text.sections if one.name in ("duties", "requirements")), None)
        self._introduction_end = first.start if first and first.name == "duties" else 0
        self._read_to, self._verdict = 0, False

    def is_employers(self, hit: Hit) -> bool:
        if hit.start >= self._read_to:
            section = self._text.section_at(hit.start)
            if section not in ("", "role"):
                return _names_a_unit(self._text.text, hit)
            start, self._read_to = self._text.sentence(hit.start)
            self._verdict = self._is_about_employer(start, not section and start < self._introduction_end)
        return self._verdict or _names_a_unit(self._text.text, hit)

    def _is_about_employer(self, start: int, in_introduction: bool) -> bool:
        sentence = self._text.text[start : self._read_to]
        cues = self._text.vocabulary.cues["subject"](sentence)
        if "terms" in cues:
            return True
        if "job" in cues:
            return False
        return in_introduction or "employer" in cues or (bool(self._name) and self._name in sentence[:60])


def _names_a_unit(text: str, hit: Hit) -> bool:
    """Return True if the hit is in a unit's name: "our Data Science team", "our logistics clients"."""
    low = max(0, hit.start - 40)
    if _UNIT_FOLLOWS.match(text, hit.end) or _CLIENTS_FOLLOW.match(text, hit.end):
        return bool(_OWNER.search(text, low, hit.start))
    return text[hit.start].isupper() and bool(
        _OF.search(text, low, hit.start) and _UNIT_PRECEDES.search(text, low, hit.start)
    )
