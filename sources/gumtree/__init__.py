"""Reads Gumtree's job ads. It sells everything under one path, so the known categories of goods are filtered out."""

from jobextract.lexicon import read_words
from jobextract.schema.fields import value_at
from jobextract.source import Json, Reply, Skip
from jobextract.source.page import script_object

from ..australian import LaidOutSite

GOODS = read_words(__file__)["goods"]


class Gumtree(LaidOutSite):
    """Gumtree Australia's job offers, from Common Crawl."""

    name = "gumtree"
    url_patterns = ("gumtree.com.au/s-ad/*",)
    url_filters = (f"!~url:.*/s-ad/[^/]+/({'|'.join(GOODS)})/",)

    def job_posting(self, reply: Reply) -> Json | None:
        item = value_at(script_object(reply, "APP_DATA"), "vip.item")
        if not item:
            return None
        if not item.get("isJobsCategory"):
            raise Skip("not_a_job")
        if item.get("adType") != "OFFER":
            raise Skip("job_wanted")
        facts = {row.get("value"): row.get("name") for row in item.get("mainAttributes") or ()}  # swapped by the site
        return {
            "identifier": item.get("id"),
            "title": item.get("title"),
            "description": item.get("description"),
            "jobLocation": item.get("mapAddress"),
            "baseSalary": facts.get("Salary Detail"),
            "employmentType": facts.get("Job Type"),
        }
