from ..commoncrawl import CommonCrawlSource


class Davidson(CommonCrawlSource):
    """Davidson, an Australian agency, from Common Crawl."""

    name = "davidsonwp"
    url_patterns = ("www.davidsonwp.com/job/*",)
    country_hint = "AU"
    min_fill = {"title": 0.99, "description": 0.9}
