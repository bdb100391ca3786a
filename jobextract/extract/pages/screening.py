"""Dismisses most pages that are no ads by their bytes, since parsing a page costs ten times as much."""

import re
from html import unescape
from itertools import islice

from jobextract.extract.pages.address import names_one_ad
from jobextract.extract.pages.model import namings
from jobextract.extract.pages.page import Page
from jobextract.extract.pages.words import BETWEEN_PARTS, cues, pattern

HEADING_BYTES = 1000
HEADING_END = re.compile(rb"</h[12]")
TAG = re.compile("<[^<>]*>")
LEAST_JOB_CHANCE = 0.5
SECTION_BYTES = 40  # before and after a cue, within an element that heads a section


def may_be_an_ad(page: Page) -> bool:
    """Return True if the address, the title, a heading or the sections of a page suggest a job."""
    title, url = page.title.lower(), (page.url or "").lower()
    if url and pattern("list_title").search(title) and not names_one_ad(url):
        return "demands" in _sections(page, cues(page.body))  # a list may hold whole ads
    if not url or pattern("job_path").search(f"{url} {title}"):
        return True
    found = cues(page.body)
    kinds = {kind for kind, _, _ in found}
    if len(kinds) < 2 or not kinds & {"duties", "demands", "hiring"}:
        return False
    if _sections(page, found) >= {"duties", "demands"}:
        return True
    return max(naming.job for naming in namings(_headings(page))) > LEAST_JOB_CHANCE


def _headings(page: Page) -> list[str]:
    """Return the parts of the page's title, and its first large headings."""
    headings = BETWEEN_PARTS.split(page.title)[:3]
    for opening in (b"<h1", b"<h2"):
        for start in islice(page.offsets(opening), 2):
            if end := HEADING_END.search(page.body, start, start + HEADING_BYTES):
                headings.append(unescape(TAG.sub(" ", page.body[start : end.start()].decode(errors="replace"))))
    return [heading.strip()[:120] for heading in dict.fromkeys(headings)]


def _sections(page: Page, found: list[tuple[str, int, int]]) -> set[str]:
    """Return the kinds of cue that stand in a short element of their own."""
    kinds = set()
    for kind, start, end in found:
        before = page.body[max(start - SECTION_BYTES, 0) : start]
        if before.rfind(b">") > before.rfind(b"<") and b"<" in page.body[end : end + SECTION_BYTES]:
            kinds.add(kind)
    return kinds
