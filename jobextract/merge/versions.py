"""Opens a merge's inputs in DuckDB, and builds the table of every version of every posting."""

import errno
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from duckdb import DuckDBPyConnection

from jobextract.extract.sightings import Sighting
from jobextract.merge.candidates import Numbers
from jobextract.merge.inputs import DerivedFile, MergeInputs, Misdated
from jobextract.merge.signature import Signature
from jobextract.merge.summaries import SUMMARY, update_summaries
from jobextract.schema import Row
from jobextract.schema.arrow import arrow_schema, to_arrow
from jobextract.util.limits import MIB
from jobextract.workspace.database import connect, parquet
from jobextract.workspace.store import Store

MEGABYTES = 1400  # for the database, up to a million ads and for each million more; beyond it, it spills to disk
KEPT_BYTES = 100 * MIB
ROWS_A_FILE = 1 << 20  # far above a shard's; it makes a version's number of its file and row

# An employer's own text that trails off is as written, and so is what looks like a login page in its system's reply.
IS_WHOLE = """
    is_captured AND CASE description_quality WHEN 'truncated' THEN own WHEN 'wall' THEN own AND has_board ELSE true END
"""


def read_sql(name: str) -> str:
    return (Path(__file__).parent / "sql" / f"{name}.sql").read_text("utf-8")


@contextmanager
def open_versions(store: Store, inputs: MergeInputs, threads: int) -> Iterator[tuple[DuckDBPyConnection, Path]]:
    """Yield a database with `rows`, `sightings` and the tables of postings.sql, and a folder for scratch files."""
    memory = f"{MEGABYTES * max(1, inputs.versions / 1e6):.0f}MB"
    try:
        with (
            _spill_folder(store) as spill,
            closing(connect(store, memory_limit=memory, temp_directory=spill, threads=threads)) as database,
        ):
            # Otherwise the shards' bytes would fill all the memory that the database may have.
            database.execute(f"SET enable_external_file_cache = {not store.is_local}")
            _declare_inputs(database, store, inputs)
            database.execute(read_sql("postings"))
            yield database, Path(spill)
    except (duckdb.IOException, duckdb.OutOfMemoryException) as error:
        full = "space" in str(error) or "max_temp_directory_size" in str(error)
        if not full and isinstance(error, duckdb.OutOfMemoryException):
            raise MemoryError from error
        raise OSError(errno.ENOSPC if full else errno.EIO, str(error).splitlines()[0], str(store)) from error


class VersionReader:
    """Reads whole versions from the shards. Both tables need them, so the first shards are kept for the second."""

    def __init__(self, store: Store, files: Sequence[DerivedFile], columns: Sequence[str]) -> None:
        self._store, self._files, self._columns = store, files, columns
        self._kept: dict[int, pa.Table] = {}
        self._room = KEPT_BYTES

    def __call__(self, versions: Numbers) -> Iterator[pa.Table]:
        """Yield these versions, which must be in order, a file at a time."""
        file_of, rows = np.divmod(versions, ROWS_A_FILE)
        numbers, starts = np.unique(file_of, return_index=True)
        for number, wanted in zip(numbers.tolist(), np.split(rows, starts[1:]), strict=True):
            table = self._kept.pop(number) if number in self._kept else self._read(number)
            yield table if len(wanted) == len(table) else table.take(wanted)

    def _read(self, number: int) -> pa.Table:
        content = pa.BufferReader(self._store.read(self._files[number].path))
        table = pq.ParquetFile(content, pre_buffer=False).read(self._columns, use_threads=False)
        self._room -= table.get_total_buffer_size()
        if self._room > 0:
            self._kept[number] = table
        return table


def dispensable_versions(store: Store, inputs: MergeInputs) -> set[tuple[str, int, str]]:
    """Return the raw file, position and posting id of each version without which the tables are the same."""
    query = """
        SELECT raw_file, raw_position, id FROM versions
        GROUP BY ALL HAVING NOT bool_or(version IN (
            SELECT version FROM needed
            UNION SELECT min(version) FROM versions GROUP BY id, url_raw
            UNION SELECT arg_min(version, recency) FROM versions GROUP BY id
            UNION SELECT version FROM versions WHERE id IN (SELECT id FROM versions WHERE noticed_at IS NOT NULL)
        ))
    """
    with open_versions(store, inputs, 1) as (database, _):
        return set(database.execute(query).fetchall())


def _spill_folder(store: Store) -> tempfile.TemporaryDirectory[str]:
    """Make the folder within a local workspace, since the system's temporary folder is often small."""
    if not store.is_local:
        return tempfile.TemporaryDirectory()
    store.remove("cache/spill")  # what a killed merge left
    return tempfile.TemporaryDirectory(dir=store.make_folder("cache/spill"))


def _declare_inputs(database: DuckDBPyConnection, store: Store, inputs: MergeInputs) -> None:
    database.execute("SET VARIABLE as_of = ?::TIMESTAMPTZ", [inputs.as_of and inputs.as_of.isoformat()])
    database.execute(f"SET VARIABLE live_days = {inputs.settings.live_days}; SET VARIABLE versions = {inputs.versions}")
    database.register("no_sightings", arrow_schema(Sighting).empty_table())
    sightings = parquet(store, inputs.sightings) if inputs.sightings else "no_sightings"
    database.execute(f"CREATE TABLE sightings AS FROM {sightings}")

    summaries = update_summaries(database, store, inputs)
    database.register("files", _files(inputs.files, list(summaries.values())))
    hidden = [("partial", pa.bool_()), ("file_index", pa.int64()), ("file_row_number", pa.int64())]
    database.register("no_rows", pa.schema([*arrow_schema(Row), *arrow_schema(Signature), *hidden]).empty_table())
    shards = parquet(store, (file.path for file in inputs.files)) if inputs.files else "no_rows"
    summarised = parquet(store, summaries) if summaries else f"({SUMMARY}, file_index FROM no_rows)"
    database.execute(f"""
        CREATE VIEW sketches AS
        SELECT file_index::BIGINT * {ROWS_A_FILE} + file_row_number AS version, text_sketch FROM {shards};
        CREATE VIEW summaries AS SELECT file_index::BIGINT AS summary, * FROM {summarised}
    """)
    if inputs.misdated:
        database.register("misdated", to_arrow(inputs.misdated, Misdated))
        database.execute(read_sql("clock"))
    database.execute(f"""
        CREATE VIEW rows AS
        SELECT *,
            file * {ROWS_A_FILE} + row_in_file AS version,
            own_site OR from_employer AS own,
            coalesce({IS_WHOLE}, false) AS whole
        FROM {"corrected_summaries" if inputs.misdated else "summaries"} JOIN files USING (summary, shard)
    """)


def _files(files: Sequence[DerivedFile], summary_sizes: Sequence[int]) -> pa.Table:
    return pa.table(
        {
            "file": pa.array(range(len(files)), pa.int64()),
            "summary": np.repeat(np.arange(len(summary_sizes)), summary_sizes),
            "shard": pa.array([shard for size in summary_sizes for shard in range(size)], pa.int64()),
            "path": pa.array([file.path for file in files], pa.string()),
            "saved_at": pa.array([file.saved_at for file in files], pa.timestamp("us", "UTC")),
            "from_employer": pa.array([file.from_employer for file in files], pa.bool_()),
        }
    )
