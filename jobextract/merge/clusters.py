"""Joining matched postings into jobs, best match first, so that no chain of near matches joins two vacancies."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, product

from msgspec import Struct

from jobextract.merge import likeness
from jobextract.merge.ads import Ad, Profile
from jobextract.merge.likeness import Like
from jobextract.merge.matching import Match, days_apart, link, same_ad, same_facts, same_role, texts_differ, vetoed

BY_THE_USER = Match(9, "the same, as corrections.toml says", linked=True)
MOST_PROFILES = 50  # spellings kept of one cluster; it bounds the cost of a veto


class Cluster(Struct, gc=False):
    """What a veto needs to know of all the members."""

    profiles: set[Profile]
    texts: dict[str | None, Ad]  # the longest in each language
    latest_start: int | None
    earliest_end: int | None
    apart: dict[int, int]  # for each of the user's lists of different ads, which entry is here


class Groups:
    """Disjoint sets of the numbers below `size`."""

    def __init__(self, size: int) -> None:
        self.parents = list(range(size))

    def find(self, item: int) -> int:
        parents = self.parents
        while parents[item] != item:
            parents[item] = parents[parents[item]]
            item = parents[item]
        return item

    def join(self, first: int, second: int) -> None:
        first, second = sorted((self.find(first), self.find(second)))
        self.parents[second] = first


class Clustering:
    """Ads are numbered in the order of their ids, so the result never depends on the order of import."""

    def __init__(self, ads: Sequence[Ad], repost_days: int, different: Iterable[Sequence[Sequence[int]]] = ()) -> None:
        self.ads = ads
        self.repost_days = repost_days
        self.jobs = Groups(len(ads))
        self.ad_groups = Groups(len(ads))
        self.joins: list[tuple[int, int, str]] = []
        self._clusters: dict[int, Cluster] = {}
        for number, entries in enumerate(different):
            for place, entry in enumerate(entries):
                for ad in entry:
                    self._clusters.setdefault(ad, self._cluster(ad)).apart[number] = place

    def run(self, pairs: Iterable[tuple[int, int]], same: Iterable[Sequence[int]] = ()) -> None:
        matches = [(first, second, BY_THE_USER) for ads in same for first, second in combinations(sorted(ads), 2)]
        matches += self._matches(pairs)
        matches.sort(key=lambda match: -match[2].score)  # stable, and the pairs come in order
        for first, second, match in matches:
            self._try_to_join(first, second, match)

    def _matches(self, pairs: Iterable[tuple[int, int]]) -> Iterator[tuple[int, int, Match]]:
        shared: dict[Match, Match] = {}  # one object for each distinct match, as there may be millions
        for one, other in pairs:
            first, second = self.ads[one], self.ads[other]
            if same_role(first.profile, second.profile) == Like.NO:
                continue
            recent = (days_apart(first, second) or 0) <= self.repost_days
            if vetoed(first.profile, second.profile):
                if recent and self.ad_groups.find(one) != self.ad_groups.find(other) and _runs_elsewhere(first, second):
                    self.ad_groups.join(one, other)
            elif match := link(first, second) or (recent and (same_ad(first, second) or same_facts(first, second))):
                yield one, other, shared.setdefault(match, match)

    def _try_to_join(self, first: int, second: int, match: Match) -> None:
        low, high = sorted((self.jobs.find(first), self.jobs.find(second)))
        if low == high:
            return
        one, other = self._cluster(low), self._cluster(high)
        starts = [day for day in (one.latest_start, other.latest_start) if day is not None]
        ends = [day for day in (one.earliest_end, other.earliest_end) if day is not None]
        if any(other.apart.get(number, place) != place for number, place in one.apart.items()):
            return
        if not match.linked:
            if len(starts) == 2 and max(starts[0] - ends[1], starts[1] - ends[0]) > self.repost_days:
                return
            if any(texts_differ(*texts) for texts in product(one.texts.values(), other.texts.values())):
                return
        if match is not BY_THE_USER and any(vetoed(*pair) for pair in product(one.profiles, other.profiles)):
            return
        if len(one.profiles) < MOST_PROFILES:
            one.profiles |= other.profiles
        for language, text in other.texts.items():
            one.texts[language] = max(one.texts.get(language, text), text, key=lambda ad: ad.shingles)
        one.latest_start, one.earliest_end = max(starts, default=None), min(ends, default=None)
        one.apart |= other.apart
        self._clusters[low] = one
        self._clusters.pop(high, None)
        self.jobs.join(low, high)
        self.ad_groups.join(low, high)
        self.joins.append((first, second, match.reason))

    def _cluster(self, root: int) -> Cluster:
        ad = self.ads[root]
        return self._clusters.get(root) or Cluster(
            {ad.profile}, {ad.language: ad} if ad.shingles else {}, ad.start, ad.end, {}
        )

    def reasons(self, firsts: Iterable[int]) -> Iterator[tuple[int, int, str]]:
        """(ad, the ad through which it joined, why), walking out from each job's first ad."""
        neighbours = defaultdict(list)
        for first, second, reason in self.joins:
            neighbours[first].append((second, reason))
            neighbours[second].append((first, reason))
        waiting = list(firsts)
        while waiting:
            ad = waiting.pop()
            for neighbour, reason in neighbours.pop(ad, ()):
                if neighbour in neighbours:
                    yield neighbour, ad, reason
                    waiting.append(neighbour)


def _runs_elsewhere(first: Ad, second: Ad) -> bool:
    one, other = first.profile, second.profile
    return (
        likeness.places(one, other) == Like.NO
        and same_role(one, other) == Like.SAME
        and likeness.employers(one.employer, other.employer) != Like.NO
        and same_ad(first, second) is not None
    )
