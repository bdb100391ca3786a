"""Writes `postings` and `jobs` block by block, from the unchanged rows of the tables before and freshly assembled ones.

Postings lie in the order of import, so that new ones touch no old block.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import reduce
from itertools import pairwise
from typing import TypeAlias

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyConnection

from jobextract.formats.parquet_splicing import Piece, SplicingWriter
from jobextract.merge.blocks import MOST_ROWS, cut_blocks
from jobextract.merge.candidates import Numbers
from jobextract.merge.changes import ChangeLog
from jobextract.merge.earlier_rows import EarlierTables, known_days
from jobextract.merge.joins import Fill
from jobextract.schema.arrow import arrow_schema, with_version
from jobextract.schema.row import TABLES
from jobextract.util.progress import progress_bar
from jobextract.workspace.store import Store
from jobextract.workspace.tables import Tables

Assemble = Callable[[str, pa.Table], Iterator[pa.Table]]  # from a table's name and some of its facts to their rows
Block: TypeAlias = tuple[list[Piece], pa.Table]  # with its nightly columns

# These change from night to night while the ad does not, so every merge writes them afresh. No join may read them.
NIGHTLY = ("last_seen", "closed_at", "status", "live", "job_id", "merge_reason", "ad_group_id", "updated_at")
LONG_TEXTS = ("description", "description_html")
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
    for name, query in FACTS.items():
        facts, schema = database.sql(query).to_arrow_table(), arrow_schema(TABLES[name])
        before, fingerprints = earlier.rows[name], facts["fingerprint"].to_numpy()
        sources, days = before.find(fingerprints), np.zeros(len(facts), np.int64)
        kept, changed = np.flatnonzero(sources >= 0), np.flatnonzero(sources < 0)
        days[kept] = before.days[sources[kept]]
        nightly = pa.schema(field for field in schema if field.name in ("id", *NIGHTLY))
        kept_facts = facts.select(nightly.names).take(kept).cast(nightly)
        batches = _filled(assemble(name, facts.take(changed)), fills, changed, days)
        if name == "jobs":
            kept_facts = log.compare(database, kept_facts, kept) if len(kept) else kept_facts
            batches = ((log.compare(database, rows, places), places) for rows, places in batches)
        queues = RowQueue([kept_facts]), RowQueue(rows for rows, _ in batches)
        blocks = (_block(sources[rows], *queues) for rows in cut_blocks(facts["id"], MOST_ROWS[name]))
        with store.open(tables.path(name), "wb") as file, progress_bar(f"merge {name}", len(facts), "row") as advance:
            _write_blocks(SplicingWriter(file, with_version(schema), LONG_TEXTS, before.file), blocks, advance)
        tables.rows[name] = len(facts)
        earlier.note(name, fingerprints, days)


def _write_blocks(writer: SplicingWriter, blocks: Iterable[Block], advance: Callable[[int], object]) -> None:
    """Encode each block while the next is assembled."""
    with ThreadPoolExecutor(1) as thread:
        writing = thread.submit(lambda: None)
        for pieces, nightly in blocks:
            writing.result()
            writing = thread.submit(writer.write, pieces, nightly)
            advance(len(nightly))
        writing.result()
    writer.finish()


def _filled(
    batches: Iterable[pa.Table], fills: Sequence[Fill], places: Numbers, days: Numbers
) -> Iterator[tuple[pa.Table, Numbers]]:
    """Yield each batch with the joined data, and its places in the table. Set those places' `days`."""
    for batch in batches:
        rows = reduce(lambda rows, fill: fill(rows), fills, batch)
        own, places = np.split(places, [len(rows)])
        days[own] = known_days(rows)
        yield rows, own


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


def _block(sources: Numbers, kept_facts: RowQueue, fresh: RowQueue) -> Block:
    """Return the block with these rows of the earlier table. A source of -1 stands for the next fresh row."""
    pieces: list[Piece] = []
    facts: list[pa.Table] = []
    for start, end in _runs(sources):
        rows = list((fresh if sources[start] < 0 else kept_facts).pop(end - start))
        pieces += rows if sources[start] < 0 else [range(sources[start], sources[end - 1] + 1)]
        facts += rows
    nightly = [name for name in facts[0].column_names if name in NIGHTLY]
    return pieces, pa.concat_tables(each.select(nightly) for each in facts).combine_chunks()


def _runs(sources: Numbers) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each stretch of fresh rows, and of rows that were neighbours before.

    >>> list(_runs(np.array([-1, 0, 1, 3, -1, -1])))
    [(0, 1), (1, 3), (3, 4), (4, 6)]
    """
    shifts = np.where(sources < 0, np.iinfo(np.int32).max, sources - np.arange(len(sources)))
    return pairwise([0, *(np.flatnonzero(np.diff(shifts)) + 1).tolist(), len(sources)])
