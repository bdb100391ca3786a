"""Records what each raw record shows of whether an ad is still offered.

A download of a target ends with a summary record that names the listing's pages by digest. A page that has not
changed (a 304, or the same body) is not saved again: the summary names its old digest, which repeats its sightings.
"""

from collections.abc import Iterable, Iterator
from datetime import datetime
from functools import partial
from typing import Literal

import msgspec

from jobextract.extract.addresses import address_without_contacts
from jobextract.schema import Reply
from jobextract.schema.contracts import Extractor
from jobextract.schema.identity import listed_posting_id
from jobextract.schema.reply import ListingSummary

Kind = Literal[
    "entry",  # `page` holds `posting_id`
    "page",  # the listing of `at` included `page`
    "read",  # the ad's own address answered with the ad
    "gone",  # it answered 404 or 410
    "unfollowed",  # the user has taken the target out of the nightly run
]


class Sighting(msgspec.Struct, kw_only=True):
    kind: Kind
    source: str
    target: str | None = None
    page: str | None = None
    posting_id: str | None = None
    url: str | None = None
    at: datetime | None = None
    whole: bool = False
    by_employer: bool = False
    raw_file: str | None = None


def sightings(
    source: Extractor, reply: Reply, listed: Iterable[str | int], holds_ad: bool, raw_file: str | None
) -> Iterator[Sighting]:
    """Yield what a reply shows, given the source ids that it lists and whether an ad was found in it."""
    sighting = partial(Sighting, source=source.name, target=reply.target, at=reply.fetched_at, raw_file=raw_file)
    for source_id in listed:
        yield sighting(kind="entry", page=reply.digest, posting_id=listed_posting_id(source, reply.target, source_id))
    if reply.role == "summary":
        summary = msgspec.json.decode(reply.body, type=ListingSummary)
        if summary.unfollowed:
            yield sighting(kind="unfollowed")
        for page in summary.pages or [""] * summary.whole:  # a board that is gone has a whole listing of no pages
            yield sighting(kind="page", page=page, whole=summary.whole, by_employer=source.kind == "employer")
    elif reply.role == "ad":
        asked_for = (reply.context or {}).get("source_id")
        posting = listed_posting_id(source, reply.target, asked_for) if asked_for else None
        url = address_without_contacts(reply.url)
        if reply.status in (404, 410) and source.trusts_404:
            yield sighting(kind="gone", posting_id=posting, url=url)
        elif holds_ad and reply.target is not None:
            yield sighting(kind="read", posting_id=posting, url=None if posting else url)
