"""Reads an ad as a visitor finds it on the page: a heading, facts near it, and the main text."""

import re

from jobextract.extract.pages.facts import BETWEEN_FACTS, label_kind, labelled_facts, named_facts
from jobextract.extract.pages.heading import bare_title, employer, is_a_title, places_in_head, title_in_head, title_line
from jobextract.extract.pages.lines import Line, read_lines
from jobextract.extract.pages.main_text import as_html, end_of_ad, section_kinds, text_span
from jobextract.extract.pages.page import Page
from jobextract.lexicon import squash
from jobextract.schema import Json

NEAR = 12  # lines on either side of the title and the text in which the ad's facts may stand
TAG = re.compile("<[^<>]*>")


class VisiblePage:
    """Holds the best reading of a page as an ad. `verdict.py` decides whether it is one."""

    def __init__(self, page: Page, known_title: str = "") -> None:
        lines = self.lines = read_lines(page.tree)
        facts = list(labelled_facts(lines))
        labelled_title = next((value for _, kind, value in facts if kind == "title"), "")
        at = title_line(page, lines, known_title or labelled_title)
        heading = title_in_head(page) if at is None else lines[at].text
        self.title = known_title or labelled_title or bare_title(page, heading or "")
        start = 0 if at is None else at + 1
        self.end = end_of_ad(lines, start)
        span = text_span(lines, start, self.end) or text_span(lines, 0, self.end)
        self.text_lines = lines[span.start : span.stop]
        self.text = "\n".join(line.text for line in self.text_lines)
        # Facts after the title come first: those before it may be a search form's.
        self.facts = [fact for fact in facts if start <= fact[0] < self.end and lines[fact[0]].text != self.title]
        self.facts += [
            fact for fact in facts if start - 4 * NEAR <= fact[0] < start and not _is_crowded(facts, fact[1])
        ]
        under_title = lines[start : min(start + NEAR, self.end)] if at is not None else []
        named = named_facts(under_title + lines[max(start - 4, 0) : max(start - 1, 0)])
        name = named.pop("hiringOrganization", "").partition(" is hiring")[0]
        if name and is_a_title(name) and (name in page.title or name in self.text or " " in name):
            named["hiringOrganization"] = name  # and not a link to the site's own "Team" or "Careers"
        ad = named | _by_kind(self.facts)
        if "jobLocation" in named and not any(f[1] == "jobLocation" and f[0] < span.start + NEAR for f in self.facts):
            ad["jobLocation"] = named["jobLocation"]  # the label far below is more likely another job's
        ad |= {"title": self.title, "description": as_html(self.text_lines)}
        if "hiringOrganization" not in ad and self.title:
            ad["hiringOrganization"] = employer(page, self.title, lines[: self.end], self.text)
        ad["_subheadings"] = _subheadings(under_title, self.title) + places_in_head(page, self.title)
        self.ad: Json = {key: value for key, value in ad.items() if value}


def extends(html: str, summary: str) -> bool:
    """Return True if `html` is the whole of the text that `summary` starts or stands in for."""
    whole, start = squash(TAG.sub("", html)), squash(TAG.sub("", summary))
    return len(whole) > 2 * len(start) + 200 and (start[:40] in whole or len(whole) > 1000)


def _is_crowded(facts: list[tuple[int, str, str]], kind: str) -> bool:
    return len({value for _, other, value in facts if other == kind}) > 2


def _by_kind(facts: list[tuple[int, str, str]]) -> Json:
    """Return the first value of each kind. A place may have several under one label, and the type several labels."""
    found: Json = {}
    first_line: dict[str, int] = {}
    for number, kind, value in facts:
        if kind == "employmentType" or (kind == "jobLocation" and first_line.setdefault(kind, number) == number):
            found[kind] = [*dict.fromkeys([*found.get(kind, ()), value])][:20]
        else:
            found.setdefault(kind, value)
    address, region, country = (found.pop(kind, None) for kind in ("address", "region", "country"))
    places = found.get("jobLocation") or [address]
    if len(places) == 1 and (places[0] or country):
        wider = [part for part in (region, country) if part and part not in (places[0] or "")]
        found["jobLocation"] = ", ".join(filter(None, [places[0], *wider]))
    found.pop("other", None)
    return found


def _subheadings(lines: list[Line], title: str) -> list[str]:
    """Return the short, unlabelled phrases under the title, among which the place and the hours often are."""
    phrases: list[str] = []
    for line in lines:
        if len(line.text) > 120 or section_kinds(line):
            break
        if line.text != title and ":" not in line.text and not label_kind(line.text):
            pieces = [text for text, _ in line.pieces] if "," not in line.text else [line.text]
            phrases += [part.strip(" |•·-–/") for piece in pieces for part in BETWEEN_FACTS.split(piece)]
    return [phrase for phrase in dict.fromkeys(phrases) if 2 < len(phrase) <= 60]
