"""Defines the base class of employers' systems that have no API: the list is a web page, and so is each ad."""

import re
from typing import ClassVar

from selectolax.lexbor import LexborHTMLParser, LexborNode

from jobextract.extract.pages import Page, find_ads
from jobextract.normalise.job_posting import read_job_posting
from jobextract.schema import Extracted, Fields, Json, Posting, Reply
from jobextract.source.api import DetailSource
from jobextract.source.employer import NamelessSource
from jobextract.util.errors import Dropped


class MarkupSource(DetailSource, NamelessSource):
    """A system whose ad pages have JobPosting markup. Write `pages`, `entries` and `detail_url`.

    An entry has an `id`, and may have a `title`, `place` and `employer` for a page that lacks them.
    """

    reads_pages = True
    min_fill = {"title": 0.99, "url": 0.99, "description": 0.9}
    title_at: ClassVar[str] = ""  # CSS selectors, for the pages without markup
    text_at: ClassVar[str] = ""
    invents_deadlines: ClassVar[bool] = False  # `validThrough` is only the posting date plus a fixed time

    def detail(self, reply: Reply) -> Json:
        try:
            ad = find_ads(Page(reply))[0]
        except Dropped:
            ad = {}
        if ad.get("_tier") in ("json-ld", "microdata"):
            return {"page": ad}
        page = html(reply)
        if not self.text_at or not (text := page.css_first(self.text_at)):
            raise ValueError("no ad on the page")
        return {"page": {"title": self.title_at and text_in(page, self.title_at), "description": text.html}}

    def normalise(self, ad: Fields) -> Posting:
        page = ad.require("page")
        guessed = {key for key, tier in page.get("_tiers", {}).items() if tier == "visible"}
        stated = {
            key: value for key, value in page.items() if key not in guessed & {"hiringOrganization", "jobLocation"}
        }
        posting = read_job_posting(Fields(Extracted(fields=stated, fetched_from=ad.fetched_from)))
        title, place, employer = ad.get("title"), ad.get("place"), self.employer(ad)
        posting.source_id, posting.identity = ad.require("id"), None
        posting.title = posting.title or title
        posting.location = posting.location or place
        posting.company = self._user_names.get(ad.target) or posting.company or employer
        posting.expires = None if self.invents_deadlines else posting.expires
        return posting


def html(reply: Reply, sign: str = "") -> LexborHTMLParser:
    """Parse a page. Raise unless it has an element that `sign` selects, so that no error page passes for a list."""
    page = LexborHTMLParser(reply.text())
    if sign and not page.css_first(sign):
        raise ValueError("no list of ads")
    return page


def text_in(parent: LexborHTMLParser | LexborNode, selector: str) -> str | None:
    """Return the text of the first element that the selector finds, on one line."""
    node = parent.css_first(selector)
    return (" ".join(node.text(separator=" ").split()) or None) if node else None


def total_in(counter: str | None) -> int | None:
    """Return the total in a list's counter, in any language.

    >>> total_in("1-50 of 2,831 jobs"), total_in("Ergebnisse 1 – 25 von 1.204"), total_in(None)
    (2831, 1204, None)
    """
    numbers = re.findall(r"\d+(?:[,.' ]\d{3}\b)*", counter or "")
    return max((int(re.sub(r"\D", "", number)) for number in numbers), default=None)
