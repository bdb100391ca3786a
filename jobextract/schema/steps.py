"""Declares which columns a step reads and writes, so that only the steps which some columns need are run."""

from collections.abc import Callable, Collection, Sequence
from functools import cached_property
from pkgutil import resolve_name
from sys import intern


class Step:
    """A function that fills columns of a row, named as `module:function` so that only a step that runs is imported.

    Any step may add to `evidence`, and may read the evidence for the columns that it reads.
    """

    def __init__(self, name: str, *, reads: str = "", writes: str = "") -> None:
        self.name = name
        # Interned names find their attributes several times as fast.
        self.reads, self.writes = list(map(intern, reads.split())), [*map(intern, writes.split()), "evidence"]

    @cached_property
    def fill(self) -> Callable[..., None]:
        fill: Callable[..., None] = resolve_name(f"jobextract.{self.name}")
        return fill


def needed_for(columns: Collection[str], steps: Sequence[Step]) -> list[Step]:
    """Return the steps that write these columns or what such a step reads, in their order.

    >>> steps = [Step("a", writes="city"), Step("b", writes="title"), Step("c", reads="city", writes="country")]
    >>> [step.name for step in needed_for(["country"], steps)]
    ['a', 'c']
    """
    wanted, needed = set(columns), []
    for step in reversed(steps):
        if not wanted.isdisjoint(step.writes):
            needed.append(step)
            wanted.update(step.reads)
    return needed[::-1]


def inputs_of(steps: Sequence[Step]) -> list[str]:
    """Return the columns that the steps read before any of them writes one."""
    inputs: dict[str, None] = {}
    for step in reversed(steps):
        inputs = {name: None for name in inputs if name not in step.writes} | dict.fromkeys(step.reads)
    return list(inputs)
