"""Groups more full rows than fit in memory. DuckDB's own sort ran out of it at a million ads with their texts."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa

from jobextract.merge.candidates import Numbers
from jobextract.util.limits import MIB

BATCH = 4096  # rows; dealing out fewer at a time costs more for each column than for its values
MOST_BYTES = 256 * MIB  # of waiting rows; beyond it they pass through files


def in_buckets(tables: Iterable[pa.Table], sizes: Numbers, folder: Path) -> Iterator[pa.Table]:
    """Yield the rows of each `bucket` in turn, from 0, as soon as it has its size."""
    missing, due = sizes.tolist(), 0
    waiting: dict[int, list[pa.Table]] = defaultdict(list)
    spilt: dict[int, list[Path]] = defaultdict(list)
    for batch in _in_batches(tables):
        for bucket, rows in _by_bucket(batch):
            waiting[bucket].append(rows)
            missing[bucket] -= len(rows)
        while due < len(missing) and not missing[due]:
            yield pa.concat_tables([*map(_read, spilt.pop(due, ())), *waiting.pop(due, ())]).combine_chunks()
            due += 1
        if sum(rows.get_total_buffer_size() for held in waiting.values() for rows in held) > MOST_BYTES:
            for bucket in sorted(waiting)[len(waiting) // 2 :]:
                path = folder / f"{bucket}-{len(spilt[bucket])}.arrows"
                spilt[bucket].append(_write(pa.concat_tables(waiting.pop(bucket)), path))


def _in_batches(tables: Iterable[pa.Table]) -> Iterator[pa.Table]:
    batch: list[pa.Table] = []
    for table in tables:
        batch.append(table)
        if sum(map(len, batch)) >= BATCH:
            yield pa.concat_tables(batch)
            batch = []
    if batch:
        yield pa.concat_tables(batch)


def _by_bucket(batch: pa.Table) -> Iterator[tuple[int, pa.Table]]:
    buckets = batch["bucket"].to_numpy()
    found, starts = np.unique(buckets, return_index=True)
    if (np.diff(buckets) >= 0).all():
        for bucket, start, end in zip(found.tolist(), starts, [*starts[1:], len(batch)], strict=True):
            yield bucket, batch[start:end]
        return
    batch = batch.combine_chunks()
    for bucket in found.tolist():
        yield bucket, batch.take(np.flatnonzero(buckets == bucket))


def _write(rows: pa.Table, path: Path) -> Path:
    options = pa.ipc.IpcWriteOptions(compression="lz4", use_threads=False)
    with pa.ipc.new_stream(str(path), rows.schema, options=options) as writer:
        writer.write_table(rows)
    return path


def _read(path: Path) -> pa.Table:
    with pa.OSFile(str(path)) as file:
        rows = pa.ipc.open_stream(file).read_all()
    path.unlink()
    return rows
