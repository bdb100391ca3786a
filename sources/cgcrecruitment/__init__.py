from ..commoncrawl import CommonCrawlSource


class CgcRecruitment(CommonCrawlSource):
    """CGC Recruitment, an Australian agency, from Common Crawl."""

    name = "cgcrecruitment"
    url_patterns = ("www.cgcrecruitment.com/job/*",)
    country_hint = "AU"
    min_fill = {"title": 0.99, "description": 0.9}
