"""Finds the years of experience that an ad asks for."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from msgspec import Struct

from jobextract.derive.scanning import Ad, Scan, scan, scan_with
from jobextract.derive.vocabulary import Hit, Vocabulary
from jobextract.lexicon import has_other_script, read_words
from jobextract.normalise.words import as_text
from jobextract.schema import Found, Row
from jobextract.util.limits import LINE_CHARS

_WORDS = read_words(__file__, "rule_words.toml").table("experience")
_MOST_YEARS = 25
_LONG = 8  # from here on a figure may be the employer's own age
_USUAL_MOST = 12  # and past this it more often is
_BELOW_WORKING_AGE = 15  # above it, a figure without the word "experience" may be an age limit
_MOST_HITS = 200
_NUMBERS = {word: float(number) for word, number in _WORDS.table("numbers").entries()}
_SPANS = {"half_year": 0.5, "one_year": 1.0, "decade": 10.0}
_TOKEN = re.compile(r"\d+(?:[.,]\d+)?|[^\W\d_]+|[-–—+/~>≥]")
_PADDING, _RANGE, _OPEN_ENDED = (set(_WORDS[name]) for name in ("padding", "range", "open_ended"))
_UNIT_IN_WORD = _WORDS.regex("{unit_starts}|(?<= )an", re.I)
_RANGE_GOES_ON = re.compile(r" (?:to|-|–) \d\d? y")
_FORM = re.compile(
    r"(?i: of(?: \w+)? experience(?: required)?) ?: ?(\d\d?)(?: ?(?:-|–|to) ?(\d\d?))?\+?(?: years)?(?=[.,;]?(?:\n|$))"
)
_JAPANESE = re.compile(r"経験[^。\n\d]{0,12}(\d{1,2})\s?年|(\d{1,2})\s?年以上[^。\n]{0,25}経験")
_BARE_LABEL = re.compile(r"(\d{1,2}(?:\.\d)?)\+?(?:\s*[-–]\s*(\d{1,2}))?")


class Years(NamedTuple):
    min: float | None
    max: float | None


class _Figure(Struct, frozen=True):
    years: Years
    start: int
    is_open: bool  # "3+" or a range, as requirements are written


def find_experience(
    description: object, label: object = None, vocabulary_folder: str | None = None
) -> Found[Years] | None:
    """Return the overall experience asked for: from the source's own field, else from the text.

    >>> find_experience("Founded 30 years ago, we need 2-4 years of payroll experience.").value
    Years(min=2.0, max=4.0)
    """
    body = scan(description, vocabulary_folder)
    return _from_label(as_text(label), body.vocabulary) or _from_text(body)


def fill_experience(row: Row, ad: Ad) -> None:
    found = _from_label(as_text(row.experience_raw), ad.body.vocabulary) or _from_text(ad.body)
    row.experience_years_min, row.experience_years_max = found.value if found else (None, None)
    if found:
        for field, years in zip(("experience_years_min", "experience_years_max"), found.value, strict=True):
            if years is not None:
                row.cite(field, Found(f"{years:g}", found.text, found.method))


def _from_label(label: str, vocabulary: Vocabulary) -> Found[Years] | None:
    if not label:
        return None
    label = label[:LINE_CHARS]
    figures = (_figure(label, hit) for hit in scan_with(label, vocabulary).hits["years"])
    if figure := next(filter(None, figures), None):
        years = figure.years
        if "at_most" in vocabulary.cues["before_years"](label[: figure.start]):
            years = Years(None, years.max or years.min)
    elif bare := _BARE_LABEL.fullmatch(label):
        years = Years(float(bare[1]), float(bare[2]) if bare[2] else None)
    elif vocabulary.cues["experience_label"](label):
        years = Years(0.0, None)
    else:
        return None
    return Found(years, label, "structured") if (years.min or 0) <= _MOST_YEARS else None


def _from_text(body: Scan) -> Found[Years] | None:
    """Return the highest of the required figures, since the lower ones are parts of it."""
    asked = list(_requirements(body))
    if len(asked) > 1:
        asked.sort(key=lambda one: -(one[1].value.min or 0))
        required = (found for position, found in asked if not body.is_optional(position))
        return next(required, asked[-1][1])
    if asked:
        return asked[0][1]
    if has_other_script(body.text) and "経験" in body.text and (match := _JAPANESE.search(body.text)):
        return Found(Years(float(match[1] or match[2]), None), match[0])
    return None


def _requirements(body: Scan) -> Iterator[tuple[int, Found[Years]]]:
    text, vocabulary = body.text, body.vocabulary
    read_to = 0
    for hit in body.hits["years"][:_MOST_HITS]:
        figure = _figure(text, hit)
        if not figure or max(figure.years.min or 0, figure.years.max or 0) > _MOST_YEARS:
            continue
        start, end = body.sentence(hit.start)
        end = min(end, hit.end + 90)
        if (semicolon := text.find(";", hit.end, end)) > 0:
            end = semicolon
        after = vocabulary.cues["after_years"](text[hit.end : end])
        is_plural = text[hit.end - 1] in "sS"
        if "other_span" in after or (
            "thing" in after and not (is_plural and ("experience" in after or figure.is_open))
        ):
            continue
        if text[max(0, figure.start - 5) : figure.start].rstrip(" \n-*").endswith((":", "in.", "nd.")):
            start = min(start, max(0, figure.start - 30))  # after "Experience:" or "min." the thought goes on
        before = vocabulary.cues["before_years"](text[max(start, figure.start - 110) : figure.start])
        if "other_span" in before or not _is_asked_for(body, hit, figure, before, after):
            continue
        if hit.start < read_to and "at_least" not in before and "overall" not in after:
            continue  # "3 years, or 5 without a degree": a sentence's first figure is its main one
        read_to = end
        years = figure.years
        if "at_most" in before and "not_less" not in before:
            years = Years(None, years.max or years.min)
        words = text[figure.start : end]
        yield hit.start, Found(years, (words if len(words) < 60 else words[:60].rpartition(" ")[0]).rstrip(" .,;"))


def _is_asked_for(body: Scan, hit: Hit, figure: _Figure, before: set[str], after: set[str]) -> bool:
    at_least = "at_least" in before
    if "not_asked" in before:
        return False
    if "boast" in before and "applicant" not in before:
        return False
    may_be_the_employers = (figure.years.min or 0) >= _LONG and not figure.years.max and not at_least
    if may_be_the_employers and "applicant" not in before | after:
        section = body.section_at(hit.start)
        in_prose = body.text[max(0, figure.start - 3) : figure.start].strip().isalpha()
        unlikely = section in ("about", "benefits") or (figure.years.min or 0) > _USUAL_MOST
        if "employer" in after or (in_prose and ("employer" in before or (unlikely and section != "requirements"))):
            return False
    if "form" in before:
        return True
    if "experience" in after or hit.value == "one_year":
        return "not_work" not in before or "experience" in before or at_least or figure.is_open
    if (
        hit.value == "month"
        or (figure.years.min or 0) > _BELOW_WORKING_AGE
        or "not_work" in before
        or "not_work" in after
    ):
        return False
    if "experience" in before:
        return True
    if "activity" in after:
        return figure.is_open or at_least or body.section_at(hit.start) == "requirements"
    return at_least or "+" in body.text[figure.start : hit.end + 1]


def _figure(text: str, unit: Hit) -> _Figure | None:
    """Return the number or range that stands before a unit of time."""
    if unit.value in _SPANS:
        return _Figure(Years(_SPANS[unit.value], None), unit.start, False)
    if answer := _FORM.match(text, unit.end):
        return _Figure(Years(float(answer[1]), float(answer[2]) if answer[2] else None), unit.start, True)
    if unit.value == "none" or _RANGE_GOES_ON.match(text, unit.end):
        return None
    glued = _UNIT_IN_WORD.search(text, unit.start, unit.end)  # "5years", "dreijährige"
    end = glued.start() if glued else unit.start
    offset = max(0, end - 36)
    head = text[offset:end].lower()
    if head.endswith(". "):  # an ordinal, as in "im 2. Jahr"
        return None
    tokens = _TOKEN.findall(head)
    numbers: list[tuple[float, str]] = []
    is_open = in_range = False
    for token in reversed(tokens):
        value = float(token.replace(",", ".")) if token[0].isdecimal() else _NUMBERS.get(token)
        if value is None:
            if numbers and token in _RANGE and not in_range:
                in_range = True
            elif token not in _PADDING or (numbers and not in_range):
                break
            is_open = is_open or token in _OPEN_ENDED
        elif not numbers or value == numbers[-1][0]:  # "four (4)"
            numbers[-1:] = [(value, token)]
        else:
            # Some boards strip all punctuation, which leaves "3 5 years".
            if value < numbers[0][0] and len(numbers) == 1 and (in_range or f"{token} {numbers[0][1]} " in head):
                numbers.append((value, token))
            break
    if not numbers:
        return None
    scale = 12 if unit.value == "month" else 1
    low, high = round(numbers[-1][0] / scale, 2), round(numbers[0][0] / scale, 2)
    start = head.rfind(numbers[0][1])
    if len(numbers) > 1:
        start = head.rfind(numbers[1][1], 0, start)
    return _Figure(Years(low, high if high > low else None), offset + start, is_open or high > low)
