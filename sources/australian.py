"""Holds what the Australian sites' sources share."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from jobextract.extract.pages import Page
from jobextract.extract.pages.address import set_addresses
from jobextract.source import Json, Reply
from jobextract.util.errors import Dropped

from .commoncrawl import CommonCrawlSource

if TYPE_CHECKING:
    from bs4 import Tag


class LaidOutSite(CommonCrawlSource):
    """A site without schema.org markup. A page in another layout, as after a redesign, goes to the general tiers."""

    country_hint = "AU"
    min_fill = {"title": 0.99, "description": 0.9}

    def job_posting(self, reply: Reply) -> Json | None:
        """Return the site's words under schema.org's names, or None if the page is not in the known layout."""
        raise NotImplementedError

    def extract(self, reply: Reply) -> Iterable[Json | Dropped]:
        ad = self.job_posting(reply)
        if not ad or not ad["title"] or not ad["description"]:
            return super().extract(reply)
        set_addresses(Page(reply), [ad])
        return [ad | {"_tier": "site"}]


def text_at(page: "Tag", selector: str) -> str | None:
    return node.get_text(" ", strip=True) if (node := page.select_one(selector)) else None


def html_at(page: "Tag", selector: str) -> str:
    return "".join(str(node) for node in page.select(selector))


def labelled(page: "Tag", selector: str) -> dict[str, str]:
    """Return the text after each label within its parent, keyed by the label in lower case without its colon."""
    facts: dict[str, str] = {}
    for label in page.select(selector):
        lines = (line for node in label.next_siblings for line in node.get_text("\n").splitlines())
        name = " ".join(label.get_text().replace(":", " ").lower().split()).replace(" / ", "/")
        facts.setdefault(name, "\n".join(filter(None, (" ".join(line.split()) for line in lines))))
    return facts
