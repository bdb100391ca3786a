"""Finds a page of the jobs that pass the filters, or one job by its id."""

import hashlib
import re
from typing import Any

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyConnection, DuckDBPyRelation
from numpy.typing import NDArray

from jobextract.outputs.serve.parameters import JobsParams
from jobextract.outputs.serve.replies import ApiError, JobsMeta
from jobextract.outputs.serve.snapshot import SERVED_COLUMNS, Snapshot
from jobextract.outputs.serve.word_search import scores
from jobextract.query.selection import condition, literals, with_currency, without
from jobextract.query.views import records

_CURSOR = re.compile(r"([0-9a-f]{10})([0-9a-f]{10})([0-9a-f]{1,15})")  # the merge, the filters, the last job's rank
_STEP = 1 << 32  # a job's rank in the results is its newness, plus a step for each point that its score lacks
_TOP_SCORE = 10_000

Job = dict[str, Any]
Rows = NDArray[np.int32]  # of `facts`: each job's newness


def find_jobs(snapshot: Snapshot, params: JobsParams) -> tuple[list[Job], JobsMeta]:
    """Return one page of the jobs that pass the filters and match `q`, with counts of them all."""
    merge, query = _digest(snapshot.tables.key), _digest(params.model_dump_json(exclude={"cursor", "page_size"}))
    after = _last_rank(params.cursor, merge, query)
    lack = np.zeros(len(snapshot.positions), np.int32)  # by newness
    with snapshot.cursor() as database:
        facts = database.table("facts")
        filters, unmatched = snapshot.speller.spell(params.filters(), facts)
        found = _numbers(facts.filter(condition(without(filters, "salary_min"))))
        if params.q.strip():
            snapshot.ensure_word_index()
            lack = _TOP_SCORE - scores(database, params.q, len(lack))[snapshot.positions]
            found = found[lack[found] < _TOP_SCORE]
        if "salary_min" in filters:  # last, since its default currency is that of the jobs found
            facts = facts.join(database.from_arrow(pa.table({"newness": found})), "newness", "semi")
            filters = with_currency(filters, facts)
            found = _numbers(facts.filter(condition(filters)))
        ranks = lack[found].astype(np.int64) * _STEP + found
        rest = ranks[ranks > after]
        page = np.sort(rest)[: params.page_size]
        jobs = _rows(database, snapshot.positions[page % _STEP].tolist())
    facets = snapshot.cached(
        ("facets", condition(filters), params.q),
        lambda: {name: facet.commonest(found) for name, facet in snapshot.facets.items()},
    )
    return jobs, JobsMeta(
        as_of=snapshot.tables.as_of,
        unmatched=unmatched,
        total_count=len(found),
        next_cursor=f"{merge}{query}{page[-1]:x}" if len(rest) > len(page) else None,
        facets=facets,
        last_sequence=snapshot.last_sequence,
        currency=filters.get("currency") if "salary_min" in filters else None,
    )


def find_job(snapshot: Snapshot, id: str) -> Job:
    """Return the job with this id. A posting's id also finds it, and so does that of a job merged into it."""
    with snapshot.cursor() as database:
        for (position,) in database.sql(f"SELECT position FROM ids WHERE id = {literals([id])}").fetchall():
            [job] = _rows(database, [position])
            long_texts = ", ".join(name for name in SERVED_COLUMNS if name not in job)
            [texts] = records(database.sql(f"SELECT {long_texts} FROM jobs WHERE position = {position}"))
            job |= texts
            return {name: job[name] for name in SERVED_COLUMNS}
        if database.sql(f"FROM former_jobs WHERE job_id = {literals([id])}").fetchall():
            raise ApiError("removed", "This job was removed. Delete your copy of it.", "id")
    raise ApiError("not_found", "No job or posting has this id.", "id")


def _numbers(facts: DuckDBPyRelation) -> Rows:
    return np.asarray(facts.select("newness").fetchnumpy()["newness"])


def _rows(database: DuckDBPyConnection, positions: list[int]) -> list[Job]:
    if not positions:
        return []
    rows = database.sql(f"FROM packed.listed WHERE position IN ({str(positions)[1:-1]})")
    by_position = {row.pop("position"): row for row in records(rows)}
    return [by_position[position] for position in positions]


def _last_rank(cursor: str, merge: str, query: str) -> int:
    if not cursor:
        return -1
    found = _CURSOR.fullmatch(cursor)
    if not found or found[2] != query:
        raise ApiError("invalid_cursor", "Pass `meta.next_cursor` unchanged, with the filters that gave it.", "cursor")
    if found[1] != merge:
        message = "A new merge has changed the jobs since this cursor was given. Start again without it."
        raise ApiError("cursor_expired", message, "cursor")
    return int(found[3], 16)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:10]
