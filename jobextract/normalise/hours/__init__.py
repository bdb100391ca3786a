"""Reads the weekly working hours that an ad states. They are never worked out from shifts or percentages."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from jobextract.lexicon import Phrases, lowered, read_words
from jobextract.normalise.words import as_text, as_texts, cached_by_text
from jobextract.schema import Found

WORDS = read_words(__file__)
NUMBERS = {word: float(number) for word, number in WORDS.table("numbers").entries()}
POSSIBLE, USUAL = (1, 72), (15, 45)  # hours that are said to be weekly, and those that only stand among the terms
REACH = 45  # characters
MOST_MENTIONS = 40
SENTENCE_END = re.compile(r"\n|(?<!min)(?<!mind)(?<!max)(?<!b\.v)\. ")
LOST_BREAK = re.compile("(?<=[a-z])[A-Z]")


class Hours(NamedTuple):
    min: float | None
    max: float | None


class Mention(NamedTuple):
    found: Found[Hours]
    is_basis: bool  # "based on a 38-hour week"
    is_bare: bool  # no word says that they are weekly


class Patterns:
    def __init__(self) -> None:
        figure = rf"\d\d?(?:[.,]\d\d?)?|\b(?:{'|'.join(NUMBERS)})"
        end = r"(?![a-zß-ÿа-я])"
        self.figures = WORDS.regex(
            rf"(?<![\d€$£/])(?<!\d[.,:])(?:(?P<low>{figure}) ?(?:{{hours}} ?)?{{to}} ?)?(?P<high>{figure})"
            rf"\+?[ -]{{0,2}}(?:(?P<weekly>{{weekly_hours}}){end}|{{hours}}(?P<minutes>[0-5][05](?!\d))?{end}\.?)"
        )
        self.labelled = WORDS.regex(
            rf"{{labels}}(?: von| van| de| of| is| beträgt)?[\s:*]{{1,6}}"
            rf"(?P<low>{figure})(?: ?{{to}} ?(?P<high>{figure}))?"
            r"(?![\d:%]|[.,]\d| ?(?:%|[ap]m|da|ta))"
        )
        self.week_after = WORDS.regex(rf"[ -]?(?:{{per}} ?)?{{week}}{end}")
        self.week_before = WORDS.regex(r"{week_before} ?\Z")
        self.terms = WORDS.regex(r"\b{terms}\b")
        self.at_least, self.at_most = (WORDS.regex(rf"\b{{{name}}} \Z") for name in ("at_least", "at_most"))
        self.other_before = WORDS.regex(r"\b{other_before}\b(?: \S+){0,2} \Z")
        self.other_after = WORDS.regex(rf" ?{{other_after}}{end}")
        self.basis = WORDS.regex(r"\b{basis}\b\.?(?: \S+){0,4} \Z")


_patterns = cache(Patterns)


@cache
def _anchors() -> Phrases[bool]:
    """Return the phrases near which hours may stand, each with True if it is a label."""
    units = {unit.rstrip("*") for unit in WORDS["hours"] + WORDS["weekly_hours"]}
    after_digits = [f"{digit}{joint}{unit}" for digit in "0123456789+" for joint in ("", " ", "-") for unit in units]
    after_words = [f"{number} {unit}" for number in NUMBERS for unit in ("hours", "stunden", "uur", "heures")]
    labels = [label.rpartition("* ")[2] for label in WORDS["labels"]]
    entries = dict.fromkeys(after_digits + after_words, False) | dict.fromkeys(labels, True)
    return Phrases(entries.items(), long_texts=True)


def weekly_hours(text: object = None, label: object = None) -> Found[Hours] | None:
    """Return the hours in a title, a pay field or another label, else in the text.

    >>> weekly_hours("€3,400 a month based on a 40-hour week. You work 24 to 32 hours a week.")
    Found(value=Hours(min=24.0, max=32.0), text='24 to 32 hours a week', method='rule')
    """
    mentions = [mention for words in as_texts(label) for mention in _mentions(words, True)]
    mentions += _mentions(as_text(text), False)
    return min(mentions, key=lambda mention: (mention.is_basis, mention.is_bare)).found if mentions else None


def quotes_full_time_pay(text: str) -> bool:
    """Return True if the text says that its pay is for a full week, as "pro rata" and "based on 38 hours" do."""
    return bool(_full_time_pay().find_any_case(text)) or any(
        mention.is_basis and (mention.found.value.max or 0) >= 35 for mention in _mentions(text, False)
    )


def is_pay_basis(hours: Found[Hours], text: str) -> bool:
    """Return True if the hours are only those that the pay is quoted for."""
    return any(mention.is_basis and mention.found == hours for mention in _mentions(text, False))


@cache
def _full_time_pay() -> Phrases[None]:
    return Phrases((phrase, None) for phrase in WORDS["full_time_pay"])


@cached_by_text
def _mentions(text: str, is_label: bool) -> list[Mention]:
    return list(_read(text, is_label))


def _read(text: str, is_label: bool) -> Iterator[Mention]:
    for has_label, start, end in _anchors().find_any_case(text, whole_words=False)[:MOST_MENTIONS]:
        offset, lost_break = max(0, start - REACH), LOST_BREAK.search(text, end, end + REACH)
        window = lowered(text)[offset : lost_break.start() if lost_break else end + REACH]
        window = window.replace("\\", " ")  # Markdown's escapes
        pattern = _patterns().labelled if has_label else _patterns().figures
        for match in pattern.finditer(window, max(0, start - offset - 22)):
            if match.start() <= start - offset < match.end():
                if mention := _mention(match, text[offset:], is_label):
                    yield mention
                break


def _mention(match: re.Match[str], text: str, is_label: bool) -> Mention | None:
    rules, window, parts = _patterns(), match.string, match.groupdict()
    before = SENTENCE_END.split(window[: match.start()])[-1]
    week = rules.week_after.match(window, match.end())
    end = week.end() if week else match.end()
    if rules.other_before.search(before) or rules.other_after.match(window, end):
        return None
    figures = [NUMBERS.get(part) or float(part.replace(",", ".")) for part in (parts["low"], parts["high"]) if part]
    figures[-1] += int(parts.get("minutes") or 0) / 60
    if figures[0] * 3 < figures[-1] and match[0].count("h") > 1:  # "days of 9h - 36h a week"
        del figures[0]
    is_bare = not (week or "weekly" not in parts or parts["weekly"] or rules.week_before.search(before))
    least, most = USUAL if is_bare else POSSIBLE
    if not least <= figures[0] <= figures[-1] <= most:
        return None
    if is_bare and not _is_among_terms(figures, match, before, is_label):
        return None
    low, high = round(figures[0], 2), round(figures[-1], 2)
    hours = Hours(low, high)
    if len(figures) == 1 and ("+" in match[0] or rules.at_least.search(before)):
        hours = Hours(low, None)
    elif len(figures) == 1 and rules.at_most.search(before):
        hours = Hours(None, high)
    words = " ".join(text[match.start() : end].replace("\\", "").split())
    return Mention(Found(hours, words), bool(rules.basis.search(before)), is_bare)


def _is_among_terms(figures: list[float], match: re.Match[str], before: str, is_label: bool) -> bool:
    """Return True if hours without a "week" are the week's, unlike a time of day, "24h care" or a course's length."""
    may_be_clock = figures[-1] <= 24 and not re.search("hours|st|uur|heures|horas", match[0])
    if may_be_clock or (figures == [24] and "uur" not in match[0]):
        return False
    is_working_range = len(figures) == 2 and figures[1] >= 32
    is_basis = figures[-1] >= 32 and _patterns().basis.search(before)
    return is_label or is_working_range or bool(is_basis or _patterns().terms.search(before[-30:]))
