"""Decides whether a page without markup is an ad. Advice, careers pages and lists share most of an ad's words."""

from collections import Counter
from itertools import pairwise

from jobextract.extract.pages.address import names_one_ad
from jobextract.extract.pages.main_text import prose_weight, section_kinds
from jobextract.extract.pages.page import Page
from jobextract.extract.pages.visible import VisiblePage
from jobextract.extract.pages.words import cue_kinds, has_job_address, kinds, pattern
from jobextract.lexicon import squash
from jobextract.util.errors import Dropped, SetAside, Skip

ENOUGH = 6.0
LEAST_PROSE = 150  # bytes
NOTICE_CHARS = 1500  # a page with more text than this is not just a notice
JOB_FACTS = {
    "jobLocation",
    "baseSalary",
    "employmentType",
    "validThrough",
    "_requisition",
    "jobLocationType",
    "title",
}


def reason_to_drop(page: Page, visible: VisiblePage) -> Dropped | None:
    """Return why the page gives no ad, or None if it gives one."""
    if notice := _notice(visible):
        return Skip(notice)
    if _is_a_list(page, visible):
        return Skip("listing")
    if sum(map(prose_weight, visible.text_lines)) < LEAST_PROSE or ad_score(page, visible) < ENOUGH:
        return Skip("no_job_posting")
    if _holds_several(visible):
        return SetAside("unreadable_page", "The page seems to hold several ads, and nothing marks where each begins.")
    if not visible.title:
        return SetAside("unreadable_page", "The page reads like an ad, but no heading names the job.")
    return None


def ad_score(page: Page, visible: VisiblePage) -> float:
    """Score what only ads have together: duties and demands, terms, a way to apply, a job's title."""
    title = visible.title.lower()
    url = (page.url or "").lower()
    lines = visible.lines[: visible.end]
    sections = {kind for line in visible.text_lines for kind in section_kinds(line)}
    in_text = cue_kinds(visible.text.encode())
    facts = {kind for _, kind, _ in visible.facts} | visible.ad.keys() - {"title"}
    can_apply = "apply" in in_text or any(_invites_to_apply(line.text) for line in lines)
    return (
        sum(1.5 if kind in sections else 0.75 * (kind in in_text) for kind in ("duties", "demands"))
        + 0.5 * len(in_text & {"offer", "terms"})
        + 1.0 * ("hiring" in in_text)
        + min(len(facts & JOB_FACTS), 3)
        + 1.5 * can_apply
        + 1.5 * bool(pattern("title_mark").search(title))
        + 1.0 * has_job_address(page)
        + 0.5 * (not url)
        - 2.0 * bool(page.url and not names_one_ad(page.url))
        - 4.0 * bool(pattern("article_title").search(title))
        - 2.0 * bool(pattern("article_path").search(url))
        - 3.0 * bool(pattern("careers_title").match(page.title.lower()) and squash(title) not in squash(page.title))
    )


def _invites_to_apply(text: str) -> bool:
    return len(text) < 80 and (kinds("landmarks").get(squash(text)) == "apply" or "apply" in cue_kinds(text.encode()))


def _notice(visible: VisiblePage) -> str | None:
    if len(visible.text) > NOTICE_CHARS:
        return None
    for line in visible.lines[:60]:
        if len(line.text) < 300:
            for name, reason in (("challenge", "bot_challenge"), ("not_found", "not_found")):
                if pattern(name).search(line.text.lower()):
                    return reason
    return None


def _holds_several(visible: VisiblePage) -> bool:
    """Return True if the same headings for duties and demands come again, over other words."""
    sections = {(line.text, after.text): section_kinds(line) for line, after in pairwise(visible.text_lines)}
    uses = Counter((heading, kind) for (heading, _), found in sections.items() for kind in found)
    return {"duties", "demands"} <= {kind for (_, kind), count in uses.items() if count > 1}


def _is_a_list(page: Page, visible: VisiblePage) -> bool:
    """Return True if the page repeats what an ad has once: a place, a date, a linked title."""
    values = Counter(kind for kind, _ in {(kind, value) for _, kind, value in visible.facts})
    if any(values[kind] > 3 for kind in ("datePosted", "validThrough", "_requisition", "hiringOrganization", "title")):
        return True
    links = [line for line in visible.text_lines if line.is_link]
    titles = {line.text for line in links if line.heading or pattern("title_mark").search(line.text.lower())}
    repeats = Counter(line.text for line in visible.text_lines if len(line.text) < 40 and squash(line.text))
    is_repetitive = len(titles) > 3 or max(repeats.values(), default=0) > 5
    has_sections = {"duties", "demands"} <= {kind for line in visible.text_lines for kind in section_kinds(line)}
    if pattern("list_title").search(visible.title.lower()) or (is_repetitive and not has_sections):
        return True
    return bool(pattern("list_title").search(page.title.lower())) and not has_sections and len(links) > 5
