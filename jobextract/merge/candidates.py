"""Finds the pairs of postings that are worth comparing, by blocking and sorted neighbourhoods."""

from collections.abc import Iterable, Iterator, Sequence
from zlib import crc32

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Numbers = NDArray[np.int64]

# Within a block, an ad meets only this many neighbours in each sort order, so no block costs its size squared.
NEIGHBOURS = 6


def candidate_pairs(
    blockings: Iterable[tuple[Numbers, Numbers]], orders: Sequence[Numbers], titles: pa.ChunkedArray
) -> tuple[Numbers, Numbers]:
    """Return the pairs of ads that share a key, are neighbours in a sort order, and have titles that can match.

    Each blocking is (ads, their keys), with 0 for no key. Each order gives every ad its rank.
    """
    bits = len(titles).bit_length()  # two numbers are packed into one, which sorts fast
    low_bits = (1 << bits) - 1
    masks = [_word_masks(titles, end) for end in (slice(3), slice(-3, None))]
    by_rank = [rank.argsort() for rank in orders]
    pairs = np.empty(0, np.int64)
    for all_ads, keys in blockings:
        blocks = pa.array(keys[keys != 0]).dictionary_encode().indices.to_numpy().astype(np.int64)
        shares = np.bincount(blocks)[blocks] > 1
        blocks, sharing = blocks[shares], all_ads[keys != 0][shares]
        found = [pairs]
        for rank, ads in zip(orders, by_rank, strict=True):
            ranked = np.sort(blocks << bits | rank[sharing])
            for first, second in _neighbours(ranked >> bits, ads[ranked & low_bits], masks):
                found.append(np.minimum(first, second) << bits | np.maximum(first, second))
        pairs = np.concatenate(found)
        pairs.sort()
        pairs = pairs[np.diff(pairs, prepend=-1) != 0]
    pairs = pairs[pairs >> bits != pairs & low_bits]
    return pairs >> bits, pairs & low_bits


def _neighbours(blocks: Numbers, ads: Numbers, masks: Sequence[Numbers]) -> Iterator[tuple[Numbers, Numbers]]:
    """Yield the pairs of ads that are near each other within a block, and whose titles can match."""
    beginnings, endings = (mask[ads] for mask in masks)
    for step in range(1, NEIGHBOURS + 1):
        kept = _nested(beginnings[step:], beginnings[:-step]) | _nested(endings[step:], endings[:-step])
        places = np.flatnonzero(kept & (blocks[step:] == blocks[:-step]))
        yield ads[places], ads[places + step]


def _word_masks(titles: pa.ChunkedArray, end: slice) -> Numbers:
    """Return a bit mask of each title's word beginnings, or endings. Of two that can match, one holds the other."""
    distinct = titles.combine_chunks().dictionary_encode()
    lists = pc.utf8_split_whitespace(distinct.dictionary)
    words = lists.flatten().dictionary_encode()
    bits = [1 << crc32(word[end].encode()) % 63 if word else 0 for word in words.dictionary.to_pylist()]
    masks = np.zeros(len(lists), np.int64)
    np.bitwise_or.at(masks, lists.value_parent_indices().to_numpy(), np.array(bits, np.int64)[words.indices.to_numpy()])
    found: Numbers = masks[distinct.indices.to_numpy()]
    return found


def _nested(first: Numbers, second: Numbers) -> NDArray[np.bool_]:
    both = first & second
    nested: NDArray[np.bool_] = (both == first) | (both == second)
    return nested
