"""Joins matched postings into jobs, best match first, so that no chain of near matches joins two vacancies."""

from collections.abc import Iterable, Mapping, Sequence
from enum import IntEnum
from itertools import combinations, product
from operator import itemgetter
from typing import TypeVar

import numpy as np
from msgspec import Struct

from jobextract.merge import likeness
from jobextract.merge.ads import Ad, Profile
from jobextract.merge.candidates import Numbers
from jobextract.merge.forests import connected, roots
from jobextract.merge.likeness import Like
from jobextract.merge.matching import (
    PairMatch,
    days_apart,
    link,
    one_template,
    same_ad,
    same_facts,
    same_role,
    texts_differ,
    vetoed,
)

BY_THE_USER = PairMatch(9, "the same, as corrections.toml says", linked=True)
EDITED_REPOST = PairMatch(9, "its repost, edited since", linked=True)
MOST_PROFILES = 200  # it bounds the cost of a veto; a job with so many spellings and sites takes no new one

Key = TypeVar("Key")


class Outcome(IntEnum):
    """What became of a candidate pair."""

    UNRELATED = 0
    RELATED = 1  # or not yet compared
    ONE_AD_GROUP = 2
    JOINED = 3


class Cluster(Struct, gc=False):
    """A summary of a cluster's ads, enough to check that a join contradicts none of them."""

    members: dict[Profile, Ad]  # the longest with each profile
    texts: dict[str | None, Ad]  # the longest in each language
    latest_start: int | None
    earliest_end: int | None


class Groups:
    """A union-find structure over the numbers below `size`."""

    def __init__(self, size: int) -> None:
        self._array = np.arange(size)
        self._parents = self._array.data  # far faster than NumPy for one item

    def find(self, item: int) -> int:
        parents = self._parents
        while (parent := parents[item]) != item:
            parents[item] = item = parents[parent]
        return item

    def join(self, first: int, second: int) -> None:
        first, second = self.find(first), self.find(second)
        self._parents[max(first, second)] = min(first, second)

    def find_all(self) -> Numbers:
        return roots(self._array.copy())

    def join_all(self, first: Numbers, second: Numbers) -> None:
        found = self.find_all()
        self._array[:] = connected(len(found), found[first], found[second])[found]


class Clustering:
    """Clusters ads into jobs. They are numbered by their ids, so the order of import never matters."""

    def __init__(self, size: int, repost_days: int, different: Iterable[Sequence[Sequence[int]]] = ()) -> None:
        self.size = size
        self.ads: Mapping[int, Ad] = {}  # those that are to be compared
        self.repost_days = repost_days
        self.jobs = Groups(size)
        self.ad_groups = Groups(size)
        self.forced: list[tuple[int, int, str]] = []  # the joins that no comparison made
        self._matches: list[tuple[int, int, int, PairMatch]] = []
        # A job is one cluster, or several that the user has joined. Each still takes its own copies.
        self._matched = Groups(size)
        self._clusters: dict[int, Cluster] = {}
        self._apart: dict[int, dict[int, int]] = {}  # by job and list of different ads, the entry that the job holds
        for number, entries in enumerate(different):
            for place, entry in enumerate(entries):
                for ad in entry:
                    self._apart.setdefault(ad, {})[number] = place

    def compare(self, places: Iterable[int], pairs: Iterable[tuple[int, int]]) -> bytes:
        """Return each pair's `Outcome` so far, and keep the matches under their places for `join_matches`."""
        outcomes = bytearray()
        shared: dict[PairMatch, PairMatch] = {}  # one object for each distinct match, as there may be millions
        unrelated = Outcome.UNRELATED
        for place, (one, other) in zip(places, pairs, strict=True):
            outcomes.append(unrelated)
            first, second = self.ads[one], self.ads[other]
            if same_role(first.profile, second.profile) == Like.NO:
                continue
            recent = (days_apart(first, second) or 0) <= self.repost_days
            match = link(first, second)
            if vetoed(first.profile, second.profile, match is not None and match.linked):
                if recent and self.ad_groups.find(one) == self.ad_groups.find(other):
                    outcomes[-1] = Outcome.RELATED  # perhaps; nothing depends on it now
                elif recent and _runs_elsewhere(first, second):
                    outcomes[-1] = Outcome.ONE_AD_GROUP
                    self.ad_groups.join(one, other)
            elif match or (recent and (match := same_ad(first, second) or same_facts(first, second))):
                outcomes[-1] = Outcome.RELATED
                self._matches.append((place, one, other, shared.setdefault(match, match)))
        return bytes(outcomes)

    def join_as_told(self, same: Iterable[Sequence[int]]) -> None:
        for first, second in (pair for named in same for pair in combinations(sorted(named), 2)):
            self._try_to_join(first, second, BY_THE_USER)

    def join_matches(self) -> dict[int, str]:
        """Join the matched pairs, the best first. Return the joined ones' reasons by their places."""
        matches, self._matches = self._matches, []
        matches.sort(key=itemgetter(0))
        matches.sort(key=lambda found: -found[3].score)
        return {place: match.reason for place, one, other, match in matches if self._try_to_join(one, other, match)}

    def keep_together(self, pairs: Iterable[tuple[int, int]]) -> None:
        """Join each closed ad and its edited repost, unless the user has said that they differ."""
        for first, second in pairs:
            self._try_to_join(first, second, EDITED_REPOST)

    def _try_to_join(self, first: int, second: int, match: PairMatch) -> bool:
        low, high = sorted((self.jobs.find(first), self.jobs.find(second)))
        one, other = self._apart.get(low, {}), self._apart.get(high, {})
        if any(other.get(number, place) != place for number, place in one.items()):
            return False
        is_forced = match is BY_THE_USER or match is EDITED_REPOST
        if not (is_forced or self._join_clusters(first, second, match.linked)) or low == high:
            return False
        if other:
            self._apart[low] = one | other
        self.jobs.join(first, second)
        self.ad_groups.join(first, second)
        if is_forced:
            self.forced.append((first, second, match.reason))
        return True

    def _join_clusters(self, first: int, second: int, linked: bool) -> bool:
        low, high = sorted((self._matched.find(first), self._matched.find(second)))
        if low == high:
            return False
        one, other = self._cluster(low), self._cluster(high)
        starts = [day for day in (one.latest_start, other.latest_start) if day is not None]
        ends = [day for day in (one.earliest_end, other.earliest_end) if day is not None]
        if len(one.members) + len(other.members.keys() - one.members.keys()) > MOST_PROFILES:
            return False
        if any(vetoed(*pair, linked) for pair in product(one.members, other.members)):
            return False
        if not linked and (
            (len(starts) == 2 and max(starts[0] - ends[1], starts[1] - ends[0]) > self.repost_days)
            or any(texts_differ(*texts) for texts in product(one.texts.values(), other.texts.values()))
            or any(one_template(*ads) for ads in product(one.members.values(), other.members.values()))
        ):
            return False
        _keep_longest(one.members, other.members)
        _keep_longest(one.texts, other.texts)
        one.latest_start, one.earliest_end = max(starts, default=None), min(ends, default=None)
        self._clusters[low] = one
        self._clusters.pop(high, None)
        self._matched.join(low, high)
        return True

    def _cluster(self, root: int) -> Cluster:
        ad = self.ads[root]
        texts = {ad.language: ad} if ad.shingles else {}
        return self._clusters.get(root) or Cluster({ad.profile: ad}, texts, ad.start, ad.end)


def _keep_longest(kept: dict[Key, Ad], others: dict[Key, Ad]) -> None:
    for key, ad in others.items():
        if key not in kept or ad.shingles > kept[key].shingles:
            kept[key] = ad


def _runs_elsewhere(first: Ad, second: Ad) -> bool:
    one, other = first.profile, second.profile
    return (
        likeness.places(one, other) == Like.NO
        and same_role(one, other) == Like.SAME
        and likeness.employers(one.employer, other.employer) != Like.NO
        and same_ad(first, second) is not None
    )
