"""From schema.org's JobPosting shape to a `Posting`."""

from jobextract.schema import Posting
from jobextract.source.fields import Fields


def read_job_posting(ad: Fields) -> Posting:
    return Posting(
        title=ad.get("title"),
        url=ad.get("url") or ad.fetched_from,
        description=ad.get("description"),
        company=ad.get("hiringOrganization.name"),
        posted=ad.get("datePosted"),
        expires=ad.get("validThrough"),
        employment_type=ad.get("employmentType"),
    )
