"""The pairs of postings that are worth comparing."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.int64]

# Within a block, an ad meets only this many neighbours in each sort order, so no block costs its size squared.
NEIGHBOURS = 6


def candidate_pairs(blockings: Iterable[tuple[Numbers, Numbers]], orders: Sequence[Numbers]) -> tuple[Numbers, Numbers]:
    """Each blocking is (ads, their keys), with 0 for no key. Each order gives every ad its rank."""
    size = len(orders[0])
    pairs = np.empty(0, np.int64)
    for all_ads, all_keys in blockings:
        ads, keys = all_ads[all_keys != 0], all_keys[all_keys != 0]
        found = [pairs]
        for rank in orders:
            order = np.lexsort((rank[ads], keys))
            sorted_ads, sorted_keys = ads[order], keys[order]
            for step in range(1, NEIGHBOURS + 1):
                together = sorted_keys[step:] == sorted_keys[:-step]
                first, second = sorted_ads[step:][together], sorted_ads[:-step][together]
                found.append((np.minimum(first, second) * size + np.maximum(first, second))[first != second])
        pairs = np.concatenate(found)
        pairs.sort()
        pairs = pairs[np.diff(pairs, prepend=-1) != 0]
    return np.divmod(pairs, max(size, 1))
