from ..commoncrawl import CommonCrawlSource


class EthicalJobs(CommonCrawlSource):
    """EthicalJobs, an Australian board for not-for-profit work, from Common Crawl."""

    name = "ethicaljobs"
    url_patterns = ("ethicaljobs.com.au/members/*",)
    country_hint = "AU"
    min_fill = {"title": 0.99, "description": 0.9}
