"""An ad's sections and sentences."""

import re
from collections.abc import Sequence

from msgspec import Struct

from jobextract.derive.vocabulary import Hit

_REACH = 300
_BREAK = r"\n|[•·▪●]|[.!?](?=\s+[A-ZÀ-Ý])"
_NEXT_BREAK = re.compile(_BREAK)
_LAST_BREAK = re.compile(rf"(?s:.*)(?:{_BREAK})")


class Section(Struct, frozen=True, gc=False):
    name: str
    start: int  # of its heading
    body: int  # where the heading ends


def find_sections(text: str, headings: Sequence[Hit]) -> list[Section]:
    sections = [Section("", 0, 0)]
    for hit in headings:
        if text[hit.start].isupper() and text[hit.end : hit.end + 1] in ":\n":
            sections.append(Section(hit.value, hit.start, hit.end))
    return sections


def sentence(text: str, position: int) -> tuple[int, int]:
    low, high = max(0, position - _REACH), min(len(text), position + _REACH)
    before, after = _LAST_BREAK.match(text, low, position + 1), _NEXT_BREAK.search(text, position, high)
    return min(position, before.end()) if before else low, after.start() if after else high
