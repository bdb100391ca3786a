"""Runs the title model, and adds up its probabilities by ISCO group and by role."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from jobextract.classifier import STEPS, Classifier, Scores, Weights, softmax
from jobextract.lexicon import read_words

FOLDER = Path(__file__).parent / "title_model"
NO_OCCUPATION = "none"
VAGUE_BELOW = 0.6  # a title is vague if no two-digit group is this likely
LEAST_CANDIDATE = 0.01
# Scores to take off. ESCO's crosswalk counts developers as computer programmers, of whom the US has far fewer.
_SOC_PENALTIES = {"15-1251": STEPS}
_AT_A_TIME = 128  # titles

Choice = tuple[str, float]  # with its probability


class Guess(Struct, frozen=True, gc=False):
    """The likeliest answer of each kind for one title."""

    groups: tuple[Choice, ...]  # ISCO groups of one to four digits
    esco: Choice  # or a unit group, for a job that ESCO lacks
    soc: Choice
    role: Choice  # from the title alone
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
        roles = np.zeros(len(self._occupations), int)
        for code, role in table:
            roles[self._start(code) : self._start(code + ("/" if "." in code else "~"))] = self._roles.index(role)

        # Weights are first summed over runs of occupations that share their unit group and role.
        starts = [[*map(self._start, level), len(self._occupations) - 1] for level in self._levels]
        self._runs = np.array(sorted({*starts[-1], *(np.flatnonzero(np.diff(roles)) + 1).tolist()}))
        self._level_runs = [self._runs.searchsorted(level) for level in starts]
        run_roles = roles[self._runs]
        self._by_role = run_roles.argsort(kind="stable")
        self._role_runs = run_roles[self._by_role].searchsorted(range(len(self._roles)))

    def guess(self, titles: Sequence[str], context: Callable[[int], str] = lambda _: "") -> list[Guess]:
        """Return a guess for each title. For a vague one, `context(its index)` gives more words about the job."""
        guesses: list[Guess] = []
        for first in range(0, len(titles), _AT_A_TIME):
            scores = self._classifier.scores(titles[first : first + _AT_A_TIME])
            guesses += self._guesses(scores)
            vague = (n for n in range(first, len(guesses)) if guesses[n].groups[1][1] < VAGUE_BELOW)
            if texts := {number: text for number in vague if titles[number] and (text := context(number).strip())}:
                scores = scores[[number - first for number in texts]] + self._classifier.scores([*texts.values()]) // 2
                for number, guess in zip(texts, self._guesses(scores), strict=True):
                    guesses[number] = replace(guess, role=guesses[number].role, used_context=True)
        return guesses

    def rank(self, titles: Sequence[str], scheme: str) -> Iterator[list[Choice]]:
        """Yield each title's codes in the scheme "isco", "esco" or "soc", likeliest first."""
        codes = {"isco": [*self._levels[-1], NO_OCCUPATION], "esco": self._occupations, "soc": self._socs}[scheme]
        for first in range(0, len(titles), _AT_A_TIME):
            weights, soc_weights = self._weights(self._classifier.scores(titles[first : first + _AT_A_TIME]))
            if scheme == "isco":
                weights = np.add.reduceat(weights, self._runs[self._level_runs[-1]], axis=1)
            for title, row in zip(titles[first:], soc_weights if scheme == "soc" else weights, strict=False):
                chances = row / row.sum()
                likely = sorted(np.flatnonzero(chances >= LEAST_CANDIDATE), key=lambda index: -row[index])
                found = [(codes[index], float(chances[index])) for index in likely if title]
                yield [one for one in found if one[0] != NO_OCCUPATION and (scheme != "esco" or "." in one[0])]

    def _start(self, code: str) -> int:
        return bisect_left(self._occupations, code)

    def _weights(self, scores: Scores) -> tuple[Weights, Weights]:
        """Return the weights of the occupations, and those of the SOC codes."""
        first_soc = len(self._occupations)
        return softmax(scores[:, :first_soc]), softmax(scores[:, first_soc:] - self._soc_penalties)

    def _guesses(self, scores: Scores) -> list[Guess]:
        weights, soc_weights = self._weights(scores)
        runs = np.add.reduceat(weights, self._runs, axis=1, dtype=np.int32)
        totals = runs.sum(axis=1)
        levels = [
            _likeliest(np.add.reduceat(runs, starts, axis=1, dtype=np.int32)[:, :-1], totals, level)
            for level, starts in zip(self._levels, self._level_runs, strict=True)
        ]
        escos = _likeliest(weights, totals, self._occupations)
        socs = _likeliest(soc_weights, soc_weights.sum(axis=1), self._socs)
        roles = _likeliest(np.add.reduceat(runs[:, self._by_role], self._role_runs, axis=1), totals, self._roles)
        return list(map(Guess, zip(*levels, strict=True), escos, socs, roles))


def _likeliest(weights: Weights, totals: Weights, names: list[str]) -> list[Choice]:
    best = weights.argmax(axis=1)
    chances = weights[np.arange(len(best)), best] / totals
    return list(zip(map(names.__getitem__, best.tolist()), chances.tolist(), strict=True))


@cache
def load_model() -> OccupationModel:
    return OccupationModel(FOLDER)
