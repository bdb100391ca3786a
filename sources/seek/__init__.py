"""Reads Seek's pages, which keep the ad in their Redux state: flat in older ones, under `job` in newer ones."""

from collections.abc import Callable
from functools import partial
from typing import Any

from jobextract.schema.fields import value_at
from jobextract.source import Json, Reply
from jobextract.source.page import script_object

from ..australian import LaidOutSite

Getter = Callable[[str], Any]


class Seek(LaidOutSite):
    """Seek, Australia's largest board, from Common Crawl."""

    name = "seek"
    url_patterns = ("seek.com.au/job/*", "au.seek.com/job/*")
    blocks_ccbot = True
    url_filters = ("!~url:.*/apply.*",)

    def job_posting(self, reply: Reply) -> Json | None:
        result = value_at(script_object(reply, "REDUX_DATA"), "jobdetails.result")
        if not result:
            return None
        get = partial(value_at, result)
        ad = _newer(get) if "job" in result else _older(get)
        if ad["hiringOrganization"]["name"] == "Private Advertiser":
            del ad["hiringOrganization"]
        return ad


def _newer(get: Getter) -> Json:
    return {
        "identifier": get("job.id"),
        "title": get("job.title"),
        "description": get("job.content") or get("job.content2"),
        "hiringOrganization": {"name": get("job.advertiser.name"), "logo": get("job.products.branding.logo.url")},
        "datePosted": get("job.listedAt.dateTimeUtc"),
        "validThrough": get("job.expiresAt.dateTimeUtc"),
        "jobLocation": _place(get("job.location.label"), get("gfjInfo.location.country")),
        "jobLocationType": get("workArrangements.label"),
        "baseSalary": get("job.salary.label"),
        "employmentType": get("job.workTypes.label"),
    }


def _older(get: Getter) -> Json:
    return {
        "identifier": get("id"),
        "title": get("title"),
        "description": get("mobileAdTemplate") or get("desktopAdTemplate"),
        "hiringOrganization": {"name": get("advertiser.description")},
        "datePosted": get("listingDate"),
        "validThrough": get("expiryDate"),
        "jobLocation": _place(*(get(f"locationHierarchy.{part}") for part in ("suburb", "city", "state", "nation"))),
        "baseSalary": get("salary"),
        "employmentType": get("workType"),
    }


def _place(*parts: str | None) -> str:
    return ", ".join(dict.fromkeys(filter(None, parts)))
