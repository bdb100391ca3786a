"""Splits an ad into lines, sentences and sections."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence

from msgspec import Struct

from jobextract.derive.vocabulary import Hit

BULLETS = "•·▪●◦■➢►✓✔\uf0a7\uf0b7"  # the last two are Word's
_REACH = 300
# One character class first, which the engine scans for quickly.
_BREAK = (
    rf"[\n{BULLETS}.!?](?:(?<![.!?])|(?=\s+[A-ZÀ-Ý])"
    r"(?<!\b[a-zA-Z]\.)(?<!bzw\.)(?<!incl\.)(?<!inkl\.)(?<!ggf\.)(?<!\d\.))"
)
_NEXT_BREAK = re.compile(_BREAK)
_LAST_BREAK = re.compile(rf"(?s:.*)(?:{_BREAK})")

_HEADING_LENGTH = 70
_DECORATION = " *#_"
_LIST_ITEM = re.compile(rf"\s*(?:[-*] |[{BULLETS}])")
_ENDS_SOON = re.compile(r"[^\n:]{0,30}+:|[ *?]*+\n")
_GOES_ON = re.compile(r" [a-z][^\n:]{40}")
_COLON = re.compile(r"[ *]*:")
_AMOUNT = re.compile(r" ?(?:[€$£]|[A-Za-z]{2,3} ?\d)")
_RUN_ON = re.compile(rf"[?!.…* ]+(?:[A-ZÄÖÜÉ\d{BULLETS}]|- )|- [A-Z]|[{BULLETS}]")
_LIST_END = re.compile(rf"\n(?=[^-*\s{BULLETS}])")
# What follows these sections often has no heading of its own.
_LONGEST = {"optional": 800, "about": 1200, "benefits": 2500, "application": 1500, "other_ads": 1500}


class Section(Struct, gc=False):
    name: str
    start: int  # of its heading
    body: int  # where the heading ends
    end: int = 0


class Layout:
    """Holds a text with its sections, and finds the line or sentence around a position."""

    def __init__(self, text: str, lost_breaks: list[int], headings: Sequence[Hit]) -> None:
        self.text = text
        self.lost_breaks = lost_breaks
        last = Section("", 0, 0)
        self.sections = [last]
        for hit in headings:
            if hit.start < last.body:
                last.body = max(last.body, hit.end)  # "Essential duties and responsibilities"
                continue
            # Most mentions of "experience" or "skills" fail this quick test.
            may_head = not hit.doubtful or (
                _ENDS_SOON.match(text, hit.end) or (text[hit.start].isupper() and not _GOES_ON.match(text, hit.end))
            )
            if may_head and (section := self._section(hit)):
                self._close(section.start)
                self.sections.append(last := section)
        self._close(len(text))
        self._starts = [section.start for section in self.sections]

    def section_at(self, position: int) -> str:
        """Return the section's name in `words/headings.txt`, such as duties or benefits; "" under no known heading."""
        return self.sections[bisect_right(self._starts, position) - 1].name

    def bodies(self, *names: str) -> list[tuple[int, int]]:
        """Return the bounds of the sections with these names, less their headings."""
        return [(section.body, section.end) for section in self.sections if section.name in names]

    def marks(self, spans: Iterable[tuple[int, int]]) -> bytearray:
        """Return a mask with 1 for each character in the spans."""
        marks = bytearray(len(self.text) + 1)
        for start, end in spans:
            marks[start:end] = b"\1" * (end - start)
        return marks

    def line(self, position: int) -> tuple[int, int]:
        """Return the bounds of the line around a position, at most 300 characters each way."""
        text, low = self.text, position - _REACH if position > _REACH else 0
        start, end = text.rfind("\n", low, position) + 1 or low, text.find("\n", position, position + _REACH)
        if end < 0:
            end = min(len(text), position + _REACH)
        if self.lost_breaks:
            index = bisect_right(self.lost_breaks, position)
            start = max(start, self.lost_breaks[index - 1]) if index else start
            end = min(end, self.lost_breaks[index]) if index < len(self.lost_breaks) else end
        return start, end

    def sentence(self, position: int) -> tuple[int, int]:
        """Return the bounds of the sentence or list item around a position, at most 300 characters each way."""
        low, high = self.line(position)
        before, after = _LAST_BREAK.match(self.text, low, position + 1), _NEXT_BREAK.search(self.text, position, high)
        return min(position, before.end()) if before else low, after.start() if after else high

    def _section(self, hit: Hit) -> Section | None:
        """Return the section that a heading's words open, if they stand as a heading does."""
        text = self.text
        is_capital = text[hit.start].isupper()
        start, end = self.line(hit.start)
        if not is_capital and end - start > _HEADING_LENGTH and ":" not in text[end - 3 : end]:
            return None
        if _LIST_ITEM.match(text, start) and text[end - 1] != ":":
            return None
        line = text[start:end].strip(_DECORATION)
        if line.endswith(":"):
            stands_alone = (
                len(line) <= _HEADING_LENGTH
                or (end - hit.end < 5 and hit.value != "benefits")
                or (not hit.doubtful and len(line) < 160)
            )
        else:
            share = 0.75 if hit.doubtful else 0.3 if is_capital else 0.45
            stands_alone = hit.end - hit.start >= share * len(line) and line[-1] not in ",;" and not line[0].islower()
        if stands_alone:
            return Section(hit.value, start if len(line) <= _HEADING_LENGTH else hit.start, end)
        if not is_capital:
            return None
        before = text[max(start, hit.start - 4) : hit.start].strip(_DECORATION)
        opens_sentence = not before or before[-1] in ".!?:"
        if colon := _COLON.match(text, hit.end):
            if hit.value == "benefits" and _AMOUNT.match(text, colon.end()):  # "Compensation: €50k" opens nothing
                return None
            return Section(hit.value, hit.start, colon.end()) if opens_sentence or not hit.doubtful else None
        if hit.doubtful or not (hit.end == end or _RUN_ON.match(text, hit.end)):
            return None
        words = text[hit.start : hit.end]
        is_distinct = opens_sentence or " " in words or words.isupper()
        return Section(hit.value, hit.start, hit.end) if is_distinct and end - start > _HEADING_LENGTH else None

    def _close(self, before: int) -> None:
        """End the last section where its content does, if that comes before the next heading."""
        section, text = self.sections[-1], self.text
        section.end = before
        if section.name not in _LONGEST:
            return
        end, resumed = section.body + _LONGEST[section.name], ""
        line_end = text.find("\n", section.body, end)
        if line_end > 0 and text[section.body : line_end].strip(_DECORATION):
            if section.name not in ("about", "other_ads"):  # a label and its value: "Desirable: Docker"
                end, resumed = line_end, self.sections[-2].name
        elif section.name == "optional" and (item := _LIST_ITEM.match(text, section.body)):
            after_list = _LIST_END.search(text, item.end(), before)
            end = after_list.start() if after_list else before
        if end < before:
            section.end = end
            self.sections.append(Section(resumed, end, end, before))
