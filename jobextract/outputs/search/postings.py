"""Holds an inverted index in NumPy arrays: for each term, the jobs that have it and how much it weighs in each."""

from collections.abc import Callable, Iterable, Iterator
from threading import Lock
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Numbers = NDArray[np.int64]
BATCH = 1 << 14  # jobs indexed at a time; within a batch, two bytes tell a job

# Lower case for ASCII, and a space for its punctuation. Far fewer distinct pieces are then left to split in Python.
_PLAIN = bytes(b if b > 127 or chr(b).isalnum() or chr(b) in "+#" else 32 for b in range(256)).lower()


class Occurrences(NamedTuple):
    """The terms of a batch in reading order, each with the row in which it stands."""

    rows: Numbers
    terms: Numbers


class Batch(NamedTuple):
    jobs: Numbers  # of each row
    keys: Numbers  # each term's number and weight, sorted
    starts: NDArray[np.int32]  # of each key's rows
    rows: NDArray[np.uint16]


class Postings:
    def __init__(self) -> None:
        self.size = 0
        self.terms: list[str] = []
        self._numbers: dict[str, int] = {}
        self._batches: list[Batch] = []
        self._numbering = Lock()

    def number(self, term: str) -> int:
        """Return a term's number, and give it one if it is new. Threads may call this."""
        with self._numbering:
            number = self._numbers.setdefault(term, len(self.terms))
            if number == len(self.terms):
                self.terms.append(term)
        return number

    def add(self, batch: Batch) -> None:
        self._batches.append(batch)
        self.size = max(self.size, int(batch.jobs.max(initial=-1)) + 1)

    def weights(self, term: str) -> NDArray[np.uint8]:
        """Return the term's greatest weight in each job, or 0."""
        weights = np.zeros(self.size, np.uint8)
        if (number := self._numbers.get(term)) is not None:
            for jobs, keys, starts, rows in self._batches:
                for at in range(*keys.searchsorted([number << 8, (number + 1) << 8])):
                    weights[jobs[rows[starts[at] : starts[at + 1]]]] = keys[at] & 255
        return weights

    def gaps(self) -> Iterator[tuple[str, list[int]]]:
        """Yield each term, in order, with its postings as one list of small numbers.

        A negative number gives the weight of the jobs that follow. Each of those is the gap since the job before.
        """
        if not self._batches:
            return
        order = sorted(range(len(self.terms)), key=lambda number: self.terms[number].encode("utf-16-be"))  # as in JS
        ranks = np.argsort(order)
        packed = np.concatenate(
            [
                np.repeat(ranks[keys >> 8] << 8 | keys & 255, np.diff(starts)) << 24 | jobs[rows]
                for jobs, keys, starts, rows in self._batches
            ]
        )
        packed.sort()
        keys, jobs = packed >> 24, (packed & 0xFFFFFF).astype(np.int32)
        starts = np.flatnonzero(_firsts(keys))
        gaps = np.diff(jobs, prepend=np.int32(0))
        gaps[starts] = jobs[starts]
        numbers, term_ranks = np.insert(gaps, starts, -(keys[starts] & 255)), keys[starts] >> 8
        is_first = _firsts(term_ranks)
        bounds = [*(starts + np.arange(len(starts)))[is_first].tolist(), len(numbers)]
        for at, rank in enumerate(term_ranks[is_first].tolist()):
            yield self.terms[order[rank]], numbers[bounds[at] : bounds[at + 1]].tolist()


def inverted(jobs: Numbers, weighted: Iterable[tuple[Occurrences, int | Numbers]]) -> Batch:
    """Sort a batch's occurrences by term. They come with one weight below 256, or with one for each row."""
    parts = []
    for (rows, terms), weight in weighted:
        part = terms << 24
        part |= (weight if isinstance(weight, int) else weight[rows]) << 16 | rows
        parts.append(part)
    packed = np.concatenate(parts)
    packed.sort()
    packed = packed[_firsts(packed)]
    keys = packed >> 16
    starts = np.flatnonzero(_firsts(keys))
    return Batch(jobs, keys[starts], np.append(starts, len(keys)).astype(np.int32), packed.astype(np.uint16))


def pieces(texts: pa.Array) -> pa.Array:
    """Split texts at spaces and at ASCII punctuation."""
    texts = pc.fill_null(texts.cast(pa.large_string()), "")
    nulls, offsets, data = texts.buffers()
    buffers = [nulls, offsets, pa.py_buffer(data.to_pybytes().translate(_PLAIN))]
    return pc.ascii_split_whitespace(pa.Array.from_buffers(texts.type, len(texts), buffers, offset=texts.offset))


def occurrences(lists: pa.Array, terms_of: Callable[[str], tuple[int, ...]]) -> Occurrences:
    """Return the terms of each row's list of strings. `terms_of` is called once for each distinct string."""
    coded = pc.fill_null(lists.flatten(), "").dictionary_encode()
    terms = pa.array(list(map(terms_of, coded.dictionary.to_pylist())), pa.list_(pa.int64())).take(coded.indices)
    rows = lists.value_parent_indices().to_numpy()[terms.value_parent_indices().to_numpy()]
    return Occurrences(rows, terms.flatten().to_numpy())


def _firsts(values: Numbers) -> NDArray[np.bool_]:
    """Mark the first of each run of equal values."""
    marks = np.ones(len(values), bool)
    marks[1:] = values[1:] != values[:-1]
    return marks
