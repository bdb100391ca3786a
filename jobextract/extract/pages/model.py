"""Runs the page model, which tells an ad's passages from other prose, and what a short line names."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import starmap
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from jobextract.classifier import Classifier

FOLDER = Path(__file__).parent / "page_model"
PASSAGE_BYTES = 300
MOST_PASSAGES = 6  # that are read of one text, spread evenly over it
PASSAGE_OUTPUTS, NAME_OUTPUTS = slice(0, 2), slice(2, 7)  # an ad's and other prose; then the fields of `Naming`


class Naming(NamedTuple):
    """How likely a short text is to name each thing."""

    job: float
    employer: float
    place: float
    advice: float  # an article about a job
    other: float


@cache
def load_model() -> "Classifier":
    from jobextract.classifier import Classifier

    return Classifier(FOLDER)


class Namer:
    """Asks the page model whether short texts name a job, an employer or a place, and remembers the answers.

    A call of the model costs as much as several texts. So the first call also takes those that are `expected` later.
    """

    def __init__(self, expected: Iterable[str]) -> None:
        self._expected = expected
        self._known: dict[str, Naming] = {}

    def __call__(self, texts: Sequence[str]) -> list[Naming]:
        if new := [text for text in texts if text not in self._known]:
            new, self._expected = [*dict.fromkeys([*new, *self._expected])], ()
            self._known.update(zip(new, starmap(Naming, _chances(new, NAME_OUTPUTS)), strict=True))
        return [self._known[text] for text in texts]


def ad_prose(lines: Iterable[str]) -> float:
    """Return how likely a text's passages are to come from an ad, on average."""
    if not (found := passages(lines)):
        return 0.0
    chances = _chances(found[:: len(found) // (MOST_PASSAGES + 1) + 1], PASSAGE_OUTPUTS)
    return sum(row[0] for row in chances) / len(chances)


def passages(lines: Iterable[str]) -> list[str]:
    """Join lines, and cut long ones, into passages of about equal size. A short rest is left out."""
    found, passage = [], ""
    for line in lines:
        for start in range(0, len(line), PASSAGE_BYTES):
            passage += " " + line[start : start + PASSAGE_BYTES]
            if len(passage.encode(errors="replace")) >= PASSAGE_BYTES:
                found.append(passage)
                passage = ""
    return [*found, passage] if len(passage) > (PASSAGE_BYTES / 2 if found else 0) else found


def _chances(texts: list[str], outputs: slice) -> list[list[float]]:
    from jobextract.classifier import softmax

    weights = softmax(load_model().scores(texts)[:, outputs])
    return list((weights / weights.sum(axis=1, keepdims=True)).tolist())
