"""Cuts a table into blocks: its row groups, which a later merge copies where they are unchanged."""

from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc

FEWEST, MOST = 2048, 6144  # rows; looking up a job reads a whole block


def cut_blocks(ids: pa.ChunkedArray) -> Iterator[slice]:
    """Yield each block's rows. A block ends before the lowest id in reach, so one more row moves no later cut."""
    start = 0
    while len(ids) - start > MOST:
        reach = ids[start + FEWEST : start + MOST + 1]
        yield slice(start, start := start + FEWEST + pc.index(reach, pc.min(reach)).as_py())
    if len(ids):
        yield slice(start, len(ids))
