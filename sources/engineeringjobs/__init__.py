from ..commoncrawl import CommonCrawlSource


class EngineeringJobs(CommonCrawlSource):
    """Engineering Jobs Australia, from Common Crawl."""

    name = "engineeringjobs"
    url_patterns = ("www.engineeringjobs.com.au/job/*",)
    country_hint = "AU"
    min_fill = {"title": 0.99, "description": 0.9}
