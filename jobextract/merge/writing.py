"""Writes `postings` and `jobs` block by block, from the unchanged rows of the tables before and freshly assembled ones.

A block without a changed row keeps its encoded columns. Postings lie in the order of import, so new ones
touch no old block.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import reduce
from itertools import pairwise

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyConnection

from jobextract.formats.parquet_splicing import RowGroup, SplicingWriter
from jobextract.merge.blocks import cut_blocks
from jobextract.merge.candidates import Numbers
from jobextract.merge.changes import ChangeLog
from jobextract.merge.earlier_rows import EarlierRows, EarlierTables, known_days
from jobextract.merge.joins import Fill
from jobextract.schema.arrow import arrow_schema, replace_rows, with_version
from jobextract.schema.row import TABLES
from jobextract.util.progress import progress_bar
from jobextract.workspace.store import Store
from jobextract.workspace.tables import Tables

Assemble = Callable[[str, pa.Table], Iterator[pa.Table]]  # from a table's name and some of its facts to their rows

# These change from night to night while the ad does not, so every merge writes them afresh. No join may read them.
NIGHTLY = ("last_seen", "closed_at", "status", "live", "job_id", "merge_reason", "ad_group_id", "updated_at")
FACTS = {
    "postings": """
        SELECT id, job_id, merge_reason, first_seen, last_seen, closed_at, status, live, fingerprint
        FROM posting_facts ORDER BY imported""",
    "jobs": "FROM job_facts ORDER BY job_number",
}


def write_tables(
    database: DuckDBPyConnection,
    store: Store,
    tables: Tables,
    earlier: EarlierTables,
    assemble: Assemble,
    fills: Sequence[Fill],
    log: ChangeLog,
) -> None:
    def logged(name: str, rows: pa.Table, places: Numbers) -> pa.Table:
        return log.compare(database, rows, places) if name == "jobs" and len(rows) else rows

    def fresh_rows(name: str, facts: pa.Table, places: Numbers, days: Numbers) -> Iterator[pa.Table]:
        for batch in assemble(name, facts.take(places)):
            rows = reduce(lambda rows, fill: fill(rows), fills, batch)
            own, places = np.split(places, [len(rows)])
            days[own] = known_days(rows)
            yield logged(name, rows, own)

    for name, query in FACTS.items():
        facts, schema = database.sql(query).to_arrow_table(), arrow_schema(TABLES[name])
        before, fingerprints = earlier.rows[name], facts["fingerprint"].to_numpy()
        sources, days = before.find(fingerprints), np.zeros(len(facts), np.int32)
        kept = np.flatnonzero(sources >= 0)
        days[kept] = before.days[sources[kept]]
        nightly = pa.schema(field for field in schema if field.name in ("id", *NIGHTLY))
        kept_facts = logged(name, facts.select(nightly.names).take(kept).cast(nightly), kept).drop_columns("id")
        queues = RowQueue([kept_facts]), RowQueue(fresh_rows(name, facts, np.flatnonzero(sources < 0), days))
        with store.open(tables.path(name), "wb") as file, progress_bar(f"merge {name}", len(facts), "row") as advance:
            writer = SplicingWriter(file, with_version(schema))
            for block in cut_blocks(facts["id"]):
                writer.write(*_block(sources[block], before, *queues))
                advance(block.stop - block.start)
            writer.finish()
        tables.rows[name] = writer.rows
        earlier.note(name, fingerprints, days)


class RowQueue:
    """Hands out the rows of some tables in pieces of any size."""

    def __init__(self, tables: Iterable[pa.Table]) -> None:
        self._tables, self._rest = iter(tables), pa.table({})

    def pop(self, count: int) -> Iterator[pa.Table]:
        while count:
            rows = self._rest if len(self._rest) else next(self._tables)
            piece, self._rest = rows[:count], rows[count:]
            count -= len(piece)
            yield piece


def _block(
    sources: Numbers, before: EarlierRows, kept_facts: RowQueue, fresh: RowQueue
) -> tuple[pa.Table, RowGroup | None]:
    """Return a block's columns, and the earlier row group that has the rest. A source of -1 is the next fresh row."""
    if not len(kept := np.flatnonzero(sources >= 0)):
        return pa.concat_tables(fresh.pop(len(sources))), None
    nightly = pa.concat_tables(kept_facts.pop(len(kept)))
    if group := before.whole_group(sources):
        return nightly, group
    pieces = (
        piece
        for start, end in _runs(sources)
        for piece in (
            fresh.pop(end - start) if sources[start] < 0 else before.read(sources[start], sources[end - 1] + 1)
        )
    )
    return replace_rows(pa.concat_tables(pieces).combine_chunks(), kept.tolist(), nightly), None


def _runs(sources: Numbers) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each stretch of fresh rows, and of rows that were neighbours before.

    >>> list(_runs(np.array([-1, 0, 1, 3, -1, -1])))
    [(0, 1), (1, 3), (3, 4), (4, 6)]
    """
    shifts = np.where(sources < 0, np.iinfo(np.int32).max, sources - np.arange(len(sources)))
    return pairwise([0, *(np.flatnonzero(np.diff(shifts)) + 1).tolist(), len(sources)])
