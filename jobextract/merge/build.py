"""Runs one merge, from the derived shards to a new folder of checked tables."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from functools import partial

import pyarrow as pa
import pyarrow.parquet as pq

from jobextract.derive.skill_table import list_skills
from jobextract.merge.assemble import SHARD_COLUMNS, assemble
from jobextract.merge.changes import ChangeLog
from jobextract.merge.corrections import Corrections
from jobextract.merge.earlier_rows import EarlierTables
from jobextract.merge.field_corrections import FieldCorrections
from jobextract.merge.grouping import group_postings
from jobextract.merge.inputs import MergeInputs
from jobextract.merge.invariants import check_tables
from jobextract.merge.joins import Fill, Joiner
from jobextract.merge.removed import find_removed
from jobextract.merge.versions import VersionReader, open_versions, read_sql
from jobextract.merge.writing import write_tables
from jobextract.schema.arrow import arrow_schema, to_arrow, with_version
from jobextract.schema.row import TABLES, SkillRow
from jobextract.workspace.database import parquet
from jobextract.workspace.store import Store
from jobextract.workspace.tables import Tables
from jobextract.workspace.vocabulary import vocabulary_folder

MOST_THREADS = 4  # each needs its share of the database's memory


def build_tables(
    store: Store, inputs: MergeInputs, corrections: Corrections, joiners: Sequence[Joiner], tables: Tables, cores: int
) -> None:
    """Write and check the files of `tables`, fill in their sizes, and extend the log of changes."""
    cores, log, employer_ids = min(cores, MOST_THREADS), ChangeLog(store), corrections.employer_ids()

    def write(name: str, rows: pa.Table) -> None:
        with store.open(tables.path(name), "wb") as file:
            pq.write_table(rows.cast(with_version(arrow_schema(TABLES[name]))), file, compression="zstd")
        tables.rows[name] = len(rows)

    with open_versions(store, inputs, cores) as (database, scratch), ExitStack() as files:
        database.execute(read_sql("lifecycle"))
        group_postings(database, store, inputs, corrections, log.before)
        corrected = FieldCorrections(database, store, corrections)
        find_removed(database, store, employer_ids)
        database.execute(read_sql("jobs"))
        corrected.correct_facts()
        fills: list[Fill] = [corrected, partial(_with_employer_ids, kept=employer_ids), *joiners, corrected]
        earlier = EarlierTables(store, inputs.recipe, joiners, log.state_checksum, files)
        read = VersionReader(store, inputs.files, SHARD_COLUMNS)
        assembled = partial(assemble, database, read=read, scratch=scratch)
        write_tables(database, store, tables, earlier, assembled, fills, log)
        database.execute("SET parquet_metadata_cache = true")  # each check would read the long footers again
        for name in ("postings", "jobs"):
            database.execute(f"CREATE VIEW published_{name} AS FROM {parquet(store, [tables.path(name)])}")
        write("companies", database.sql(read_sql("companies")).to_arrow_table())
        check_tables(database)
    write("skills", to_arrow(list_skills(vocabulary_folder(store)), SkillRow))
    write("changes", log.finish())
    log.save()
    earlier.save(tables, log.state_checksum)
    tables.sizes = {name: store.size(tables.path(name)) or 0 for name in TABLES}


def _with_employer_ids(batch: pa.Table, kept: Mapping[str, str]) -> pa.Table:
    ids = pa.array([kept.get(company, company) for company in batch["company_id"].to_pylist()], pa.string())
    return batch.set_column(batch.schema.get_field_index("company_id"), "company_id", ids)
