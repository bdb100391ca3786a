from ..commoncrawl import CommonCrawlSource


class Csiro(CommonCrawlSource):
    """CSIRO, Australia's science agency, from Common Crawl."""

    name = "csiro"
    kind = "employer"
    url_patterns = ("jobs.csiro.au/job/*",)
    country_hint = "AU"
    min_fill = {"title": 0.99, "description": 0.9}
