"""The place that an ad's text states under a label, such as "Location: Leeds"."""

import re
from functools import cache

from jobextract.normalise.place import vocabulary

MOST_LINES = 3


@cache
def _labelled_line() -> re.Pattern[str]:
    labels = "|".join(map(re.escape, vocabulary.phrases("labels")))
    return re.compile(
        rf"(?i)\n[^\w\n]{{0,6}}(?:(?:{labels})(?:\(s\))?[ *]{{0,3}}[:：】\n]|📍)[\s*]{{0,6}}([^\n]{{2,120}})(?![^\n])"
    )


def labelled_places(text: str) -> list[str]:
    """
    >>> labelled_places("Baker wanted\\nLocation: Leeds\\nHours: early")
    ['Leeds']
    """
    return [line.strip() for line in _labelled_line().findall("\n" + text)[:MOST_LINES]]
