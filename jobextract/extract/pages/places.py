"""Finds phrases that may be the job's place, where no label names it. The normaliser checks them against its towns."""

import re

from jobextract.extract.pages.employer import is_a_board
from jobextract.extract.pages.lines import Line
from jobextract.extract.pages.page import Page
from jobextract.extract.pages.words import BETWEEN_PARTS, pattern

PLACE_CHARS = 60
MOST_PLACES, MOST_MENTIONS = 12, 30
POSTCODE_TO_LINE_END = re.compile(r"[0-9][0-9][0-9-][0-9].*")
IN_BRACKETS = re.compile(r"\(([^()]+)\)")


def places_in_words(page: Page, title: str, lines: list[Line]) -> list[str]:
    """Return candidates from the titles, then from sentences such as "based in Leeds", then from a lone address."""
    text = "".join(["\n" + line.text for line in lines])
    rest = page.title.replace(title, " | ") if title else ""
    parts = [*BETWEEN_PARTS.split(title)[1:], *BETWEEN_PARTS.split(rest), *IN_BRACKETS.findall(f"{title} {rest}")]
    found = [re.split(r"(?:^| )(?:in|à|en|em|i|w) ", part)[-1].strip(" ,:-–|") for part in parts]
    found += re.findall(r" (?:in|à|en|em) ([A-ZÀ-Þ][^()|]+)", title)
    found += [match[match.lastindex or 0] for match in pattern("place_sentence").finditer(text)]
    towns = _postal_towns(text)
    if len(towns) < 2 and (in_footer := _postal_towns(page.footer) - towns) and not is_a_board(page):
        towns |= in_footer
    found += towns if len(towns) == 1 and "remote" not in text.lower() else []
    return [phrase for phrase in dict.fromkeys(found) if len(phrase.encode()) > 2 and len(phrase) <= PLACE_CHARS][
        :MOST_PLACES
    ]


def _postal_towns(text: str) -> set[str]:
    lines = (text[text.rfind("\n", 0, rest.start()) + 1 : rest.end()] for rest in POSTCODE_TO_LINE_END.finditer(text))
    return {match[match.lastindex or 0] for match in pattern("postal_town").finditer("\n".join(lines))}


def towns_mentioned(title: str, text: str) -> list[str]:
    """Return the names that follow "in" or stand in brackets. If only one is a town, the job is there."""
    names = (match[match.lastindex or 0] for match in pattern("town_mention").finditer(f"{title}\n{text}"))
    return [*dict.fromkeys(names)][:MOST_MENTIONS]
