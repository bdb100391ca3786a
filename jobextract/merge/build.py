"""Runs one merge, from the derived shards to a new folder of checked tables."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial, reduce
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from duckdb import DuckDBPyConnection

from jobextract.derive.skill_table import list_skills
from jobextract.merge.assemble import assemble
from jobextract.merge.changes import ChangeLog
from jobextract.merge.corrections import Corrections
from jobextract.merge.grouping import group_postings
from jobextract.merge.inputs import MergeInputs
from jobextract.merge.invariants import check_tables
from jobextract.merge.joins import Joiner
from jobextract.merge.removed import find_removed
from jobextract.merge.versions import open_versions, read_sql
from jobextract.schema.arrow import arrow_schema, to_arrow
from jobextract.schema.row import TABLES, SkillRow
from jobextract.util.progress import progress_bar
from jobextract.workspace.database import parquet
from jobextract.workspace.store import Store
from jobextract.workspace.tables import Tables
from jobextract.workspace.vocabulary import vocabulary_folder

MOST_THREADS = 4  # each needs its share of the database's memory
ROW_GROUP = 4096  # what looking up one job must read


def build_tables(
    store: Store, inputs: MergeInputs, corrections: Corrections, joiners: Sequence[Joiner], tables: Tables, cores: int
) -> None:
    """Write and check the files of `tables`, fill in their sizes, and extend the log of changes."""
    cores, log, employer_ids = min(cores, MOST_THREADS), ChangeLog(store), corrections.employer_ids()

    def write(name: str, rows: pa.Table) -> None:
        with store.open(tables.path(name), "wb") as file:
            pq.write_table(rows.cast(arrow_schema(TABLES[name])), file, compression="zstd")
        tables.rows[name] = len(rows)

    with open_versions(store, inputs, cores) as (database, scratch):
        database.execute(read_sql("lifecycle"))
        group_postings(database, corrections, inputs.settings.repost_days, log.before)
        find_removed(database, store, employer_ids)
        database.execute(read_sql("jobs"))
        joiners = [partial(_with_employer_ids, kept=employer_ids), *joiners]
        _write_rows(database, store, tables, joiners, log, scratch, cores)
        for name in ("postings", "jobs"):
            database.execute(f"CREATE VIEW published_{name} AS FROM {parquet(store, [tables.path(name)])}")
        write("companies", database.sql(read_sql("companies")).to_arrow_table())
        check_tables(database)
    write("skills", to_arrow(list_skills(vocabulary_folder(store)), SkillRow))
    write("changes", log.finish())
    log.save()
    tables.sizes = {name: store.size(tables.path(name)) or 0 for name in TABLES}


def _write_rows(
    database: DuckDBPyConnection,
    store: Store,
    tables: Tables,
    joiners: Sequence[Joiner],
    log: ChangeLog,
    scratch: Path,
    cores: int,
) -> None:
    with ExitStack() as stack:
        writers = {}
        for name in ("postings", "jobs"):
            file = stack.enter_context(store.open(tables.path(name), "wb"))
            writers[name] = stack.enter_context(pq.ParquetWriter(file, arrow_schema(TABLES[name]), compression="zstd"))
            tables.rows[name] = 0
        advance = stack.enter_context(progress_bar("merge", len(database.table("posting_facts")), "ad"))
        threads = stack.enter_context(ThreadPoolExecutor(cores))

        def write(name: str, batch: pa.Table) -> None:
            writers[name].write_table(log.compare(database, batch) if name == "jobs" else batch, ROW_GROUP)
            tables.rows[name] += len(batch)

        for batches in assemble(database, scratch, threads):
            joined = [reduce(lambda rows, join: join(rows), joiners, batch) for batch in batches]
            list(threads.map(write, writers, joined))
            advance(len(batches[0]))


def _with_employer_ids(batch: pa.Table, kept: Mapping[str, str]) -> pa.Table:
    ids = pa.array([kept.get(company, company) for company in batch["company_id"].to_pylist()], pa.string())
    return batch.set_column(batch.schema.get_field_index("company_id"), "company_id", ids)
