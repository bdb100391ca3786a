"""Finds an ad's facts on the visible page: labelled ones, and those whose element or icon is named after them."""

import re
from collections.abc import Iterator

from jobextract.extract.pages.lines import Element, Line
from jobextract.extract.pages.words import LABEL_CHARS, has_stem, label_of, page_words, pattern
from jobextract.lexicon import squash
from jobextract.schema import Json

VALUE_CHARS = 200
COLON, DIGIT = re.compile("[:：]"), re.compile(r"\d")
BETWEEN_FACTS = re.compile(r"\s[|•·]\s")
NAMED = ("jobLocation", "hiringOrganization", "baseSalary", "employmentType", "datePosted")
NUMERIC = ("baseSalary", "datePosted", "validThrough", "_requisition")
# An element named "salary" may be an empty one, before any sentence with a number.
AMOUNT = re.compile(r"[$€£¥₹]|\d[\d.,' ]+\d|\d ?(?:[kK万/]|[A-Z]{3}|zł|Kč|per\b|an hour)|[A-Z]{3} ?\d")
NO_VALUE = {"", *page_words("patterns")["no_value"]}


def label_kind(text: str) -> str | None:
    return label_of(squash(text)) if len(text) <= LABEL_CHARS else None


def labelled_facts(lines: list[Line]) -> Iterator[tuple[int, str, str]]:
    """Yield the line number, kind and value of each fact that has a label."""
    for number, line in enumerate(lines):
        if kind := line.label:
            found = [] if line.is_link else [(kind, value) for value in _values_after(lines, number, kind)]
        else:
            found = _within(line)
        for label, written in found:
            kind = _named_by(lines[number - 1]) if label == "name" else label
            if value := _checked(kind, written):
                yield number, kind, value


def _named_by(above: Line) -> str:
    """Return what a bare "Name" under this line is the name of."""
    return "hiringOrganization" if above.heading and pattern("about_company").search(above.text.lower()) else "other"


def named_facts(lines: list[Line]) -> Json:
    """Return the first value of each kind that stands in an element such as `<span class="job-location">`."""
    facts: Json = {}
    for line in lines:
        for place, (text, names) in enumerate(line.pieces):
            for kind in NAMED if len(line.text) <= VALUE_CHARS and has_stem("fact_stems", names) else ():
                if kind not in facts and pattern(kind).search(names) and not label_kind(COLON.split(text)[0]):
                    rest = line.pieces[place + 1 :]
                    whole = text if any(names for _, names in rest) else " ".join([text, *(text for text, _ in rest)])
                    if (value := _checked(kind, whole)) and (kind != "baseSalary" or AMOUNT.search(value)):
                        facts[kind] = value
    return facts


def is_bare_pay(text: str) -> bool:
    """Return True for amounts with their currency and period, and no other words.

    >>> is_bare_pay("USD $23.18/Hr - USD $34.78 /Hr."), is_bare_pay("£500 a year for training")
    (True, False)
    """
    return len(text) < 2 * LABEL_CHARS and bool(pattern("bare_pay").fullmatch(text.lower()))


def _within(line: Line) -> list[tuple[str, str]]:
    """Return the facts of a line such as "Location: Leeds | Salary: £30,000", whose labels may be elements instead."""
    if len(line.text) > 3 * VALUE_CHARS:
        return []
    if len(line.pieces) > 1 and (found := _in_elements([text for text, _ in line.pieces])):
        return found
    if len(line.text) < 2 * LABEL_CHARS and DIGIT.search(line.text):  # dates often go without a colon
        words = line.text.split()
        for count in (3, 2, 1):
            if (kind := label_kind(" ".join(words[:count]))) in ("datePosted", "validThrough") and kind:
                return [(kind, BETWEEN_FACTS.split(" ".join(words[count:]))[0]), *_with_colons(line.text)]
    return _with_colons(line.text)


def _in_elements(texts: list[str]) -> list[tuple[str, str]]:
    labels = [*map(label_kind, texts)]
    starts = [(place, kind) for place, kind in enumerate(labels) if kind]
    if not starts or not (starts[0][0] == 0 or COLON.search(texts[starts[0][0]])):
        return []
    ends = [place for place, text in enumerate(texts) if len(text) > 1 and (labels[place] or text[-1] in ":：")]
    stops = (next((end for end in ends if end > start), len(texts)) for start, _ in starts)
    return [(kind, " ".join(texts[start + 1 : stop])) for (start, kind), stop in zip(starts, stops, strict=True)]


def _with_colons(text: str) -> list[tuple[str, str]]:
    if ":" not in text and "：" not in text:
        return []
    pairs = (COLON.split(part, maxsplit=1) for part in BETWEEN_FACTS.split(text))
    return [(kind, pair[1]) for pair in pairs if len(pair) == 2 and (kind := label_kind(pair[0]))]


def _values_after(lines: list[Line], number: int, kind: str) -> list[str]:
    """Return the value of a label on its own line: the next line, a short list, or the cell below."""
    cell = lines[number].element
    row = cell.parent
    if cell.tag == "th" and row and row.end - row.start > 1 and lines[row.end - 1].element.tag == "th":
        return _cell_below(lines, number, row)
    following = [line for line in lines[number + 1 : number + 3] if line.text not in (":", "：")]
    if not following or following[0].label or following[0].heading in (1, 2) or following[0].text[-1] in ":：":
        return []
    first = following[0].text
    if _within(following[0]):
        return []  # a fact with a label of its own
    if cell.tag in ("td", "th") and row and number + 1 >= row.end and following[0].element.tag == cell.tag:
        return []  # its own cell is empty
    element = following[0].element
    if (
        element.tag == "li"
        and element.parent
        and element.parent.start == number + 1
        and kind in ("jobLocation", "employmentType")
    ):
        return [line.text for line in lines[number + 1 : element.parent.end][:20]]
    if kind in ("jobLocation", "address") and following[1:] and pattern("postal_town").match(following[1].text):
        return [f"{first}, {following[1].text}"]
    if kind == "jobLocation" and not first.isascii():  # a tag such as "near the station" may come first
        return [
            next(
                (line.text for line in lines[number + 1 : number + 4] if pattern("prefecture").match(line.text)), first
            )
        ]
    return [first]


def _cell_below(lines: list[Line], number: int, heads: Element) -> list[str]:
    """Return the cell below a column's head, if the table has one row. With more, it is a list of jobs."""
    table = heads
    while table.tag != "table" and table.parent:
        table = table.parent
    width = heads.end - heads.start
    return [lines[number + width].text] if number + width < table.end <= heads.end + width else []


def _checked(kind: str, value: str) -> str | None:
    value = value.strip(" :：,;|•·-–")
    if kind == "hiringOrganization":
        value = value.partition("（")[0]  # an address or a note
    limit = VALUE_CHARS if kind in ("baseSalary", "jobLocation", "title") else 100
    if len(value) > limit or squash(value) in NO_VALUE or (kind in NUMERIC and not DIGIT.search(value)):
        return None
    if kind == "baseSalary" and pattern("pay_grade").fullmatch(value.lower()):
        return None
    is_sentence = len(value.split()) > 9 and "," not in value and kind not in ("baseSalary", "title")
    return None if is_sentence else value
