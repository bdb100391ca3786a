"""Groups more full rows than fit in memory. DuckDB's own sort ran out of it at a million ads with their texts."""

from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pyarrow as pa


def in_buckets(batches: pa.RecordBatchReader, folder: Path) -> Iterator[pa.Table]:
    """Yield the rows of each `bucket` in turn, from 0. All but the first pass through a file in `folder`."""
    options = pa.ipc.IpcWriteOptions(compression="lz4", use_threads=False)
    first: list[pa.RecordBatch] = []
    writers: dict[int, pa.RecordBatchStreamWriter] = {}
    with ExitStack() as stack:
        for bucket, rows in (group for batch in batches for group in _by_bucket(batch)):
            if not bucket:
                first.append(rows)
                continue
            if bucket not in writers:
                writer = pa.ipc.new_stream(str(folder / f"{bucket}.arrows"), rows.schema, options=options)
                writers[bucket] = stack.enter_context(writer)
            writers[bucket].write_batch(rows)
    if first:
        yield pa.Table.from_batches(first).combine_chunks()
        first.clear()
    for bucket in sorted(writers):
        with pa.OSFile(str(folder / f"{bucket}.arrows")) as file:
            rows = pa.ipc.open_stream(file).read_all().combine_chunks()
        (folder / f"{bucket}.arrows").unlink()
        yield rows


def _by_bucket(batch: pa.RecordBatch) -> Iterator[tuple[int, pa.RecordBatch]]:
    buckets = batch["bucket"].to_numpy()
    found = np.unique(buckets).tolist()
    for bucket in found:
        yield bucket, batch if len(found) == 1 else batch.take(np.flatnonzero(buckets == bucket))
