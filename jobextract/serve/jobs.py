"""Finding jobs: a page of those that pass the filters, or one by its id."""

import hashlib
import re
from collections import Counter
from typing import Any

from duckdb import DuckDBPyConnection, DuckDBPyRelation

from jobextract.analysis.measure import comparable_pay
from jobextract.analysis.selection import TESTS, Selection, literals
from jobextract.serve.questions import JobsQuestion
from jobextract.serve.replies import FacetCount, JobsMeta, Refusal
from jobextract.serve.snapshot import LISTED_COLUMNS, SERVED_COLUMNS, Snapshot
from jobextract.serve.words import matches
from jobextract.tables.export import records

FACETS = ("role", "country", "city", "work_mode", "seniority", "employment_type")
FACET_VALUES = 20

_CURSOR = re.compile(r"([0-9a-f]{10})([0-9a-f]{10})([0-9a-f]{1,15})")  # the merge, the filters, the last job's place
_STEP = 1 << 32  # a job's place in the results is its newness, plus a step for each point that its score lacks
_TOP_SCORE = 10_000
_PAY = "pay, salary_annual_min, salary_annual_max, salary_currency, salary_is_estimate"
_NEEDED = ", ".join([*(TESTS[name][0] for name in FACETS), _PAY])  # of every job found; each column costs planning time

Job = dict[str, Any]


def find_jobs(snapshot: Snapshot, question: JobsQuestion) -> tuple[list[Job], JobsMeta]:
    selection, unmatched = question.selection(snapshot.spellings)
    asked = question.model_dump_json(exclude={"cursor", "page_size"})
    merge, filters = _mark(snapshot.tables.key), _mark(asked)
    after = _last_place(question.cursor, merge, filters)
    if question.q.strip():
        snapshot.need_words()
    with snapshot.cursor() as database:
        found = _with_places(database, question.q, _condition(selection, question))
        currency = None
        if question.salary_min is not None:
            found, currency = _paying(found, question.salary_min, selection.currency)
        total, facets = snapshot.remember(asked, lambda: _facets(found))
        rest = found.filter(f"place > {after}").select("place").order("place")
        places = [place for (place,) in rest.limit(question.page_size + 1).fetchall()]
        page = places[: question.page_size]
        jobs = _rows(database, [place % _STEP for place in page])
    return jobs, JobsMeta(
        as_of=snapshot.tables.as_of,
        unmatched=unmatched,
        total_count=total,
        next_cursor=f"{merge}{filters}{page[-1]:x}" if len(places) > len(page) else None,
        facets=facets,
        currency=currency,
    )


def find_job(snapshot: Snapshot, id: str) -> Job | None:
    """By its own id or a posting's, which is what the id of a job that was merged away has become."""
    with snapshot.cursor() as database:
        for (newness,) in database.sql(f"SELECT newness FROM ids WHERE id = {literals([id])}").fetchall():
            [job] = records(database.sql(f"FROM facts WHERE newness = {newness}"))
            long_texts = ", ".join(name for name in SERVED_COLUMNS if name not in job)
            [texts] = records(database.sql(f"SELECT {long_texts} FROM jobs WHERE position = {job['position']}"))
            job |= texts
            return {name: job[name] for name in SERVED_COLUMNS}
    return None


def _condition(selection: Selection, question: JobsQuestion) -> str:
    tests = [selection.condition()]
    if question.posted_after:
        tests.append(f"posted_at >= DATE '{question.posted_after}'")
    return " AND ".join(tests)


def _with_places(database: DuckDBPyConnection, words: str, condition: str) -> DuckDBPyRelation:
    if not words.strip():
        return database.sql(f"SELECT {_NEEDED}, newness AS place FROM facts WHERE {condition}")
    database.execute(f"CREATE TEMPORARY TABLE hits AS {matches(database, words)}")
    return database.sql(f"""
        SELECT {_NEEDED}, ({_TOP_SCORE} - score)::BIGINT * {_STEP} + newness AS place
        FROM facts JOIN hits USING (position) WHERE {condition}
    """)


def _paying(found: DuckDBPyRelation, least: float, currency: str | None) -> tuple[DuckDBPyRelation, str | None]:
    reach = "coalesce(salary_annual_max, salary_annual_min)"
    stated = found.filter("salary_is_estimate IS NOT true AND salary_currency IS NOT NULL")
    paid, currency = comparable_pay(stated.select(f"* REPLACE ({reach} AS pay)"), currency)
    return paid.filter(f"amount >= {least}"), currency


def _facets(found: DuckDBPyRelation) -> tuple[int, dict[str, list[FacetCount]]]:
    """How many jobs there are, and their commonest values. One pass; a list is counted whole, then taken apart."""
    columns = [TESTS[name][0] for name in FACETS]
    # Not `histogram`: DuckDB would run the filters again for each.
    sets = f"SELECT grouping({', '.join(columns)}), count(*), {', '.join(columns)} FROM found GROUP BY GROUPING SETS"
    total, counts = 0, {name: Counter[str]() for name in FACETS}
    groups = found.query("found", f"{sets} ({', '.join(columns)})")
    assert groups is not None  # only a statement without rows gives None
    for left_out, jobs, *values in groups.fetchall():
        total += jobs * (left_out % 2 == 0)  # the groups of the last column hold each job once
        for name, value in zip(FACETS, values, strict=True):
            if value:
                counts[name].update(dict.fromkeys(value if isinstance(value, list) else [value], jobs))
    ordered = {name: sorted(counts[name].items(), key=lambda item: (-item[1], item[0])) for name in FACETS}
    return total, {name: [FacetCount(*item) for item in items[:FACET_VALUES]] for name, items in ordered.items()}


def _rows(database: DuckDBPyConnection, wanted: list[int]) -> list[Job]:
    if not wanted:
        return []
    rows = database.sql(
        f"SELECT newness, {', '.join(LISTED_COLUMNS)} FROM facts WHERE newness IN ({str(wanted)[1:-1]})"
    )
    by_newness = {row.pop("newness"): row for row in records(rows)}
    return [by_newness[newness] for newness in wanted]


def _last_place(cursor: str, merge: str, filters: str) -> int:
    if not cursor:
        return 0
    found = _CURSOR.fullmatch(cursor)
    if not found or found[2] != filters:
        raise Refusal("invalid_cursor", "Pass `meta.next_cursor` unchanged, with the filters that gave it.", "cursor")
    if found[1] != merge:
        message = "A new merge has changed the jobs since this cursor was given. Start again without it."
        raise Refusal("cursor_expired", message, "cursor")
    return int(found[3], 16)


def _mark(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:10]
