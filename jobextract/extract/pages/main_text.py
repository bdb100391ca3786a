"""Finds the lines that are the ad's own text."""

from bisect import bisect_right
from collections.abc import Callable
from html import escape
from itertools import accumulate

from jobextract.extract.pages.boilerplate import AD_SECTIONS
from jobextract.extract.pages.lines import SENTENCE_BYTES, Element, Line
from jobextract.extract.pages.words import kinds, pattern


def end_of_ad(lines: list[Line], start: int) -> int:
    """Return the line where similar jobs begin, if text comes before it."""
    weight = 0
    for number in range(start, len(lines)):
        line = lines[number]
        if (
            weight > 2 * SENTENCE_BYTES
            and len(line.text) < 40
            and not line.is_link
            and kinds("landmarks").get(line.letters) == "end"
        ):
            return number
        weight += line.weight
    return len(lines)


def text_span(lines: list[Line], start: int, end: int) -> range:
    """Return the lines from the first sentence to the last, in the smallest element with most prose after `start`."""
    inside, before, after = lines[start:end], [0] * (start + 1), [0] * (len(lines) - end)
    totals = [*accumulate(before + [line.weight for line in inside] + after)]
    sections = [*accumulate(before + [not AD_SECTIONS.isdisjoint(line.sections) for line in inside] + after)]
    if not totals[-1]:
        return range(0)

    def holds_enough(element: Element) -> bool:
        share = (totals[element.end] - totals[element.start]) / totals[-1]
        has_all_sections = sections[element.end] - sections[element.start] == sections[-1]
        if not has_all_sections:
            return share >= 0.9
        return share >= 0.75 or (share >= 0.35 and bool(pattern("text_element").search(element.names)))

    # An element with most of the prose holds its middle, so the candidates are that line's ancestors.
    elements = [_smallest(lines[_middle(totals, share)].element, holds_enough) for share in (0.5, 0.25)]
    element = min(elements, key=lambda element: element.end - element.start)
    prose = [number for number in range(element.start, element.end) if totals[number + 1] > totals[number]]
    for number in range(prose[0], prose[-1]):  # small print follows the buttons under an ad
        is_late = (
            sections[number] == sections[element.end] > 0 and totals[element.end] - totals[number] < 0.3 * totals[-1]
        )
        if is_late and lines[number].is_link and kinds("landmarks").get(lines[number].letters):
            prose = [earlier for earlier in prose if earlier <= number]
            break
    first, last = prose[0], prose[-1]
    heads = [number for number in range(max(element.start, start), first) if lines[number].sections]
    if heads or (first > max(element.start, start) and (lines[first - 1].heading or lines[first - 1].bold)):
        first = heads[0] if heads else first - 1
    while last + 1 < min(element.end, end) and not lines[last + 1].is_link and _goes_on(lines[last], lines[last + 1]):
        last += 1
    return range(first, last + 1)


def _middle(totals: list[int], share: float) -> int:
    return bisect_right(totals, share * totals[-1]) - 1


def _smallest(element: Element, is_enough: Callable[[Element], bool]) -> Element:
    while element.parent and not is_enough(element):
        element = element.parent
    return element


def _goes_on(line: Line, following: Line) -> bool:
    """Return True if a short closing line is the ad's own: it stands beside the last sentence, or in a list."""
    beside = following.element is line.element or following.element.parent is line.element.parent or following.listed
    return "©" not in following.text and (beside or bool(following.sections or line.sections))


def as_html(lines: list[Line]) -> str:
    parts, in_list, seen = [], False, set()
    for line in lines:
        if len(line.text) > SENTENCE_BYTES and line.text in seen:  # a copy for another size of screen
            continue
        seen.add(line.text)
        if line.is_link and not line.listed and len(line.text) < 40:  # a button
            continue
        if line.listed != in_list:
            parts.append("<ul>" if line.listed else "</ul>")
            in_list = line.listed
        is_heading = line.heading or (len(line.text) < 80 and line.bold >= len(line.text) - 1)
        tag = "li" if line.listed else "h3" if is_heading else "p"
        parts.append(f"<{tag}>{escape(line.text, quote=False)}</{tag}>")
    return "".join(parts) + "</ul>" * in_list
