"""Reads an ad as a visitor finds it on the page: a heading, facts near it, and the main text."""

import re
from functools import cached_property

from jobextract.extract.pages.employer import employer
from jobextract.extract.pages.facts import BETWEEN_FACTS, is_bare_pay, labelled_facts, named_facts
from jobextract.extract.pages.heading import bare_title, may_be_a_name, title_in_head, title_line
from jobextract.extract.pages.lines import Line, read_lines
from jobextract.extract.pages.main_text import as_html, end_of_ad, text_span
from jobextract.extract.pages.notices import closed_notice
from jobextract.extract.pages.page import Page
from jobextract.extract.pages.places import places_in_words, towns_mentioned
from jobextract.extract.pages.shape import is_stated, text_of
from jobextract.extract.pages.words import TAG
from jobextract.lexicon import squash
from jobextract.schema import Json

NEAR = 12  # lines on either side of the title and the text in which the ad's facts may stand
BEFORE_EMPLOYER = re.compile(r"(?<=\S) (?:[-–—|/@]|at) $")


class VisiblePage:
    """Holds the best reading of a page as an ad. `verdict.py` decides whether it is one."""

    def __init__(self, page: Page, known_title: str = "", part: tuple[list[Line], range] | None = None) -> None:
        """`part` gives the page's lines, and those of one of its several ads from the title on."""
        self._page = page
        lines = self.lines = part[0] if part else read_lines(page.tree)
        facts = [fact for fact in labelled_facts(lines) if not part or fact[0] in part[1]]
        labelled_title = next((value for _, kind, value in facts if kind == "title"), "")
        at = part[1].start if part else title_line(page, lines, known_title or labelled_title)
        heading = (title_in_head(page) or "") if at is None else lines[at].text
        if at is not None and lines[at].heading == 1 and heading in labelled_title and heading in page.title:
            labelled_title = heading  # the label's longer one is the employer's internal name
        self.title = known_title or bare_title(page, labelled_title or heading)
        self._at, start = at, 0 if at is None else at + 1
        self.title_line = None if at is None else lines[at]
        self._first = part[1].start if part else 0
        self.end = end_of_ad(lines[: part[1].stop] if part else lines, start)
        self._span = text_span(lines, start, self.end) or text_span(lines, self._first, self.end)
        self.text_lines = lines[self._span.start : self._span.stop]
        self.text = "\n".join(line.text for line in self.text_lines)
        # Facts after the title come first: those before it may be a search form's.
        self.facts = [fact for fact in facts if start <= fact[0] < self.end and lines[fact[0]].text != self.title]
        self.facts += [
            fact for fact in facts if start - 4 * NEAR <= fact[0] < start and not _is_crowded(facts, fact[1])
        ]
        self._under_title = lines[start : min(start + NEAR, self.end)] if at is not None else []
        self._over_title = lines[max(start - 4, self._first) : max(start - 1, 0)]

    @cached_property
    def stated(self) -> Json:
        """Return the facts that have a label, or an element named after them."""
        named = named_facts(self._under_title + self._over_title)
        name = named.pop("hiringOrganization", "").partition(" is hiring")[0]
        if (
            may_be_a_name(name)
            and name != self.title
            and (name in self._page.title or name in self.text or " " in name)
        ):
            named["hiringOrganization"] = name  # and not a link to the site's own "Team" or "Careers"
        stated = named | _by_kind(self.facts)
        is_labelled_near = any(kind == "jobLocation" and at < self._span.start + NEAR for at, kind, _ in self.facts)
        if "jobLocation" in named and not is_labelled_near:
            stated["jobLocation"] = named["jobLocation"]  # the label far below is more likely another job's
        return stated

    @property
    def pay(self) -> str | None:
        bare = filter(is_bare_pay, _subheadings(self._under_title, self.title))
        return self.stated.get("baseSalary") or next(bare, None)

    @property
    def notice(self) -> str | None:
        """Return the line that says that the job is closed."""
        return closed_notice(self.lines[self._first : self.end], None if self._at is None else self._at - self._first)

    def ad(self, known: Json | None = None) -> Json:
        """Return the ad, without searching for an employer or place that a higher tier has made `known`."""
        page, lines = self._page, self.lines[self._first : self.end]
        phrases = _subheadings(self._under_title, self.title)
        ad = self.stated | {"title": self.title, "description": as_html(self.text_lines), "_subheadings": phrases}
        ad |= {"baseSalary": self.pay, "_closed": self.notice}
        has = {key for source in (ad, known or {}) for key, value in source.items() if is_stated(value)}
        if "hiringOrganization" not in has and self.title:
            near_title = [*phrases[:4], *(line.text for line in self._over_title[-2:])]
            ad["hiringOrganization"] = employer(page, self.title, lines, near_title, self.text)
        if (name := text_of(ad.get("hiringOrganization"))) and self.title.endswith(name):
            joint = BEFORE_EMPLOYER.search(self.title.removesuffix(name))
            ad["title"] = self.title[: joint.start()] if joint else self.title
        if not has & {"jobLocation", "jobLocationType"}:
            ad["_places"] = places_in_words(page, self.title, lines)
            ad["_towns"] = towns_mentioned(self.title, self.text)
        return {key: value for key, value in ad.items() if value}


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
        if len(line.text) > 120 or line.sections:
            break
        if line.text != title and ":" not in line.text and not line.label:
            pieces = [line.text] * ("," in line.text) + [text for text, _ in line.pieces]
            phrases += [part.strip(" |•·-–/") for piece in pieces for part in BETWEEN_FACTS.split(piece)]
    return [phrase for phrase in dict.fromkeys(phrases) if len(phrase.encode()) > 2 and 1 < len(phrase) <= 60]
