"""Where a skill's name is the employer's trade or one of its departments, and nothing asked of the applicant."""

import re

from jobextract.derive.scanning import Scan
from jobextract.derive.vocabulary import Hit

_UNIT_FOLLOWS = re.compile(
    r"(?: (?:&|and) [A-Z]\w+| [A-Z]\w+)?[ -]"
    r"(?i:team|teams(?<!agile teams)(?<!scrum teams)|department|division|group|unit"
    r"|organi[sz]ation|company|firm|provider|leader|abteilung|afdeling"
    r"|gmbh|inc|ltd|pty|institute|cent(?:re|er) of|(?:gold |platinum )?partner)\b"
)
_UNIT_PRECEDES = re.compile(
    r"(?:Department|Bureau|Faculty|School|Institute|Cent(?:re|er)|Office|College|Division|Director|Head|VP|Ministry"
    r"|Institut|Fakultät|Faculteit) (?:of|for|für|voor) (?:[A-Z]\w+,? (?:and |& )?)?$"
)
_OWNER = re.compile(
    r"\b(?:our|the|their|de[rm]|unser\w*|onze|ons|het|leading|global|with|across|\w+['’]s) (?:\w+ ){0,2}$",
    re.IGNORECASE,
)
_SHORTEST_NAME = 4


class EmployerTalk:
    """Call it on a text's hits in order; it reads each sentence once."""

    def __init__(self, text: Scan, company: str) -> None:
        self._text = text
        name = company.partition(" ")[0]
        self._name = name if len(name) >= _SHORTEST_NAME else company
        # What stands before the duties, under no heading, introduces the employer unless it speaks of the job.
        first = next((one for one in text.sections if one.name in ("duties", "requirements")), None)
        self._introduction_end = first.start if first and first.name == "duties" else 0
        self._read_to, self._verdict = 0, False

    def __call__(self, hit: Hit) -> bool:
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
    """As in "our Data Science team" and "the Bureau of Statistics"."""
    low = max(0, hit.start - 40)
    if _UNIT_FOLLOWS.match(text, hit.end):
        return bool(_OWNER.search(text, low, hit.start))
    if not text[hit.start].isupper():
        return False
    before = text[low : hit.start]
    return (" of " in before or " for " in before or " für " in before or " voor " in before) and bool(
        _UNIT_PRECEDES.search(before)
    )
