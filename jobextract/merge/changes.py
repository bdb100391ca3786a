"""Compares a merge's jobs with those of the merge before, to extend the `changes` table."""

from collections.abc import Iterator
from datetime import UTC, datetime

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from duckdb import DuckDBPyConnection
from zlib_ng.zlib_ng import crc32

from jobextract.merge.candidates import Numbers
from jobextract.schema.arrow import arrow_schema, from_parquet, to_parquet
from jobextract.schema.row import ChangeRow, JobRow
from jobextract.workspace.change_log import read_log_files, write_log_files
from jobextract.workspace.store import Store

LOG, STATE = "log.parquet", "jobs.parquet"
# These say when and where a job was seen, so a new value is no edit.
UNLOGGED = ("id", "updated_at", "last_seen", "fetched_at", "fetched_from", "raw_file", "raw_position")
COMPARED = [field for field in arrow_schema(JobRow) if field.name not in UNLOGGED]
KEPT = ["id", "status", "posting_ids", "updated_at"]  # in the state as they are, beside a hash of each column
ENDED = ("closed", "expired")


def _hash(field: pa.Field) -> str:
    """Return SQL for the hash of a column's text. A blank has 0, so a new column edits only where it is filled.

    The hashes are durable, and DuckDB's own hash function may change with its version.
    """
    text = f'"{field.name}"'
    is_filled = f"{text} NOT IN ('[]', '{{}}')" if pa.types.is_nested(field.type) else f"{text} IS NOT NULL"
    return f"CASE WHEN {is_filled} THEN md5_number_lower({text}) >> 32 ELSE 0 END::UINTEGER"


HASHES = {field.name: _hash(field) for field in COMPARED}


class ChangeLog:
    """Takes a merge's jobs batch by batch, and logs how each differs from the job that had its id."""

    def __init__(self, store: Store) -> None:
        self._store = store
        files = read_log_files(store)
        no_state = arrow_schema(JobRow).empty_table().select(KEPT)
        self.before = from_parquet(files[STATE]).combine_chunks() if files else no_state
        for name in (f"hash_{name}" for name in HASHES):
            if name not in self.before.column_names:  # a column that a release has added
                self.before = self.before.append_column(name, [np.zeros(len(self.before), np.uint32)])
        self._log = from_parquet(files[LOG]) if files else arrow_schema(ChangeRow).empty_table()
        self.state_checksum = crc32(files.get(STATE, b""))
        self._numbers = _as_numbers(self.before["id"])
        self._order = self._numbers.argsort()
        self._now = pa.scalar(datetime.now(UTC), arrow_schema(ChangeRow).field("at").type)
        self._states: list[pa.Table] = []
        self._changes: list[pa.Table] = []

    def compare(self, database: DuckDBPyConnection, jobs: pa.Table, places: Numbers) -> pa.Table:
        """Note the changes of the jobs at these places in the table, and return them with `updated_at` filled.

        Columns that they lack are unchanged.
        """
        hashes = _hashes(database, jobs)
        old = self.before.take(self._rows_before(jobs["id"]))
        is_known = old["id"].is_valid().to_numpy()
        differs = np.column_stack(
            [hashes[name].to_numpy() != old[name].fill_null(0).to_numpy() for name in hashes.column_names]
        )
        changed = ~is_known | differs.any(axis=1)
        self._note(
            places[changed],
            jobs["id"].filter(changed),
            list(map(_kind, old["status"].filter(changed).to_pylist(), jobs["status"].filter(changed).to_pylist())),
            list(_field_names((differs & is_known[:, None])[changed], hashes.column_names)),
        )
        updated_at = pc.if_else(changed, self._now, old["updated_at"])
        jobs = jobs.set_column(jobs.schema.get_field_index("updated_at"), "updated_at", updated_at)
        state = {
            name: column
            for table in (old, jobs, hashes)
            for name, column in zip(table.column_names, table.columns, strict=True)
        }
        self._states.append(pa.table({name: state[name] for name in (*KEPT, *(f"hash_{name}" for name in HASHES))}))
        return jobs

    def finish(self) -> pa.Table:
        """Note the ids that are no longer jobs, and return the whole log."""
        self._state = pa.concat_tables(self._states) if self._states else self.before.slice(0, 0)
        ids = self.before["id"]
        gone = ids.filter(pc.invert(pc.is_in(ids, self._state["id"].combine_chunks()))).sort()
        merged = pc.is_in(gone, pc.list_flatten(self._state["posting_ids"]).combine_chunks()).to_pylist()
        kinds = ["merged" if each else "removed" for each in merged]
        self._note(len(self._state) + np.arange(len(gone)), gone, kinds, [[]] * len(gone))
        self._log = self._log.cast(arrow_schema(ChangeRow))
        if self._changes:
            new = pa.concat_tables(self._changes).sort_by("sequence")
            sequence = len(self._log) + 1 + np.arange(len(new))
            self._log = pa.concat_tables([self._log, new.set_column(0, new.field(0), [sequence])])
        return self._log

    def save(self) -> None:
        """Make the log durable. Do it before the tables are published, so that a number once shown is never reused."""
        if self._changes:
            files = {LOG: to_parquet(self._log), STATE: to_parquet(self._state)}
            write_log_files(self._store, files)
            self.state_checksum = crc32(files[STATE])

    def _rows_before(self, ids: pa.ChunkedArray) -> pa.Array:
        """Return each id's row in the state before, or null."""
        if not len(self._order):
            return pa.nulls(len(ids), pa.int64())
        numbers = _as_numbers(ids)
        rows = self._order.take(self._numbers.searchsorted(numbers, sorter=self._order), mode="clip")
        return pa.array(rows, mask=self._numbers[rows] != numbers)

    def _note(self, places: Numbers, ids: pa.ChunkedArray, kinds: list[str], fields: list[list[str]]) -> None:
        """Add changes. Their jobs' places stand in for `sequence` until all are known."""
        if count := len(ids):
            columns = [places, pa.repeat(self._now, count), ids, kinds, fields]
            self._changes.append(pa.table(columns, schema=arrow_schema(ChangeRow)))


def _hashes(database: DuckDBPyConnection, jobs: pa.Table) -> pa.Table:
    """Hash the compared columns that the jobs have. Those without any value are not worth a query's time."""
    names = [name for name in jobs.column_names if name in HASHES]
    filled = [name for name in names if jobs[name].null_count < len(jobs)]
    database.register("compared_jobs", jobs.select(filled))
    query = f"SELECT {', '.join(map(HASHES.__getitem__, filled))} FROM (SELECT COLUMNS(*)::VARCHAR FROM compared_jobs)"
    found = dict(zip(filled, database.sql(query).to_arrow_table().columns, strict=True))
    blank = pa.array(np.zeros(len(jobs), np.uint32))
    return pa.table({f"hash_{name}": found.get(name, blank) for name in names})


def _as_numbers(ids: pa.ChunkedArray) -> Numbers:
    return np.frombuffer(bytes.fromhex("".join(ids.to_pylist())), np.int64)


def _field_names(differs: Numbers, hashes: list[str]) -> Iterator[list[str]]:
    names = [name.removeprefix("hash_") for name in hashes]
    for row in differs:
        yield [names[column] for column in row.nonzero()[0]]


def _kind(old_status: str | None, status: str) -> str:
    if old_status is None:
        return "new"
    if status in ENDED:
        return "edited" if old_status in (status, "closed") else "closed"
    return "reopened" if old_status in ENDED else "edited"
