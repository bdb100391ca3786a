"""Scores texts with a linear network over hashed features.

Every machine gives the same answer. All sums are of whole numbers: matrix products use float32 for speed, which is
exact in any order below 2 ** 24. The rest is single operations whose rounding IEEE 754 fixes.
"""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from pathlib import Path

import numpy as np

from jobextract.classifier.features import hash_features

Scores = np.ndarray[tuple[int, ...], np.dtype[np.int16]]
Weights = np.ndarray[tuple[int, ...], np.dtype[np.int32]]

CERTAIN = 1 << 16  # the weight of the best output in `softmax`
STEPS = 16  # a score's units in one nat
LONGEST_TEXT = 1000  # characters; the rest is ignored, so that sums stay exact
LARGEST_HIDDEN = 1023
# An embedding has four bits a dimension, which choose one of these levels, and a last byte that scales them.
LEVELS = np.array([-27, -21, -16, -13, -9, -7, -4, -1, 1, 4, 7, 9, 13, 16, 21, 27], np.float32)

_LEVEL_PAIRS = np.stack([np.tile(LEVELS, 16), np.repeat(LEVELS, 16)], axis=1).view(np.uint64).ravel()
_EXPONENTIALS = np.array(  # 61565 / 65536 is exp(-1 / STEPS)
    list(accumulate(range(255), lambda weight, _: weight * 61565 >> 16, initial=CERTAIN)), np.int32
)
_REACH = int(np.count_nonzero(_EXPONENTIALS))  # a score this far below the best has no weight


class Classifier:
    """Loads the folder that `training.network` saved. The embeddings are mapped, so only those in use are read."""

    def __init__(self, folder: Path) -> None:
        self._embeddings = np.asarray(np.load(folder / "embeddings.npy", mmap_mode="r"))
        self._outputs = np.load(folder / "outputs.npy").astype(np.float32)
        self._hidden_scale, self._score_scale = np.load(folder / "scales.npy")

    def scores(self, texts: Sequence[str]) -> Scores:
        """Return a row for each text and a column for each output. A few hundred texts at a time are fastest."""
        bits = len(self._embeddings).bit_length() - 1
        hashes, starts = hash_features([text[:LONGEST_TEXT] for text in texts], bits)
        rows = self._embeddings.take(hashes, axis=0)
        scales = rows[:, -1].astype(np.float32)
        # Whole rows unpack fastest, so the scale's byte is unpacked too, and its two columns are dropped afterwards.
        sums = np.array(
            [
                scales[start:end].dot(_LEVEL_PAIRS.take(rows[start:end], mode="wrap").view(np.float32))
                for start, end in pairwise(starts.tolist())
            ]
        )[:, :-2]
        hidden = np.rint(sums * (self._hidden_scale / np.sqrt(np.maximum(starts[1:] - starts[:-1], 1)))[:, None])
        hidden = np.minimum(np.maximum(hidden, -LARGEST_HIDDEN), LARGEST_HIDDEN)  # `clip` is slow on a few numbers
        scores = hidden.astype(np.float32).dot(self._outputs)
        scores *= self._score_scale
        return np.asarray(scores, np.int16)


def softmax(scores: Scores) -> Weights:
    """Return each row's softmax as whole weights. Divide by the row's sum for probabilities.

    >>> softmax(np.array([[0, STEPS, -999]], np.int16)).tolist()
    [[24102, 65536, 0]]
    """
    below_best: Scores = scores.max(axis=1, keepdims=True) - scores
    return _EXPONENTIALS.take(below_best, mode="clip")


def sparse_softmax(scores: Scores) -> tuple[np.ndarray, np.ndarray, Weights]:
    """Return the row, column and value of each weight of `softmax` above zero. This is faster for many outputs.

    >>> [part.tolist() for part in sparse_softmax(np.array([[0, STEPS, -999]], np.int16))]
    [[0, 0], [0, 1], [24102, 65536]]
    """
    below_best = scores.max(axis=1, keepdims=True) - scores
    places = np.flatnonzero(below_best < _REACH)
    rows = places // scores.shape[1]
    return rows, places - rows * scores.shape[1], _EXPONENTIALS.take(below_best.take(places))
