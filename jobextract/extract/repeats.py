"""Recognises an ad that a later download brings again unchanged, so that the later stages can skip it."""

from collections.abc import Collection, Sequence
from hashlib import blake2b
from typing import NamedTuple

import msgspec

from jobextract.schema import Json, Reply
from jobextract.schema.contracts import Extractor


class Mark(NamedTuple):
    """An ad's content at one point in the raw data. It is a repeat if the ad's mark before has the same digest."""

    ad: int  # a hash of the ad's name
    digest: int  # 0 where `compact` has dropped a version
    number: int  # among its piece's ads; -1 for a dropped version


def ad_names(source: Extractor, reply: Reply, ads: Sequence[Json], listed: Collection[str | int]) -> list[str | None]:
    """Return what names each ad from one download to the next, or None where nothing does, as in a user's file."""
    if reply.target is None:
        return [None] * len(ads)
    if reply.role == "ad":
        name = str((reply.context or {}).get("source_id") or reply.url)
        return [name] if len(ads) == 1 else [None] * len(ads)
    known = set(map(str, listed))
    ids = (str(source.entry_id(ad)) if isinstance(ad, dict) else None for ad in ads)
    return [source_id if source_id in known else None for source_id in ids]


def mark(source: Extractor, reply: Reply, name: str, fields: Json | None = None, number: int = -1) -> Mark:
    """Return the mark of an ad's `fields` or, without any, of a dropped version."""
    ad = _hash(reply.role, reply.target if source.ids_within_target else None, name)
    if fields is None:
        return Mark(ad, 0, number)
    steady = {key: value for key, value in fields.items() if key not in source.volatile_fields}
    context = {key: value for key, value in (reply.context or {}).items() if key != "entry"}  # that is in the fields
    return Mark(ad, _hash(steady, context, reply.truncated, reply.url if reply.role == "ad" else None), number)


class Latest:
    """The latest digest of each ad."""

    def __init__(self) -> None:
        self._digests: dict[int, int] = {}

    def is_repeat(self, mark: Mark) -> bool:
        """Take the next mark in the order of the raw data, and return True if it says nothing new."""
        before, self._digests[mark.ad] = self._digests.get(mark.ad), mark.digest
        return before == mark.digest


def _hash(*values: object) -> int:
    return int.from_bytes(blake2b(msgspec.json.encode(values, order="sorted"), digest_size=8).digest())
