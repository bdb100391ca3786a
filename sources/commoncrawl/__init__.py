"""Job pages from Common Crawl's archives. A site's source subclasses `CommonCrawlSource`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, ClassVar

from jobextract.source.page import PageSource

from .settings import CrawlSettings

if TYPE_CHECKING:
    from jobextract.workspace.raw import DownloadReport, RawStore

__all__ = ["CommonCrawl", "CommonCrawlSource", "CrawlSettings"]


class CommonCrawlSource(PageSource):
    """Downloads the captures of `url_patterns`, or of the patterns that the user gives as targets."""

    settings_type = CrawlSettings
    settings: CrawlSettings
    url_filters: ClassVar[tuple[str, ...]] = ()  # in the index's syntax: "!~url:.*/apply"

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if "url_patterns" in vars(cls) and "default_targets" not in vars(cls):
            cls.default_targets = cls.url_patterns

    def plan(self, raw: "RawStore", targets: Sequence[str]) -> list[str]:
        from .download import plan

        return plan(self.settings, raw, targets, self.url_filters, self.blocks_ccbot)

    def fetch(self, raw: "RawStore", targets: Sequence[str]) -> "DownloadReport":
        from .download import download

        return download(self.settings, raw, targets, self.url_filters, self.blocks_ccbot)


class CommonCrawl(CommonCrawlSource):
    """Any site's job pages from Common Crawl.

    A target is a URL pattern, in quotes: 'careers.example.com/job/*' or '*.example.com'.
    """

    name = "commoncrawl"
    any_site = True
