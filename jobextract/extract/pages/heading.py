"""Finds the job's title in a page's lines and its own title."""

import re
from itertools import accumulate
from math import sqrt
from urllib.parse import urlsplit

from jobextract.extract.pages.lines import TITLE_CHARS, Line
from jobextract.extract.pages.page import Page
from jobextract.extract.pages.words import BETWEEN_PARTS, has_stem, kinds, pattern
from jobextract.lexicon import squash

BY_LEVEL = {1: 3.0, 2: 1.5, 3: 1.0}  # the score of a heading
FIRST_CANDIDATES, MOST_CANDIDATES = 4, 40
LEAST_ADDED, MOST_ADDED, ENOUGH = -4.0, 3.0, 0.5  # to a line's score by the model; the score that a title needs
CLEARLY_OTHER = 1.0  # is taken off for a line such as "Job details"
PLAIN_LINE_CHARS = 80  # a longer line that is no heading is a sentence
REFERENCE = re.compile(r"[\s(#–-]+[A-Z_-]*\d{4,}[A-Z]*\)?")


def may_be_a_name(text: str, letters: str | None = None) -> bool:
    """Return False for a label, a section's heading, a button or the name of a careers page."""
    letters = squash(text) if letters is None else letters
    if not letters or not 1 < len(text) <= TITLE_CHARS or letters in kinds("labels") or letters in kinds("landmarks"):
        return False
    return not (letters.removeprefix("key") in kinds("cues") or pattern("careers_title").match(text.lower()))


def title_line(page: Page, lines: list[Line], known: str) -> int | None:
    """Return the number of the line that names the job: by its words, its element, and the page's own titles."""
    own_titles = [title for title in (known, page.meta("og:title"), page.title) if title]
    wholes = tuple(map(squash, own_titles))
    parts = {squash(part) for title in own_titles for part in BETWEEN_PARTS.split(title)}
    site, host = squash(page.meta("og:site_name")), squash(urlsplit(page.url or "").netloc)
    all_titles, known = " ".join(wholes), squash(known)
    before = [0, *accumulate([line.weight for line in lines])]
    copies = [n for n, line in enumerate(lines) if line.letters == known] if known else []
    scores: dict[int, float] = {}
    headings = plain = 0
    for number in copies or range(len(lines)):
        line = lines[number]
        if not (text := line.letters):
            continue
        is_named = has_stem("title_stems", line.pieces[0][1]) and bool(pattern("title").search(line.pieces[0][1]))
        agrees = len(text) > 2 and text in all_titles
        if is_plain := not (line.heading or is_named or agrees):
            if line.is_link or line.listed or before[number] > 1000 or plain >= MOST_CANDIDATES:
                continue
            if len(line.text) >= PLAIN_LINE_CHARS or line.text[-1] in ".:。" or (number and lines[number - 1].label):
                continue
            plain += 1
        if not may_be_a_name(line.text, text) or (text in host and _names_the_site(page, text)):
            continue
        headings += bool(line.heading)
        scores[number] = (
            (BY_LEVEL.get(line.heading) or (0.5 if line.heading or line.bold else 0.0))
            + (2.5 if is_named else 0.0)
            + (1.0 + 2.0 * (text in parts or any(one.startswith(text) for one in wholes)) if agrees else 0.0)
            + (0.5 + 9.0 * (text == known) if text in wholes else 0.0)
            - (5.0 if text == site or text in host else 0.0)
            - (1.5 if line.is_link else 0.0)
            - (0.2 * min(headings - 1, 6) if headings else 0.0)
            - (0.5 + 0.02 * plain + (" " not in line.text and line.text.isascii()) if is_plain else 0.0)
            - 2.0 * before[number] / (before[-1] or 1)  # a title stands above the text
        )
    return max(scores, key=scores.__getitem__, default=None) if copies else _likeliest(page, lines, scores)


def _likeliest(page: Page, lines: list[Line], scores: dict[int, float]) -> int | None:
    """Add what the model says of each line, and return the best. It is asked only about lines that can still win."""
    waiting = sorted(scores, key=lambda number: -scores[number])[:MOST_CANDIDATES]
    rivals = [ENOUGH, *(scores[number] + MOST_ADDED for number in waiting[1:2])]
    if waiting and scores[waiting[0]] + LEAST_ADDED - CLEARLY_OTHER > max(rivals):
        return waiting[0]
    best, best_score = None, ENOUGH
    for numbers in waiting[:FIRST_CANDIDATES], waiting[FIRST_CANDIDATES:]:
        numbers = [number for number in numbers if scores[number] + MOST_ADDED > best_score]
        namings = page.namings([bare_title(page, lines[number].text) for number in numbers])
        for number, naming in zip(numbers, namings, strict=True):
            score = scores[number] + LEAST_ADDED + (MOST_ADDED - LEAST_ADDED) * sqrt(naming.job)
            score -= CLEARLY_OTHER * (naming.other > 0.97)
            if score > best_score:
                best, best_score = number, score
    return best


def bare_title(page: Page, text: str) -> str:
    """Remove the site's words round a title, or a reference number that the page's own summary leaves out."""
    label = pattern("before_title").match(text.lower())
    text = (text[label.end() :] if label else text).replace("\xad", "")
    if (ending := pattern("after_title").search(text.lower())) and ending.start():
        text = text[: ending.start()]
    stated = page.meta("og:title")
    return stated if stated and text.startswith(stated) and REFERENCE.fullmatch(text[len(stated) :]) else text


def title_in_head(page: Page) -> str | None:
    """Return the job's title from the page's own title, for a page whose headings say only "Job details"."""
    titles = (page.meta("og:title"), page.title)
    parts = [part for title in titles for part in BETWEEN_PARTS.split(title) if may_be_a_name(part)]
    parts = [part for part in parts if not _names_the_site(page, part)]
    return next((part for part, naming in zip(parts, page.namings(parts), strict=True) if naming.job > 0.7), None)


def _names_the_site(page: Page, text: str) -> bool:
    names = [page.meta("og:site_name"), *urlsplit(page.url or "").netloc.split(".")]
    return squash(text) in map(squash, names)
