"""Builds the search index: the words of each job, weighted by where they stand, and the values that names mean."""

import os
from collections import Counter, deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyRelation
from msgspec import Struct

from jobextract.derive import skill_categories
from jobextract.outputs.search import postings
from jobextract.outputs.search.names import VALUES, Meaning, Value, collect_names
from jobextract.outputs.search.postings import Batch, Numbers, Occurrences, Postings, inverted, occurrences, pieces
from jobextract.outputs.search.words import form, name_key, split

# A word counts where it counts most, and in a short title more than in a long one.
WEIGHTS = {"company": 10, "value": 8, "place": 6, "role": 5, "occupation": 3, "text": 1}
_TITLE_WEIGHT = "20 + 24 // len(string_split(coalesce(title_clean, title, ''), ' '))"
_COMPOUND_PENALTY = 4
_TEXTS = {
    "title": "title",
    "company": "company",
    "place": "concat_ws(' ', city, region, location_raw)",
    "role": "concat_ws(' ', role, array_to_string(skills, ' '))",
    "occupation": "isco_name",
    "text": "description",
}
_STANDING = "CASE WHEN live THEN 2 WHEN status IN ('closed', 'expired') THEN 0 ELSE 1 END"

_THREADS = min(os.cpu_count() or 1, 3)  # Arrow and NumPy do most of the work. Each batch in hand takes about 300 MB
_SUGGESTED_WORDS = 8000
_SHORTEST_HEAD, _SHORTEST_MODIFIER, _TITLES_OF_A_PART = 6, 4, 2


class Lexicon(Struct):
    """What a query is read with."""

    meanings: list[Meaning]
    names: dict[str, int]  # by `name_key`, the place in `meanings`
    words: list[tuple[str, int]]  # what a typo may stand for, each with its number of jobs, the commonest first


class SearchIndex:
    """The index of some `facts`. `number` is SQL for each job's own small number, by which it is known."""

    def __init__(self, facts: DuckDBPyRelation, number: str) -> None:
        in_titles, in_employers = _word_counts(facts, "title"), _word_counts(facts, "company")
        self.postings = Postings()
        indexer = _Indexer(self.postings, in_titles)
        columns = _TEXTS | VALUES | {"title_weight": _TITLE_WEIGHT, "number": f"({number})::BIGINT"}
        rows = facts.select(", ".join(f'{rule} AS "{name}"' for name, rule in columns.items()))
        jobs_by_value = Counter[Value]()
        with ThreadPoolExecutor(_THREADS) as pool:
            begun: deque[Future[Batch]] = deque()
            for batch in rows.to_arrow_reader(postings.BATCH):
                if len(begun) == _THREADS:
                    self.postings.add(begun.popleft().result())
                begun.append(pool.submit(inverted, batch["number"].to_numpy().copy(), indexer.weighted(batch)))
                jobs_by_value.update(_value_counts(batch))
            for future in begun:
                self.postings.add(future.result())
        numbers, standings = facts.select(f"{number}, {_STANDING}").to_arrow_table().columns
        self.standings = np.zeros(self.postings.size, np.int32)
        self.standings[numbers.to_numpy()] = standings.to_numpy()

        words = in_titles + in_employers
        meanings, names, in_names = collect_names(facts, jobs_by_value, words)
        suggested = [(word, jobs) for word, jobs in (words | in_names).items() if len(word) > 2 and word.isalpha()]
        suggested.sort(key=lambda each: (-each[1], each[0]))
        self.lexicon = Lexicon(meanings, names, suggested[:_SUGGESTED_WORDS])


class _Indexer:
    """Turns batches of jobs into weighted terms."""

    def __init__(self, index: Postings, in_titles: Counter[str]) -> None:
        self._index = index
        self._parts = {form(word) for word, titles in in_titles.items() if titles >= _TITLES_OF_A_PART}
        self._skills = {form(name_key(name)) for name in skill_categories()}
        self._terms_of = cache(lambda piece: tuple([index.number(form(word)) for word in split(piece)]))

    def weighted(self, batch: pa.RecordBatch) -> Iterator[tuple[Occurrences, int | Numbers]]:
        title_weight = batch["title_weight"].to_numpy().astype(np.int64)
        for name in _TEXTS:
            words, weight = occurrences(pieces(batch[name]), self._terms_of), WEIGHTS.get(name, title_weight)
            yield words, weight
            if name in ("title", "company"):
                yield self._pairs(words), weight
        yield occurrences(pieces(batch["title"]), self._compound_parts), title_weight - _COMPOUND_PENALTY
        for name in VALUES:
            yield self._values(name, batch[name]), WEIGHTS["value"]

    def _pairs(self, words: Occurrences) -> Occurrences:
        """Join neighbouring words into one term. That finds phrases, and makes "frontend" find "front end"."""
        rows, terms = words
        in_one_row = rows[1:] == rows[:-1]
        pairs, codes = np.unique((terms[:-1] << 32 | terms[1:])[in_one_row], return_inverse=True)
        known = self._index.terms
        numbers = [self._index.number(known[pair >> 32] + known[pair & 0xFFFFFFFF]) for pair in pairs.tolist()]
        return Occurrences(rows[1:][in_one_row], np.array(numbers, np.int64)[codes])

    def _compound_parts(self, piece: str) -> tuple[int, ...]:
        """Split "Softwareentwickler" before a word of other titles. A skill such as JavaScript stays whole."""
        found = []
        for word in set(map(form, split(piece))) - self._skills:
            for cut in range(_SHORTEST_MODIFIER, len(word) - _SHORTEST_HEAD + 1):
                if word[cut:] in self._parts:
                    found += [word[cut:], *{form(word[:cut])} & self._parts]
        return tuple(map(self._index.number, found))

    def _values(self, name: str, lists: pa.Array) -> Occurrences:
        return occurrences(lists, lambda value: (self._index.number(f"{name}:{value}"),) if value else ())


def _value_counts(batch: pa.RecordBatch) -> dict[Value, int]:
    counted = ((kind, batch[kind].flatten().value_counts().to_pylist()) for kind in VALUES)
    return {(kind, each["values"]): each["counts"] for kind, values in counted for each in values if each["values"]}


def _word_counts(facts: DuckDBPyRelation, column: str) -> Counter[str]:
    counts = Counter[str]()
    words = facts.select(f"unnest(string_split({column}, ' ')) AS piece").aggregate("piece, count(*)")
    for piece, jobs in words.fetchall():
        for word in split(piece):
            counts[word] += jobs
    return counts
