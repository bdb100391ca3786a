"""Finding jobs: a page of those that pass the filters, or one by its id."""

import hashlib
import re
from typing import Any

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyConnection, DuckDBPyRelation
from numpy.typing import NDArray

from jobextract.analysis.measure import comparable_pay
from jobextract.analysis.selection import Selection, literals
from jobextract.outputs.serve.parameters import JobsQuestion
from jobextract.outputs.serve.replies import JobsMeta, Refusal
from jobextract.outputs.serve.snapshot import SERVED_COLUMNS, Snapshot
from jobextract.outputs.serve.word_search import scores
from jobextract.query.views import records

_CURSOR = re.compile(r"([0-9a-f]{10})([0-9a-f]{10})([0-9a-f]{1,15})")  # the merge, the filters, the last job's place
_STEP = 1 << 32  # a job's place in the results is its newness, plus a step for each point that its score lacks
_TOP_SCORE = 10_000

Job = dict[str, Any]
Rows = NDArray[np.int32]  # of `facts`: each job's newness


def find_jobs(snapshot: Snapshot, question: JobsQuestion) -> tuple[list[Job], JobsMeta]:
    selection, unmatched = question.selection(snapshot.spellings)
    asked = question.model_dump_json(exclude={"cursor", "page_size"})
    merge, filters = _mark(snapshot.tables.key), _mark(asked)
    after = _last_place(question.cursor, merge, filters)
    lack = np.zeros(len(snapshot.positions), np.int32)  # by newness
    with snapshot.cursor() as database:
        found = _numbers(database.table("facts").filter(_condition(selection, question)))
        if question.q.strip():
            snapshot.need_words()
            lack = _TOP_SCORE - scores(database, question.q, len(lack))[snapshot.positions]
            found = found[lack[found] < _TOP_SCORE]
        currency = None
        if question.salary_min is not None:
            found, currency = _paying(database, found, question.salary_min, selection.currency)
        places = lack[found].astype(np.int64) * _STEP + found
        rest = places[places > after]
        page = np.sort(rest)[: question.page_size]
        jobs = _rows(database, snapshot.positions[page % _STEP].tolist())
    facets = snapshot.remember(asked, lambda: {name: facet.commonest(found) for name, facet in snapshot.facets.items()})
    return jobs, JobsMeta(
        as_of=snapshot.tables.as_of,
        unmatched=unmatched,
        total_count=len(found),
        next_cursor=f"{merge}{filters}{page[-1]:x}" if len(rest) > len(page) else None,
        facets=facets,
        currency=currency,
    )


def find_job(snapshot: Snapshot, id: str) -> Job | None:
    """By its own id or a posting's, which is what the id of a job that was merged away has become."""
    with snapshot.cursor() as database:
        for (position,) in database.sql(f"SELECT position FROM ids WHERE id = {literals([id])}").fetchall():
            [job] = _rows(database, [position])
            long_texts = ", ".join(name for name in SERVED_COLUMNS if name not in job)
            [texts] = records(database.sql(f"SELECT {long_texts} FROM jobs WHERE position = {position}"))
            job |= texts
            return {name: job[name] for name in SERVED_COLUMNS}
    return None


def _condition(selection: Selection, question: JobsQuestion) -> str:
    tests = [selection.condition()]
    if question.posted_after:
        tests.append(f"posted_at >= DATE '{question.posted_after}'")
    return " AND ".join(tests)


def _paying(database: DuckDBPyConnection, found: Rows, least: float, currency: str | None) -> tuple[Rows, str | None]:
    reach = "coalesce(salary_annual_max, salary_annual_min)"
    stated = database.sql(f"""
        SELECT newness, salary_currency, {reach} AS pay FROM facts
        WHERE salary_is_estimate IS NOT true AND salary_currency IS NOT NULL
    """)
    among = stated.join(database.from_arrow(pa.table({"newness": found})), "newness", "semi")
    paid, currency = comparable_pay(among, currency)
    return _numbers(paid.filter(f"amount >= {least}")), currency


def _numbers(facts: DuckDBPyRelation) -> Rows:
    return np.asarray(facts.select("newness").fetchnumpy()["newness"])


def _rows(database: DuckDBPyConnection, positions: list[int]) -> list[Job]:
    if not positions:
        return []
    rows = database.sql(f"FROM packed.listed WHERE position IN ({str(positions)[1:-1]})")
    by_position = {row.pop("position"): row for row in records(rows)}
    return [by_position[position] for position in positions]


def _last_place(cursor: str, merge: str, filters: str) -> int:
    if not cursor:
        return -1
    found = _CURSOR.fullmatch(cursor)
    if not found or found[2] != filters:
        raise Refusal("invalid_cursor", "Pass `meta.next_cursor` unchanged, with the filters that gave it.", "cursor")
    if found[1] != merge:
        message = "A new merge has changed the jobs since this cursor was given. Start again without it."
        raise Refusal("cursor_expired", message, "cursor")
    return int(found[3], 16)


def _mark(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:10]
