"""Runs the title model, and adds up its probabilities by ISCO group and by role."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from jobextract.classifier import CERTAIN, STEPS, Classifier, Scores, Weights, softmax, sparse_softmax
from jobextract.lexicon import read_words

FOLDER = Path(__file__).parent / "title_model"
NO_OCCUPATION = "none"
VAGUE_BELOW = 0.6  # a title is vague if no two-digit group is this likely
LEAST_CANDIDATE = 0.01
LEAST_ROLE = 0.05
# Scores to take off. ESCO's crosswalk counts developers as computer programmers, of whom the US has far fewer.
_SOC_PENALTIES = {"15-1251": STEPS}
_AT_A_TIME = 256  # titles
# A long title may be vague only because slogans and perks drown the job's name, which is then one of its parts.
_LONG_TITLE_BYTES = 48
_MOST_PARTS = 4
_PART_BREAK = re.compile(r" [-–—] |[|/,:;!()\[\]｜／（）【】「」！、。◆◇■◎★☆＃]")

Choice = tuple[str, float]  # with its probability


class Guess(Struct, frozen=True, gc=False):
    """The likeliest answer of each kind for one title."""

    groups: tuple[Choice, ...]  # ISCO groups of one to four digits
    esco: Choice  # or a unit group, for a job that ESCO lacks
    soc: Choice
    roles: dict[str, float]  # the probability of each likely role, from the title alone
    vague_scores: Scores | None = None  # kept for `refine`, if the title is vague
    used_context: bool = False


class OccupationModel:
    """`codes.tsv` names the model's outputs in order: the occupations, "none", the SOC codes, then broader groups."""

    def __init__(self, folder: Path) -> None:
        self._classifier = Classifier(folder)
        cells = (folder / "codes.tsv").read_text("utf-8").replace("\t", "\n").splitlines()
        codes = cells[::2]
        self.names = dict(zip(codes, cells[1::2], strict=True))
        self._occupations = codes[: codes.index(NO_OCCUPATION) + 1]
        self._socs = [code for code in codes if "-" in code]
        self._soc_penalties = np.array([_SOC_PENALTIES.get(code, 0) for code in self._socs], np.int16)
        groups = list(filter(str.isdigit, codes))
        self._levels = [[code for code in groups if len(code) == digits] for digits in (1, 2, 3, 4)]

        table = sorted(read_words(__file__, "title_model/roles.toml").entries(), key=lambda entry: len(entry[0]))
        self._roles = list(dict.fromkeys([NO_OCCUPATION, *(role for _, role in table)]))
        self._occupation_roles = roles = np.zeros(len(self._occupations), int)
        for code, role in table:
            roles[self._start(code) : self._start(code + ("/" if "." in code else "~"))] = self._roles.index(role)

        # Where each unit group starts among the occupations, and each broader group among the next finer ones.
        units = self._levels[-1]
        self._unit_starts = np.array([*map(self._start, units), len(self._occupations) - 1])
        self._occupation_units = self._unit_starts.searchsorted(range(len(self._occupations)), "right") - 1
        self._group_starts = [
            [bisect_left(finer, code) for code in level] for level, finer in reversed(list(pairwise(self._levels)))
        ]

    def guess(self, titles: Sequence[str]) -> list[Guess]:
        """Return a guess for each title."""
        guesses: list[Guess] = []
        for first in range(0, len(titles), _AT_A_TIME):
            batch = titles[first : first + _AT_A_TIME]
            scores = self._classifier.scores(batch)
            found = self._guesses(scores)
            vague = {n: title for n, title in enumerate(batch) if title and found[n].groups[1][1] < VAGUE_BELOW}
            by_parts = self._by_parts(vague, found)
            for number in vague:
                found[number] = by_parts.get(number) or replace(found[number], vague_scores=scores[number].copy())
            guesses += found
        return guesses

    def refine(self, guesses: Sequence[Guess], context: Callable[[int], str]) -> list[Guess]:
        """Guess again for each vague title, with the further words about the job that `context(its index)` gives."""
        refined = list(guesses)
        vague = [
            (number, guess.vague_scores, text)
            for number, guess in enumerate(guesses)
            if guess.vague_scores is not None and (text := context(number).strip())
        ]
        for first in range(0, len(vague), _AT_A_TIME):
            numbers, scores, texts = zip(*vague[first : first + _AT_A_TIME], strict=True)
            found = self._guesses(np.array(scores) + self._classifier.scores(texts) // 2)
            for number, guess in zip(numbers, found, strict=True):
                refined[number] = replace(guess, roles=guesses[number].roles, used_context=True)
        return refined

    def rank(self, titles: Sequence[str], scheme: str) -> Iterator[list[Choice]]:
        """Yield each title's codes in the scheme "isco", "esco" or "soc", likeliest first."""
        codes = {"isco": [*self._levels[-1], NO_OCCUPATION], "esco": self._occupations, "soc": self._socs}[scheme]
        for first in range(0, len(titles), _AT_A_TIME):
            scores = self._classifier.scores(titles[first : first + _AT_A_TIME])
            weights = self._soc_weights(scores) if scheme == "soc" else softmax(scores[:, : len(self._occupations)])
            if scheme == "isco":
                weights = np.add.reduceat(weights, self._unit_starts, axis=1)
            for title, row in zip(titles[first:], weights, strict=False):
                chances = row / row.sum()
                likely = sorted(np.flatnonzero(chances >= LEAST_CANDIDATE), key=lambda index: -row[index])
                found = [(codes[index], float(chances[index])) for index in likely if title]
                yield [one for one in found if one[0] != NO_OCCUPATION and (scheme != "esco" or "." in one[0])]

    def role_of(self, code: str) -> str:
        """Return the role of a unit group or ESCO occupation."""
        return self._roles[int(self._occupation_roles[self._start(code)])]

    def _by_parts(self, titles: dict[int, str], wholes: list[Guess]) -> dict[int, Guess]:
        """Return the guess for each long title's first part that is not vague, and whose role the whole allows."""
        parts = [(number, part) for number, title in titles.items() for part in _parts(title)]
        found: dict[int, Guess] = {}
        if parts:
            guesses = self._guesses(self._classifier.scores([part for _, part in parts]))
            for (number, _), guess in zip(parts, guesses, strict=True):
                role = max(guess.roles, key=guess.roles.__getitem__, default=None)
                if guess.groups[1][1] >= VAGUE_BELOW and role in wholes[number].roles:
                    found.setdefault(number, guess)
        return found

    def _start(self, code: str) -> int:
        return bisect_left(self._occupations, code)

    def _soc_weights(self, scores: Scores) -> Weights:
        return softmax(scores[:, len(self._occupations) :] - self._soc_penalties)

    def _guesses(self, scores: Scores) -> list[Guess]:
        occupations = scores[:, : len(self._occupations)]
        rows, columns, weights = sparse_softmax(occupations)

        def summed(bins: np.ndarray, size: int) -> np.ndarray:
            return np.bincount(rows * size + bins[columns], weights, len(scores) * size).reshape(-1, size)

        roles = summed(self._occupation_roles, len(self._roles))
        totals = roles.sum(axis=1)
        units = summed(self._occupation_units, len(self._unit_starts))[:, :-1]  # the last is no occupation
        groups = [units]
        for starts in self._group_starts:
            groups.insert(0, np.add.reduceat(groups[0], starts, axis=1))
        levels = [_likeliest(sums, totals, level) for sums, level in zip(groups, self._levels, strict=True)]
        best = map(self._occupations.__getitem__, occupations.argmax(axis=1).tolist())
        escos = zip(best, (CERTAIN / totals).tolist(), strict=True)
        soc_weights = self._soc_weights(scores)
        socs = _likeliest(soc_weights, soc_weights.sum(axis=1), self._socs)
        return list(map(Guess, zip(*levels, strict=True), escos, socs, _likely(roles, totals, self._roles)))


def _likeliest(weights: np.ndarray, totals: np.ndarray, names: list[str]) -> list[Choice]:
    best = weights.argmax(axis=1)
    chances = weights[np.arange(len(best)), best] / totals
    return list(zip(map(names.__getitem__, best.tolist()), chances.tolist(), strict=True))


def _likely(weights: np.ndarray, totals: np.ndarray, names: list[str]) -> list[dict[str, float]]:
    chances = weights / totals[:, None]
    rows, columns = np.nonzero(chances >= LEAST_ROLE)
    found: list[dict[str, float]] = [{} for _ in range(len(totals))]
    for row, column, chance in zip(rows.tolist(), columns.tolist(), chances[rows, columns].tolist(), strict=True):
        found[row][names[column]] = chance
    return found


def _parts(title: str) -> list[str]:
    if len(title.encode(errors="replace")) <= _LONG_TITLE_BYTES:
        return []
    parts = [part for part in map(str.strip, _PART_BREAK.split(title)) if len(part) > 1]
    return parts[:_MOST_PARTS] if len(parts) > 1 else []


@cache
def load_model() -> OccupationModel:
    return OccupationModel(FOLDER)
