"""What raw records show of whether an ad is still offered.

A download of a target ends with a summary record that names the listing's pages by digest. A page that has not
changed (a 304, or the same body) is not saved again: the summary names its old digest, which repeats its sightings.
"""

from collections.abc import Iterator
from datetime import datetime
from typing import Literal

import msgspec

from jobextract.extract.addresses import address_without_contacts
from jobextract.schema import Reply
from jobextract.schema.contracts import Extractor
from jobextract.schema.identity import posting_id
from jobextract.schema.reply import ListingSummary


class Sighting(msgspec.Struct, kw_only=True):
    # entry: `page` holds `posting_id`. page: the listing of `at` included `page`. gone: the ad answered 404 or 410.
    kind: Literal["entry", "page", "gone"]
    source: str
    target: str | None = None
    page: str | None = None
    posting_id: str | None = None
    url: str | None = None
    at: datetime | None = None
    whole: bool = False


def sightings(source: Extractor, reply: Reply) -> Iterator[Sighting]:
    name, target, at = source.name, reply.target, reply.fetched_at
    board = target if source.ids_within_target else None
    if reply.role == "summary":
        summary = msgspec.json.decode(reply.body, type=ListingSummary)
        for page in summary.pages:
            yield Sighting(kind="page", source=name, target=target, page=page, at=at, whole=summary.whole)
    elif reply.role == "listing" and reply.status == 200:
        for source_id in source.listed(reply):
            entry = posting_id(name, board, source_id)
            yield Sighting(kind="entry", source=name, target=target, page=reply.digest, posting_id=entry)
    elif reply.role == "ad" and reply.status in (404, 410) and source.trusts_404:
        asked_for = (reply.context or {}).get("source_id")
        gone = posting_id(name, board, asked_for) if asked_for else None
        yield Sighting(
            kind="gone", source=name, target=target, posting_id=gone, url=address_without_contacts(reply.url), at=at
        )
