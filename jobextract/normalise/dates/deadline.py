"""Finds the last day to apply, where only the text states it."""

import re
from datetime import date
from functools import cache

from jobextract.lexicon import Phrases, lowered
from jobextract.normalise.dates.values import moment_of
from jobextract.normalise.dates.written import WORDS, Context, first_date
from jobextract.normalise.words import as_text, cached_by_text
from jobextract.schema import Found

CUES = WORDS.table("deadline")
APPLYING, OTHER_DATES, OTHER_ENDS = map(CUES.pattern, ("applying", "other_dates", "other_ends"))
SENTENCE_END = re.compile(r"(?:\A|[^\W\d]{4})[.!?] |\w.*\n")  # a label alone on its line goes on in the next
CLAUSE_START = re.compile(r"\A(?s:.*)(?:\n|[^\W\d]{3}[.!?] )")
DIGIT = re.compile(r"\d")
GAP = {"labels": 60, "limits": 22}  # characters between the cue and its date
DATE_CHARS = 30
MOST_CUES = 50


@cache
def _cues() -> Phrases[str]:
    return Phrases(CUES.entries(), long_texts=True)


@cached_by_text
def _cues_before_digits(text: str) -> list[tuple[str, int, int]]:
    cues = _cues().find_any_case(text)[:MOST_CUES]
    return [(kind, start, end) for kind, start, end in cues if DIGIT.search(text, end, end + GAP[kind] + DATE_CHARS)]


def find_deadline(text: object, today: date | None = None, country: str | None = None) -> Found[date] | None:
    """Return the stated deadline for applications. Start, interview and contract dates do not count.

    >>> find_deadline("Starts 1 June 2026. Apply by 5pm on Friday 8 May 2026.")
    Found(value=datetime.date(2026, 5, 8), text='Apply by 5pm on Friday 8 May 2026', method='rule')
    """
    text = as_text(text)
    for kind, start, end in _cues_before_digits(text):
        lower = lowered(text)
        after = lower[end : end + GAP[kind] + DATE_CHARS]
        before = CLAUSE_START.sub("", lower[max(0, start - 200) : start], count=1)
        if kind == "limits" and not APPLYING.search(
            before + lower[start:end] + after.partition(". ")[0].partition("\n")[0]
        ):
            continue
        now = moment_of(today)
        written = first_date(after, Context(now and now.date(), as_text(country).upper(), ahead=True))
        if not written or not written.value or written.start > GAP[kind]:
            continue
        gap = after[: written.start]
        is_heading = gap.rstrip().endswith(":") and "\n" not in gap.strip()
        if OTHER_DATES.search(gap) or OTHER_ENDS.search(before[-25:]) or (SENTENCE_END.search(gap) and not is_heading):
            continue
        return Found(written.value, " ".join(text[start : end + written.end].split()))
    return None
