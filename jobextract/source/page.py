"""The source whose replies are web pages."""

from collections.abc import Iterable
from typing import ClassVar

from jobextract.errors import Dropped
from jobextract.extract.pages import find_ads, script_object
from jobextract.normalise.job_posting import read_job_posting
from jobextract.schema import Posting
from jobextract.source.base import Source
from jobextract.source.fields import Fields
from jobextract.source.reply import Json, Reply

__all__ = ["PageSource", "script_object"]


class PageSource(Source):
    """Reads any job page: schema.org markup, else embedded JSON, else the visible page.

    `extract` gives each ad in schema.org's JobPosting shape, and `normalise` maps that shape. A site's source
    can add keys to the first, change the result of the second, or replace both.
    """

    url_patterns: ClassVar[tuple[str, ...]] = ()  # the site's job pages: "careers.example.com/job/*"
    country_hint: ClassVar[str | None] = None  # the site's market, for an ambiguous place, sign or date
    any_site: ClassVar[bool] = False  # pages come from anywhere: hand a known site's pages to its own source

    def extract(self, reply: Reply) -> Iterable[Json | Dropped]:
        return find_ads(reply)

    def normalise(self, ad: Fields) -> Posting:
        posting = read_job_posting(ad)
        posting.country_hint = self.country_hint
        return posting
