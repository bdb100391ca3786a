"""One merge, from the derived shards to a new folder of checked tables."""

import errno
import tempfile
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from datetime import datetime
from functools import partial, reduce
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
from duckdb import DuckDBPyConnection

from jobextract.extract.sightings import Sighting
from jobextract.merge.assemble import assemble
from jobextract.merge.corrections import Corrections
from jobextract.merge.grouping import group_postings
from jobextract.merge.inputs import DerivedFile, MergeInputs
from jobextract.merge.invariants import check_tables
from jobextract.merge.joins import Joiner
from jobextract.merge.parts import PART_OF, PARTS
from jobextract.merge.signature import Signature
from jobextract.schema import Row
from jobextract.schema.arrow import arrow_schema
from jobextract.schema.row import TABLES
from jobextract.util.progress import progress_bar
from jobextract.workspace.database import connect, parquet
from jobextract.workspace.store import Store
from jobextract.workspace.tables import Tables

MEGABYTES = 1400  # for the database, up to a million ads and for each million more; beyond it, it spills to disk
MOST_THREADS = 4  # each needs its share of that memory
ROW_GROUP = 4096  # what looking up one job must read
ROWS_A_FILE = 1 << 20  # far above a shard's; it makes a version's number of its file and row


def build_tables(
    store: Store, inputs: MergeInputs, corrections: Corrections, joiners: Sequence[Joiner], tables: Tables, cores: int
) -> None:
    """Write and check the files of `tables`, and fill in their sizes."""
    cores = min(cores, MOST_THREADS)
    memory = f"{MEGABYTES * max(1, tables.versions / 1e6):.0f}MB"
    try:
        with (
            _spill_folder(store) as spill,
            closing(connect(store, memory_limit=memory, temp_directory=spill, threads=cores)) as database,
        ):
            _declare_inputs(database, store, inputs, tables)
            database.execute(_sql("postings") + _sql("lifecycle"))
            group_postings(database, corrections, inputs.settings.repost_days)
            database.execute(_sql("jobs"))
            joins: list[Joiner] = [partial(_with_employer_ids, kept=corrections.employer_ids()), *joiners]
            _write_rows(database, store, tables, joins, Path(spill), cores)
            for name in ("postings", "jobs"):
                database.execute(f"CREATE VIEW published_{name} AS FROM {parquet(store, [tables.path(name)])}")
            companies = database.sql(_sql("companies")).to_arrow_table().cast(arrow_schema(TABLES["companies"]))
            with store.open(tables.path("companies"), "wb") as file:
                pq.write_table(companies, file, compression="zstd")
            tables.rows["companies"] = len(companies)
            check_tables(database)
    except (duckdb.IOException, duckdb.OutOfMemoryException) as error:
        full = "space" in str(error) or "max_temp_directory_size" in str(error)
        if not full and isinstance(error, duckdb.OutOfMemoryException):
            raise MemoryError from error
        raise OSError(errno.ENOSPC if full else errno.EIO, str(error).splitlines()[0], str(store)) from error
    tables.sizes = {name: store.size(tables.path(name)) or 0 for name in TABLES}


def _spill_folder(store: Store) -> tempfile.TemporaryDirectory[str]:
    """In a local workspace, since the system's temporary folder is often small."""
    if not store.is_local:
        return tempfile.TemporaryDirectory()
    store.remove("cache/spill")  # what a killed merge left
    return tempfile.TemporaryDirectory(dir=store.make_folder("cache/spill"))


def _sql(name: str) -> str:
    return (Path(__file__).parent / "sql" / f"{name}.sql").read_text("utf-8")


def _declare_inputs(database: DuckDBPyConnection, store: Store, inputs: MergeInputs, tables: Tables) -> None:
    as_of: datetime | None = tables.as_of
    database.execute("SET VARIABLE as_of = ?::TIMESTAMPTZ", [as_of and as_of.isoformat()])
    database.execute(f"SET VARIABLE live_days = {inputs.settings.live_days}; SET VARIABLE versions = {tables.versions}")
    database.register("no_sightings", arrow_schema(Sighting).empty_table())
    sightings = parquet(store, inputs.sightings) if inputs.sightings else "no_sightings"
    database.execute(f"CREATE TABLE sightings AS FROM {sightings}")

    database.register("files", _files(inputs.files))
    numbering = [("file_index", pa.int64()), ("file_row_number", pa.int64())]
    database.register("no_rows", pa.schema([*arrow_schema(Row), *arrow_schema(Signature), *numbering]).empty_table())
    shards = parquet(store, (file.path for file in inputs.files)) if inputs.files else "no_rows"
    database.execute(f"""
        CREATE VIEW rows AS
        SELECT *,
            hash({", ".join(part.grade for part in PARTS)}) AS grades,
            {PARTS[PART_OF["description"]].grade} AS text_grade
        FROM (SELECT *, file_index::BIGINT AS file, file * {ROWS_A_FILE} + file_row_number AS version FROM {shards})
        JOIN files USING (file)
    """)


def _files(files: Sequence[DerivedFile]) -> pa.Table:
    return pa.table(
        {
            "file": pa.array(range(len(files)), pa.int64()),
            "saved_at": pa.array([file.saved_at for file in files], pa.timestamp("us", "UTC")),
            "from_employer": pa.array([file.from_employer for file in files], pa.bool_()),
        }
    )


def _write_rows(
    database: DuckDBPyConnection,
    store: Store,
    tables: Tables,
    joins: Sequence[Joiner],
    scratch: Path,
    cores: int,
) -> None:
    total = database.execute("SELECT count(*) FROM postings").fetchall()[0][0]
    with ExitStack() as stack:
        writers = {}
        for name in ("postings", "jobs"):
            file = stack.enter_context(store.open(tables.path(name), "wb"))
            writers[name] = stack.enter_context(pq.ParquetWriter(file, arrow_schema(TABLES[name]), compression="zstd"))
            tables.rows[name] = 0
        advance = stack.enter_context(progress_bar("merge", total, "ad"))
        threads = stack.enter_context(ThreadPoolExecutor(cores))

        def write(name: str, batch: pa.Table) -> None:
            writers[name].write_table(batch, ROW_GROUP)
            tables.rows[name] += len(batch)

        for batches in assemble(database, scratch, threads):
            joined = [reduce(lambda rows, join: join(rows), joins, batch) for batch in batches]
            list(threads.map(write, writers, joined))
            advance(len(batches[0]))


def _with_employer_ids(batch: pa.Table, kept: Mapping[str, str]) -> pa.Table:
    ids = pa.array([kept.get(company, company) for company in batch["company_id"].to_pylist()], pa.string())
    return batch.set_column(batch.schema.get_field_index("company_id"), "company_id", ids)
