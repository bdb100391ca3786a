"""Finds a page's own notice that its job is closed, above or beside an ad that is still there."""

import re
from functools import cache
from html import unescape

from jobextract.extract.pages.lines import Line
from jobextract.extract.pages.page import Page
from jobextract.extract.pages.words import page_words, pattern, phrases
from jobextract.lexicon import Phrases

NOTICE_CHARS = 300
EMPHASIS = re.compile(rb" <(?:b|strong|em|i|u)>|</(?:b|strong|em|i|u)> ")  # within a sentence
BADGE_LINES = 4  # from the title. A bare "Expired" further off may be another job's


def closed_notice(lines: list[Line], title_at: int | None) -> str | None:
    """Return the line that says that the job is closed."""
    text = "\n".join([line.text if len(line.text) <= NOTICE_CHARS else "" for line in lines]).lower().encode()
    number = read_to = 0
    for _, at, _ in _lower_stems().search(text):
        number, read_to = number + text.count(b"\n", read_to, at), at
        line = lines[number]
        lower = line.text.lower()
        if pattern("closed").search(lower) and not pattern("closed_if").search(lower):
            return line.text
        if title_at is not None and abs(number - title_at) <= BADGE_LINES and not line.is_link:
            for piece, _ in line.pieces:
                if pattern("closed_badge").fullmatch(piece.lower()) and not any(map(str.isdigit, lower)):
                    return piece
    return None


def may_hold_notice(page: Page) -> bool:
    """Return True if an element's text reads like a notice. Only parsing the page tells whether a reader sees it."""
    body = page.near_heading
    for _, at, _ in phrases("closed_stems").search(body):
        before = EMPHASIS.sub(b" ", body[max(at - NOTICE_CHARS, 0) : at]).rpartition(b">")
        after = EMPHASIS.sub(b" ", body[at : at + NOTICE_CHARS]).partition(b"<")
        if before[1] and after[1] and b"<" not in before[2]:
            text = " ".join(unescape((before[2] + after[0]).decode(errors="replace")).lower().split())
            if pattern("closed").search(text) or pattern("closed_badge").fullmatch(text):
                return True
    return False


@cache
def _lower_stems() -> Phrases[None]:
    return Phrases([(stem.lower(), None) for stem in page_words("patterns")["closed_stems"]], long_texts=True)
