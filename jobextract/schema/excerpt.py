"""Defines the raw record that replaces a reply when `compact` or `remove --erase` takes ads out of it."""

from collections.abc import Iterable

import msgspec

from jobextract.schema.contracts import Extractor
from jobextract.schema.reply import Json, Reply

CONTENT_TYPE = "application/x-jobextract-excerpt+json"


class Excerpt(msgspec.Struct, kw_only=True, omit_defaults=True):
    """The body of such a record. Raw data is durable: only ever add to this."""

    ads: list[Json] = []  # those that stay, as the source extracted them
    listed: list[str | int] = []
    partial: bool = False
    held_ad: bool = False  # it was one ad's page, and still counts as a sighting of it
    outdated: list[str] = []  # the names of the ads of which a version was dropped
    erased: bool = False


def excerpt_of(reply: Reply) -> Excerpt | None:
    return msgspec.json.decode(reply.body, type=Excerpt) if reply.content_type == CONTENT_TYPE else None


def listed_ids(source: Extractor, reply: Reply) -> Iterable[str | int]:
    """Return the source ids that a saved reply lists."""
    if reply.role != "listing" or reply.status not in (200, 206):
        return ()
    return excerpt.listed if (excerpt := excerpt_of(reply)) else source.listed(reply)
