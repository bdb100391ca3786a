"""Finds the job's title and its employer's name in a page's headings and its own title."""

import re
from collections.abc import Iterator
from itertools import islice
from urllib.parse import urlsplit

from jobextract.extract.pages.lines import Line
from jobextract.extract.pages.page import Page
from jobextract.extract.pages.words import kinds, pattern
from jobextract.lexicon import fold, squash

TITLE_CHARS = 160
REFERENCE = re.compile(r"[\s(#–-]+[A-Z_-]*\d{4,}[A-Z]*\)?")
BETWEEN_PARTS = re.compile(r"\s+[-–—|·•»]\s+|\s*[|｜]\s*|\s+::\s+")


def is_a_title(text: str) -> bool:
    lower = text.lower()
    if not 2 < len(text) <= TITLE_CHARS or not squash(text) or squash(text) in kinds("labels"):
        return False
    is_section = kinds("cues").get(squash(text).removeprefix("key")) or squash(text) in kinds("landmarks")
    return not (is_section or pattern("not_a_title").match(lower) or pattern("careers_title").match(lower))


def title_line(page: Page, lines: list[Line], known: str) -> int | None:
    """Return the number of the line that names the job. Page titles repeat it, so agreement with them counts most."""
    own_titles = [title for title in (known, page.meta("og:title"), page.title) if title]
    wholes = [squash(title) for title in own_titles]
    firsts = {squash(BETWEEN_PARTS.split(title)[0]) for title in own_titles}
    site = squash(page.meta("og:site_name"))
    host = squash(urlsplit(page.url or "").netloc)
    best, best_score, headings = None, 1.0, 0
    for number, line in enumerate(lines):
        if len(line.text) > TITLE_CHARS:
            continue
        text = squash(line.text)
        is_named = any(pattern("title").search(names) for _, names in line.pieces[:1])
        agrees = len(text) > 2 and any(text in whole for whole in wholes)
        if not (line.heading or is_named or agrees) or not is_a_title(line.text):
            continue
        headings += bool(line.heading)
        score = (
            {1: 3.0, 2: 1.5, 3: 1.0}.get(line.heading, 0.0)
            + 2.5 * is_named
            + 1.0 * agrees
            + 2.0 * (agrees and (text in firsts or any(whole.startswith(text) for whole in wholes)))
            + 1.0 * (text in wholes)
            + 9.0 * (text == squash(known))
            + 1.5 * bool(pattern("title_mark").search(line.text.lower()))
            - 5.0 * (text == site or text in host)
            - 2.0 * line.is_link
            - 0.2 * min(max(headings - 1, 0), 8)
        )
        if score > best_score:
            best, best_score = number, score
    return best


def bare_title(page: Page, text: str) -> str:
    """Remove a label before the title, or a reference number that the page's own summary leaves out."""
    label = pattern("before_title").match(text.lower())
    text = text[label.end() :] if label else text
    stated = page.meta("og:title")
    return stated if stated and text.startswith(stated) and REFERENCE.fullmatch(text[len(stated) :]) else text


def title_in_head(page: Page) -> str | None:
    """Return the job's title from the page's own title, for a page whose headings say only "Job details"."""
    parts = (part for title in (page.meta("og:title"), page.title) for part in BETWEEN_PARTS.split(title))
    return next((part for part in parts if is_a_title(part) and pattern("title_mark").search(part.lower())), None)


def places_in_head(page: Page, title: str) -> list[str]:
    """Return what may be the place in a page title such as "Baker job in Leeds" or "Baker - Leeds, UK"."""
    parts = BETWEEN_PARTS.split(page.title.partition(title)[2]) if title else []
    phrases = (f" {part}".rpartition(" in ")[2].strip() for part in parts if "," in part or " in " in f" {part}")
    return [phrase for phrase in phrases if len(phrase) <= 60]


def employer(page: Page, title: str, lines: list[Line], text: str) -> str | None:
    """Return the employer's name. A board's name stands in the same places, but the ad's text does not use it."""
    in_text = text.casefold()
    for name, is_certain in islice(_names(page, title, lines), 40):
        if not 1 < len(name) <= 60 or (pattern("board_name").search(name.lower()) and not is_certain):
            continue
        if is_certain or re.search(rf"(?<![\w./@]){re.escape(name.casefold())}(?!\w|\.\w)", in_text):
            return name
    return None


def _names(page: Page, title: str, lines: list[Line]) -> Iterator[tuple[str, bool]]:
    """Yield each name that may be the employer's, and whether it needs no mention in the text."""
    site = page.meta("og:site_name")
    parts = [site]
    for own_title in (page.meta("og:title"), page.title):
        before, found, after = own_title.partition(title)
        if found and (joint := pattern("before_employer").match(after.lstrip().lower())):
            yield BETWEEN_PARTS.split(after.lstrip()[joint.end() :])[0], " in " not in after
        parts += BETWEEN_PARTS.split(f"{before} | {after}" if found else own_title)
    parts = [part.strip(" -–—|:,") for part in parts]
    yield from ((name, False) for name in _named_in("round_employer", parts))
    # A part of the title may be a place or a team, so it must also name the site or have a section about it.
    headings = [line.text for line in lines if len(line.text) < 70 and (line.heading or line.bold)]
    about = _named_in("about_employer", headings)
    logos = _named_in("logo", [node.attributes.get("alt") or "" for node in page.tree.css("img[alt]")[:10]])
    owner = _owner_in_address(page.url or "")
    for name in (*parts, *about, *logos, *headings):
        letters = squash(fold(name))
        is_the_owner = name == site or (len(letters) > 3 and letters in owner)
        if is_a_title(name) and name != title and (is_the_owner or (name in parts and name in (*about, *logos))):
            yield name, name in about


def _named_in(kind: str, texts: list[str]) -> list[str]:
    matches = ((text, pattern(kind).match(text.lower())) for text in texts)
    return [text[slice(*found.span(found.lastindex or 0))] for text, found in matches if found]


def _owner_in_address(url: str) -> str:
    """Return the parts of an address that may name a hosted site's owner: the host and the path's start."""
    parts = urlsplit(url.lower())
    owner = re.search(r"/compan(?:y|ies)/([^/]+)", parts.path) or re.match(r"/([^/]+)/.", parts.path)
    return squash(parts.netloc + (owner[1] if owner else ""))
