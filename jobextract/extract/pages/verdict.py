"""Decides whether a page without markup is an ad. Advice, careers pages and lists share most of an ad's words."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from math import sqrt

from jobextract.extract.pages.address import names_one_ad
from jobextract.extract.pages.lines import TITLE_CHARS, Line
from jobextract.extract.pages.model import ad_prose
from jobextract.extract.pages.page import Page
from jobextract.extract.pages.visible import VisiblePage
from jobextract.extract.pages.words import cue_kinds, kinds, pattern
from jobextract.lexicon import read_words, squash
from jobextract.util.errors import Dropped, SetAside, Skip

ENOUGH, DOUBTFUL = 0.0, -2.0  # log-odds that the page is an ad
LEAST_PROSE = 100  # bytes
NOTICE_CHARS = 1500  # a page with more text than this is not just a notice
JOB_FACTS = {"jobLocation", "baseSalary", "employmentType", "validThrough", "_requisition", "jobLocationType"}


def reason_to_drop(page: Page, visible: VisiblePage) -> Dropped | None:
    """Return why the page gives no ad, or None if it gives one."""
    if _is_a_list(page, visible):
        return Skip(_notice(visible) or "listing")
    odds = ad_odds(page, visible)
    if odds < ENOUGH and (notice := _notice(visible)):
        return Skip(notice)
    if odds < DOUBTFUL:
        return Skip("no_job_posting")
    if odds < ENOUGH:
        return SetAside("possible_ad", f"The page may be an ad{f' for {visible.title!r}' * bool(visible.title)}.")
    if repeats_sections(visible):
        return SetAside("unreadable_page", "The page seems to hold several ads, and nothing marks where each begins.")
    if not visible.title:
        return SetAside("unreadable_page", "The page reads like an ad, but no heading names the job.")
    return None


def ad_odds(page: Page, visible: VisiblePage) -> float:
    """Return the log-odds that the page is an ad. Once they reach `ENOUGH`, the remaining signals are skipped."""
    if sum(line.weight for line in visible.text_lines) < LEAST_PROSE:
        return -99.0
    weights, odds = read_words(__file__, "page_model/verdict.toml").data, 0.0
    for group in signals(page, page.url, visible):
        if (odds := odds + sum(weights[name] * value for name, value in group.items())) >= ENOUGH:
            break
    return odds


def signals(page: Page, url: str | None, visible: VisiblePage) -> Iterator[dict[str, float]]:
    """Measure what only ads have together: a job's title, terms, a way to apply and an ad's prose.

    The groups after the first are expensive. They only ever speak for an ad, so a caller may stop early.
    """
    title, *own_parts = page.namings([visible.title, *page.title_parts])
    job, own_title = title.job * bool(visible.title), page.title
    sections = {kind for line in visible.text_lines for kind in line.sections}
    address = (url or "").lower()
    yield {
        "any_page": 1.0,
        "own_title_names_no_job": 1 - max(part.job for part in own_parts) if own_title else 0.0,
        "advice_title": max(naming.advice for naming in (title, *own_parts)),
        "job_title": job,
        "other_job_titles": min(len(_linked_jobs(page, visible)), 6) / 6,
        "title_is_a_heading": bool(visible.title_line and visible.title_line.heading),
        "title_is_the_subject": _is_the_subject(visible, own_title),
        "duties": "duties" in sections,
        "demands": "demands" in sections,
        "facts": min(len(visible.stated.keys() & JOB_FACTS), 3) / 3,
        "job_address": bool(pattern("job_path").search(address)),
        "shared_address": bool(url and not names_one_ad(url)),
        "article_address": bool(pattern("article_path").search(address)),
        "careers_page": bool(pattern("careers_title").match(own_title.lower())) and visible.title not in own_title,
    }
    yield {"invites_to_apply": _invites_to_apply(visible.lines[: visible.end])}
    prose = ad_prose(line.text for line in visible.text_lines)
    yield {"ad_prose": prose, "job_title_over_ad_prose": sqrt(job * prose)}


def _linked_jobs(page: Page, visible: VisiblePage) -> list[str]:
    """Return the titles of other jobs that the page links to from within its text."""
    links = [*dict.fromkeys(line.text for line in visible.text_lines if line.is_link and line.text != visible.title)]
    links = [text[:TITLE_CHARS] for text in links[:40]]
    return [text for text, naming in zip(links, page.namings(links), strict=True) if naming.job > 0.7]


def _has_peers(page: Page, visible: VisiblePage, title: Line) -> bool:
    """Return True if other jobs' titles are laid out just like this one, as the entries of a list are."""
    if not title.is_link and (title.heading < 2 or visible.title in page.title):
        return False
    look = (title.element.tag, title.element.names, title.heading)
    lines = (line for line in visible.lines[: visible.end] if line.is_link == title.is_link and line.text != title.text)
    peers = [line.text for line in lines if (line.element.tag, line.element.names, line.heading) == look]
    is_under_list_title = any(
        line.heading == 1 and pattern("list_title").search(line.text.lower()) for line in visible.lines
    )
    return any(naming.job > (0.3 if is_under_list_title else 0.8) for naming in page.namings(peers[:10]))


def _is_the_subject(visible: VisiblePage, own_title: str) -> bool:
    """Return True if the job's title is the page's own title, its main heading or labelled, not just any line."""
    is_main_heading = visible.title_line is not None and visible.title_line.heading == 1
    return bool(visible.title) and (
        is_main_heading or "title" in visible.stated or squash(visible.title) in squash(own_title)
    )


def _invites_to_apply(lines: list[Line]) -> bool:
    if "apply" in map(kinds("landmarks").get, [line.letters for line in lines if len(line.text) < 40]):
        return True
    return "apply" in cue_kinds("\n".join([line.text for line in lines]).encode())


def _notice(visible: VisiblePage) -> str | None:
    if len(visible.text) > NOTICE_CHARS:
        return None
    for line in visible.lines[:60]:
        if len(line.text) < 300:
            for name, reason in (("challenge", "bot_challenge"), ("not_found", "not_found")):
                if pattern(name).search(line.text.lower()):
                    return reason
    return None


def repeats_sections(visible: VisiblePage) -> bool:
    """Return True if the same headings for duties and demands come again, over other words."""
    sections = {(line.text, after.text): line.sections for line, after in pairwise(visible.text_lines) if line.sections}
    uses = Counter((heading, kind) for (heading, _), found in sections.items() for kind in found)
    return {"duties", "demands"} <= {kind for (_, kind), count in uses.items() if count > 1}


def _is_a_list(page: Page, visible: VisiblePage) -> bool:
    """Return True if the page repeats what an ad has once: a place, a date, a linked title."""
    values = Counter(kind for kind, _ in {(kind, value) for _, kind, value in visible.facts})
    if any(values[kind] > 3 for kind in ("datePosted", "validThrough", "_requisition", "hiringOrganization", "title")):
        return True
    if pattern("list_title").search(visible.title.lower()):
        return True
    if {"duties", "demands"} <= {kind for line in visible.text_lines for kind in line.sections}:
        return False
    if visible.title_line and _has_peers(page, visible, visible.title_line):
        return True
    repeats = Counter(line.text for line in visible.text_lines if len(line.text) < 40 and line.letters)
    repeated = [line for line in visible.text_lines if repeats[line.text] > 1]
    if any(line.heading for line in repeated) and any(line.is_link for line in repeated):
        return True  # each entry has its "Read more"
    if len(_linked_jobs(page, visible)) > 3 or max(repeats.values(), default=0) > 5:
        return True
    return bool(pattern("list_title").search(page.title.lower())) and sum(x.is_link for x in visible.text_lines) > 5
