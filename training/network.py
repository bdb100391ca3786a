"""Trains the network that `jobextract.classifier` runs: summed feature vectors, then one softmax for each head."""

from collections.abc import Sequence
from itertools import chain, pairwise
from pathlib import Path

import numpy as np
from scipy import sparse

from jobextract.classifier import hash_features
from jobextract.classifier.model import LARGEST_HIDDEN, LEVELS, STEPS

FEATURE_DROPOUT = 0.3


class Network:
    """`sharing` has a row for each output, which marks the weight vectors that it sums. `heads` slices the outputs."""

    def __init__(self, bits: int, width: int, sharing: sparse.csr_array, heads: Sequence[slice]) -> None:
        self.bits, self.sharing, self.heads = bits, sharing, heads
        self.embeddings = np.zeros((2**bits, width), np.float32)
        self.shared = np.random.default_rng(0).normal(0, 0.05, (sharing.shape[1], width)).astype(np.float32)
        self._embedding_squares = np.full(len(self.embeddings), 1e-4, np.float32)
        self._shared_squares = np.full(len(self.shared), 1e-1, np.float32)

    def loosen(self, kept: float) -> None:
        """Keep only a share of AdaGrad's sums of squared gradients, so that new examples can move every weight."""
        self._embedding_squares *= kept
        self._shared_squares *= kept

    @property
    def outputs(self) -> np.ndarray:
        return self.sharing @ self.shared

    def step(
        self, texts: Sequence[str], answers: Sequence[Sequence[list[int]]], rate: float, random: np.random.Generator
    ) -> float:
        """Learn from one batch and return its loss. An answer lists, for each head, the outputs that count as right."""
        hashes, starts = hash_features(texts, self.bits)
        counts = np.diff(starts)
        values = np.repeat(1 / np.sqrt(np.maximum(counts, 1)), counts) / (1 - FEATURE_DROPOUT)
        values *= random.random(len(values)) >= FEATURE_DROPOUT
        used, columns = np.unique(hashes, return_inverse=True)
        features = sparse.csr_array((values.astype(np.float32), columns, starts), (len(texts), len(used)))
        rows, outputs = self.embeddings[used], self.outputs
        hidden = features @ rows

        loss, hidden_gradient, output_gradient = 0.0, np.zeros_like(hidden), np.zeros_like(outputs)
        for number, head in enumerate(self.heads):
            error, head_loss = _softmax_error(hidden @ outputs[head].T, [answer[number] for answer in answers])
            hidden_gradient += error @ outputs[head]
            output_gradient[head] = error.T @ hidden
            loss += head_loss

        gradient = features.T @ hidden_gradient
        self._embedding_squares[used] += np.einsum("ij,ij->i", gradient, gradient) / gradient.shape[1]
        gradient *= (rate / np.sqrt(self._embedding_squares[used]))[:, None]
        rows -= gradient
        self.embeddings[used] = rows
        gradient = self.sharing.T @ output_gradient
        self._shared_squares += (gradient**2).mean(axis=1)
        self.shared -= gradient * (rate / 4 / np.sqrt(self._shared_squares))[:, None]
        return loss / len(texts)

    def save(self, folder: Path, typical_texts: Sequence[str], temperature: float) -> None:
        """Round the weights to whole numbers and write them.

        The texts show how large the hidden values get. A temperature above 1 makes the model less sure.
        """
        spreads = self.embeddings.std(axis=1) / 10  # `LEVELS` suit a normal distribution with a deviation of 10
        unit = float(np.quantile(spreads[spreads > 0], 0.9999)) / 127
        scales = np.rint(spreads / unit).clip(0, 127).astype(np.uint8)
        levels = np.searchsorted((LEVELS[1:] + LEVELS[:-1]) / 2, self.embeddings / (scales.clip(1)[:, None] * unit))
        packed = (levels[:, ::2] | levels[:, 1::2] << 4).astype(np.uint8)

        hashes, starts = hash_features(typical_texts, self.bits)
        hidden = [self.embeddings[hashes[a:b]].sum(axis=0) / max(b - a, 1) ** 0.5 for a, b in pairwise(starts)]
        hidden_unit = 2 * float(np.abs(hidden).max()) / LARGEST_HIDDEN
        output_unit = float(np.abs(self.outputs).max()) / 127
        folder.mkdir(parents=True, exist_ok=True)
        np.save(folder / "embeddings.npy", np.column_stack([packed, scales]))
        np.save(folder / "outputs.npy", np.rint(self.outputs.T / output_unit).astype(np.int8, order="C"))
        scales = [unit / hidden_unit, hidden_unit * output_unit * STEPS / temperature]
        np.save(folder / "scales.npy", np.array(scales, np.float32))


def _softmax_error(scores: np.ndarray, right: list[Sequence[int]]) -> tuple[np.ndarray, float]:
    """Return the gradient and sum of -log(probability of any right output). A row without one teaches nothing."""
    counts = np.array([len(outputs) for outputs in right])
    rows, columns = np.repeat(np.arange(len(right)), counts), np.fromiter(chain.from_iterable(right), np.intp)
    scores -= scores.max(axis=1, keepdims=True)
    np.exp(np.maximum(scores, -40, out=scores), out=scores)
    scores *= ((counts > 0) / scores.sum(axis=1)).astype(np.float32)[:, None]
    share = np.bincount(rows, scores[rows, columns], len(right))
    scores[rows, columns] -= scores[rows, columns] / share[rows]
    return scores, float(-np.log(share[counts > 0]).sum())
