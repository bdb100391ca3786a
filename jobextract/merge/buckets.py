"""Sorting more wide rows than fit in memory. DuckDB's own sort ran out of it at a million ads with their texts."""

from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pyarrow as pa


def sorted_buckets(batches: pa.RecordBatchReader, folder: Path) -> Iterator[pa.Table]:
    """The rows of each `bucket` in turn, ordered by `place`. They pass through a file each in `folder`."""
    options = pa.ipc.IpcWriteOptions(compression="lz4", use_threads=False)
    writers: dict[int, pa.RecordBatchStreamWriter] = {}
    with ExitStack() as stack:
        for batch in batches:
            ordered = batch.take(batch["bucket"].to_numpy().argsort())
            found = np.unique(ordered["bucket"].to_numpy(), return_index=True, return_counts=True)
            for bucket, start, count in zip(*(values.tolist() for values in found), strict=True):
                if bucket not in writers:
                    writer = pa.ipc.new_stream(str(folder / f"{bucket}.arrows"), batch.schema, options=options)
                    writers[bucket] = stack.enter_context(writer)
                writers[bucket].write_batch(ordered.slice(start, count))
    for bucket in sorted(writers):
        with pa.OSFile(str(folder / f"{bucket}.arrows")) as file:
            rows = pa.ipc.open_stream(file).read_all().combine_chunks()
        (folder / f"{bucket}.arrows").unlink()
        yield rows.take(rows["place"].to_numpy().argsort())
