"""Finds the place that an ad's text states under a label, such as "Location: Leeds"."""

import re
from functools import cache

from jobextract.normalise.place.words import WORDS

MOST_LINES = 3


@cache
def _labelled_line() -> re.Pattern[str]:
    return WORDS.regex(
        r"(?i)\n[^\w\n]{0,6}(?:{labels}(?:\(s\))?[ *]{0,3}[:：】\n]|📍)[\s*]{0,6}([^\n]{2,120})(?![^\n])"
    )


def labelled_places(text: str) -> list[str]:
    """Return the first few lines that have a label for the place, without the label.

    >>> labelled_places("Baker wanted\\nLocation: Leeds\\nHours: early")
    ['Leeds']
    """
    return [line.strip() for line in _labelled_line().findall("\n" + text)[:MOST_LINES]]
