"""Finds connected components, and walks out through trees, in arrays of pairs."""

import numpy as np

from jobextract.merge.candidates import Numbers


def connected(size: int, first: Numbers, second: Numbers) -> Numbers:
    """Return for each number the lowest that a chain of pairs connects it with.

    >>> connected(5, np.array([3, 1]), np.array([4, 4])).tolist()
    [0, 1, 2, 1, 1]
    """
    lowest = np.arange(size)
    while len(first):
        np.minimum.at(lowest, np.maximum(first, second), np.minimum(first, second))
        lowest = roots(lowest)
        first, second = lowest[first], lowest[second]
        first, second = first[first != second], second[first != second]
    return lowest


def roots(parents: Numbers) -> Numbers:
    """Follow each number's parents to the one that is its own parent."""
    while (parents != (further := parents[parents])).any():
        parents = further
    return parents


def walk_out(size: int, first: Numbers, second: Numbers, starts: Numbers) -> tuple[Numbers, Numbers]:
    """Return for each number the one through which it is reached from its tree's start, and by which pair, or -1.

    >>> [each.tolist() for each in walk_out(4, np.array([0, 0]), np.array([3, 1]), np.array([3]))]
    [[3, 0, -1, -1], [0, 1, -1, -1]]
    """
    near, far = np.concatenate((first, second)), np.concatenate((second, first))
    order, degrees = near.argsort(), np.bincount(near, minlength=size)
    ends, (through, pair) = degrees.cumsum(), np.full((2, size), -1)
    while len(starts):
        counts = degrees[starts]
        steps = order[np.repeat(ends[starts] - counts.cumsum(), counts) + np.arange(counts.sum())]
        steps = steps[far[steps] != through[near[steps]]]
        starts = far[steps]
        through[starts], pair[starts] = near[steps], steps % max(len(first), 1)
    return through, pair
