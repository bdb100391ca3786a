from ..commoncrawl import CommonCrawlSource


class LaunchRecruitment(CommonCrawlSource):
    """Launch Recruitment, an Australian agency, from Common Crawl."""

    name = "launchrecruitment"
    url_patterns = ("jobs.launchrecruitment.com.au/job/*",)
    country_hint = "AU"
    min_fill = {"title": 0.99, "description": 0.9}
