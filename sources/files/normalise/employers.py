"""Tells an employer's name from what scrapers put in its place, and finds one outside the employer's column."""

import re
from functools import lru_cache

from ..cells import VALUES
from ..names import STRONG, meanings
from ..reading.profile import Column
from .shapes import is_firm, is_town, share

ORGANISATION = VALUES.regex(r"\b{organisations}(?!\w)|{glued_organisations}", re.I)
FILLER = VALUES.regex(r"{no_name}|(?:{a_firm} ){1,2}{firm}(?: .*)?|{firm} {unnamed}", re.I)
TAG = re.compile(r"</?(?:strong|b|em|span)\b[^<>]*>|\*\*")
LABELLED = re.compile(r"(?:^|(?<=[\n>]))([^\n<>:：]{2,20})[:：] *([^\n<>]{2,80})(?![^\n<])")
FEWEST_FIRMS = 8
OPENING_CHARS = 400


@lru_cache(maxsize=4096)
def is_filler(name: str) -> bool:
    """Return True for words that stand in for a name.

    >>> is_filler("No name"), is_filler("Importante empresa del sector salud"), is_filler("No Name Brewing Ltd")
    (True, True, False)
    """
    return bool(FILLER.fullmatch(name))


def names_employer(value: str) -> bool:
    """Return True if the value has a legal form, or a word such as "Council" or "Hospital"."""
    return is_firm(value) or bool(ORGANISATION.search(value))


def holds_employers(places: Column) -> bool:
    """Return True if a column that is named as the place has firms, because a scraper read the wrong line."""
    return places.distinct >= FEWEST_FIRMS and share(places, names_employer) >= 0.3 and share(places, is_town) < 0.3


def titles_name_employers(titles: Column) -> bool:
    """Return True if the cells have a second line with the employer, as when a page's whole heading was scraped."""
    in_lines = share(titles, lambda value: "\n" in value)
    return in_lines > 0.8 and share(titles, lambda value: names_employer(value.rpartition("\n")[2])) >= 0.2


def employer_in_text(text: str) -> str | None:
    """Return the employer that a text's opening gives under a label.

    >>> employer_in_text("<p><b>Company:</b> Orrin</p><p>We bake.</p>")
    'Orrin'
    """
    if ":" not in (opening := text[:OPENING_CHARS]) and "：" not in opening:
        return None
    for label, value in LABELLED.findall(TAG.sub("", opening)):
        is_label = any(meaning.field == "company" and meaning.tier == STRONG for meaning in meanings(label))
        if is_label or (ORGANISATION.fullmatch(label) and names_employer(value)):
            return str(value).strip() if value.count(" ") < 8 else None
    return None
