"""Dismisses most pages that are no ads by their bytes, since parsing a page costs ten times as much."""

import re
from html import unescape
from itertools import islice

from jobextract.extract.pages.address import names_one_ad
from jobextract.extract.pages.page import Page
from jobextract.extract.pages.words import TAG, cues, pattern

HEADING_BYTES = 1000
HEADING_END = re.compile(rb"</h[12]")
LEAST_JOB_CHANCE, MOST_TITLE_WORDS = 0.7, 9
SHELL_BYTES = 20_000  # with less markup than this, scripts may hold the ad
AD_NUMBER = re.compile(r"\d{4}")
LINK, MANY_LINKS = re.compile('<a [^<>]*?href="([^"]*)"'), 10
SECTION_BYTES = 40  # before and after a cue, within an element that heads a section


def reason_to_dismiss(page: Page) -> str | None:
    """Return None if the address, the title, a heading or the sections of a page suggest a job."""
    title, url = page.title.lower(), (page.url or "").lower()
    if url and _looks_like_a_list(page, title, url):
        return None if "demands" in _sections(page.parts.markup) else "listing"  # a list may hold whole ads
    if not url or pattern("job_path").search(f"{url} {title}"):
        return None
    shown = page.parts.markup if len(page.parts.markup) > SHELL_BYTES else page.body
    return None if _reads_like_an_ad(page, shown) else "no_job_posting"


def _reads_like_an_ad(page: Page, html: bytes) -> bool:
    """Return True for an ad's sections, or for one of an ad's phrases under a heading that names a job."""
    found = cues(html)
    if _sections(html, found) >= {"duties", "demands"}:
        return True
    if not any(kind in ("duties", "demands", "hiring") for kind, _, _ in found):
        return False
    return any(naming.job > LEAST_JOB_CHANCE for naming in page.namings(_headings(page)))


def _looks_like_a_list(page: Page, title: str, url: str) -> bool:
    """Return True if two of these suggest a list: the title, the address, and links to many ads."""
    is_titled, is_shared = bool(pattern("list_title").search(title)), not names_one_ad(url)
    is_search = not AD_NUMBER.search(url) and bool(pattern("search_path").search(url))
    if is_titled and (is_shared or is_search):
        return True
    if not (
        (is_titled and not AD_NUMBER.search(url)) or ((is_shared or is_search) and pattern("job_path").search(url))
    ):
        return False
    links = filter(AD_NUMBER.search, dict.fromkeys(LINK.findall(page.parts.markup.decode("latin-1"))))
    to_ads = (link for link in links if pattern("job_path").search(link[:200].lower()))
    return next(islice(to_ads, MANY_LINKS - 1, None), None) is not None


def _headings(page: Page) -> list[str]:
    """Return the parts of the page's title, and its first large headings. A long one is a headline."""
    headings = page.title_parts[:3]
    for opening in (b"<h1", b"<h2"):
        for start in islice(page.offsets(opening), 2):
            if end := HEADING_END.search(page.body, start, start + HEADING_BYTES):
                headings.append(unescape(TAG.sub(" ", page.body[start : end.start()].decode(errors="replace"))))
    return [heading.strip()[:120] for heading in dict.fromkeys(headings) if len(heading.split()) <= MOST_TITLE_WORDS]


def _sections(html: bytes, found: list[tuple[str, int, int]] | None = None) -> set[str]:
    """Return the kinds of cue that stand in a short element of their own."""
    kinds = set()
    for kind, start, end in cues(html) if found is None else found:
        before = html[max(start - SECTION_BYTES, 0) : start]
        if before.rfind(b">") > before.rfind(b"<") and b"<" in html[end : end + SECTION_BYTES]:
            kinds.add(kind)
    return kinds
