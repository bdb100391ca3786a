"""Implements `release`, which freezes the tables as a Frictionless data package that can be published and cited."""

import re
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any

import msgspec
import pyarrow as pa
import pyarrow.compute as pc
from duckdb import DuckDBPyRelation

from jobextract.extract.addresses import has_email
from jobextract.lexicon import fold
from jobextract.merge.inputs import MergeSettings
from jobextract.outputs.release.columns import LOCAL_PATH, released_columns
from jobextract.outputs.release.provenance import InputRow, input_rows, source_entries
from jobextract.outputs.release.tables import resources, write_table
from jobextract.pipeline.cache_keys import STAGE_CODE, core_key, key_of
from jobextract.pipeline.run import Run
from jobextract.query.companies import companies_of
from jobextract.query.selection import column_list, filter_errors, load_table
from jobextract.query.views import BATCH, open_tables
from jobextract.schema import Json
from jobextract.schema.arrow import to_arrow
from jobextract.schema.row import TABLES
from jobextract.util.errors import UsageError
from jobextract.workspace.finding import require_workspace
from jobextract.workspace.store import Store, is_address
from jobextract.workspace.tables import require_tables

RECORDS: dict[str, type] = {name: TABLES[name] for name in ("jobs", "postings", "companies", "skills")}
RECORDS["inputs"] = InputRow
TO_JOBS = {"fields": ["job_id"], "reference": {"resource": "jobs", "fields": ["id"]}}
KEYS: dict[str, Json] = {
    "jobs": {"primaryKey": ["id"]},
    "postings": {"primaryKey": ["id"], "foreignKeys": [TO_JOBS]},
    "companies": {"primaryKey": ["company_id"]},
}
JOBS, POSTINGS = "FROM jobs WHERE id IN (FROM chosen)", "FROM postings WHERE job_id IN (FROM chosen)"
ABOUT = (
    "Job ads as one row a vacancy, without their text. Values were read from the ads by rules and models, and can be "
    "wrong. In the CSV files a list is JSON, an empty cell is null, times are UTC, and a text that a spreadsheet would "
    "run as a formula has an apostrophe before it."
)


def release(
    store: Store, running: AbstractContextManager[Run], place: str, title: str | None, filters: Mapping[str, Any]
) -> Json:
    """Merge, so that the tables are of this version and these inputs, and write the folder whole or not at all."""
    require_workspace(store)
    folder = Path(place).expanduser().resolve()
    if is_address(place):
        raise UsageError("A release goes to a folder on this machine. Upload it afterwards.")
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise UsageError(f"{place} exists, and a release is never changed. Name a new folder.")
    with running as run, filter_errors():
        run.merge()
        chosen = load_table(store, "jobs", filters, "id").to_arrow_table()
        if not len(chosen):
            raise UsageError("No job passes the filters, so there is nothing to release.")
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".jobextract-") as scratch:
            (draft := Path(scratch, "release")).mkdir()
            rows, postings = _write_tables(store, draft, chosen)
            package = _package(run, draft, title or folder.name, filters, postings)
            (draft / "datapackage.json").write_bytes(msgspec.json.format(msgspec.json.encode(package), indent=2))
            if folder.exists():
                folder.rmdir()
            draft.rename(folder)
    return {"rows": rows, "problems": run.report.problems}


def _write_tables(store: Store, folder: Path, chosen: pa.Table) -> tuple[dict[str, int], dict[str, int]]:
    """Return the rows of each table, and the postings of each source."""
    rows = {}

    def write(name: str, batches: Iterable[pa.RecordBatch]) -> None:
        rows[name] = write_table(folder, name, list(released_columns(RECORDS[name])), batches)

    with open_tables(store) as database:
        database.register("chosen", chosen)
        for name, job_id in ("jobs", "id"), ("postings", "job_id"):
            table = database.table(name)
            is_chosen = pc.is_in(table.select(job_id).to_arrow_table()[0], chosen["id"]).combine_chunks()
            write(name, _filtered(_batches(name, table), is_chosen))
        write("companies", _batches("companies", database.sql(companies_of(JOBS, POSTINGS))))
        write("skills", _batches("skills", database.table("skills")))
        postings = dict(database.sql(f"SELECT source, count(*) FROM ({POSTINGS}) GROUP BY 1 ORDER BY 1").fetchall())
    write("inputs", to_arrow(list(input_rows(store, postings)), InputRow).to_batches())
    return rows, postings


def _batches(name: str, rows: DuckDBPyRelation) -> pa.RecordBatchReader:
    names = column_list(column.name for column in released_columns(RECORDS[name]))
    return rows.select(names).to_arrow_reader(4 * BATCH)


def _filtered(batches: Iterable[pa.RecordBatch], is_kept: pa.BooleanArray) -> Iterator[pa.RecordBatch]:
    """Yield the kept rows in their order. A join would shuffle them, and a sort would hold them all in memory."""
    for batch in batches:
        own, is_kept = is_kept[: len(batch)], is_kept[len(batch) :]
        if own.true_count:
            yield batch.filter(own)


def _package(run: Run, folder: Path, title: str, filters: Mapping[str, Any], postings: dict[str, int]) -> Json:
    described = []
    for name, record in RECORDS.items():
        about = (record.__doc__ or "").partition(": ")[2].capitalize()
        described += resources(folder, name, list(released_columns(record)), about, KEYS.get(name, {}))
    return {
        "name": re.sub(r"[^a-z0-9._]+", "-", fold(title)).strip("-") or "job-ads",
        "title": title,
        "description": ABOUT,
        "created": datetime.now(UTC).replace(microsecond=0),
        "software": {
            "name": "jobextract",
            "version": version("jobextract"),
            "code": key_of(*map(core_key, STAGE_CODE)),
        },
        "as_of": require_tables(run.store).as_of,
        "filters": {name: _recorded(value) for name, value in filters.items()},
        "settings": run.config.section("merge", MergeSettings),
        "sources": source_entries(run.store, postings),
        "resources": described,
    }


def _recorded(value: Any) -> Any:
    """Return a filter's value as JSON can hold it. A condition may name one of the user's files."""
    if isinstance(value, list | tuple | set):
        return list(map(_recorded, value))
    if value is None or isinstance(value, int | float):
        return value
    return "(left out)" if LOCAL_PATH.search(str(value)) or has_email(str(value)) else str(value)
