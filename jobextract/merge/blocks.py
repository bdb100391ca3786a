"""Cuts a table into blocks: its row groups, which a later merge copies where they are unchanged."""

from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc

MOST_ROWS = {"postings": 6144, "jobs": 3072}  # looking up a row reads its whole block


def cut_blocks(ids: pa.ChunkedArray, most: int) -> Iterator[slice]:
    """Yield each block's rows. A block ends before the lowest id in reach, so one more row moves no later cut."""
    start, fewest = 0, most // 3
    while len(ids) - start > most:
        reach = ids[start + fewest : start + most + 1]
        yield slice(start, start := start + fewest + pc.index(reach, pc.min(reach)).as_py())
    if len(ids):
        yield slice(start, len(ids))
