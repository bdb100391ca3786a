"""Shows a run's progress: bars on a terminal, and lines through the `jobextract` logger."""

import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

log = logging.getLogger("jobextract")


@contextmanager
def progress_bar(label: str, total: int | None, unit: str = "shard") -> Iterator[Callable[[int], object]]:
    """Yield a function that advances the bar by so many units."""
    if total == 0 or not sys.stderr.isatty():
        yield lambda _: None
        return
    from tqdm import tqdm

    with tqdm(desc=label, total=total, unit=unit, leave=False) as bar:
        yield bar.update
