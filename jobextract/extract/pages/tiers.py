"""The tiers, in order."""

import json
import re

from jobextract.errors import Skip
from jobextract.source.reply import Json, Reply


def find_ads(reply: Reply) -> list[Json]:
    ads = []
    for block in re.findall(r"(?s)ld\+json[^>]*>(.*?)</script", reply.text()):
        try:
            value = json.loads(block, strict=False)
        except ValueError:
            continue
        if isinstance(value, dict) and value.get("@type") == "JobPosting":
            ads.append(value)
    if not ads:
        raise Skip("no_job_posting")
    return ads
