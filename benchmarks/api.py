"""Times each endpoint over HTTP on a million jobs, beside the bare DuckDB query for the same answer.

The jobs are a workspace's own, repeated with other ids, employers and dates into LARGE, which later runs reuse.
Times are CPU time over all threads. Nothing that the server remembers is used, except in the last column.
Run: python benchmarks/api.py WORKSPACE LARGE [JOBS]
"""

import logging
import random
import resource
import socket
import statistics
import sys
import time
from collections.abc import Callable
from http.client import HTTPConnection
from threading import Thread
from urllib.parse import urlencode

import pyarrow.parquet as pq
import uvicorn

from jobextract import Workspace
from jobextract.analysis.selection import literals
from jobextract.serve.server import create_app
from jobextract.serve.snapshot import LISTED_COLUMNS, Snapshot
from jobextract.serve.words import matches
from jobextract.workspace.lock import writing
from jobextract.workspace.tables import Tables, publish, published, require_tables

ROUNDS = 20
ROW_GROUP = 2048  # about what a merge writes


def multiply(seed: Workspace, large: Workspace, jobs: int) -> None:
    tables, rows = require_tables(seed.store), seed.load().to_arrow_table()
    made = Tables(folder="1", key=f"{jobs} jobs", as_of=tables.as_of, versions=jobs, rows={"jobs": jobs}, sizes={})
    with writing(large.store):
        with (
            large.store.open(made.path("jobs"), "wb") as file,
            pq.ParquetWriter(file, rows.schema, compression="zstd") as writer,
        ):
            for start in range(0, jobs, len(rows)):
                varied = seed.load().select(f"""
                    left(md5(id || {start}), 16) AS id,
                    [left(md5(posting || {start}), 16) FOR posting IN posting_ids] AS posting_ids,
                    left(md5(company_id || {start}), 16) AS company_id,
                    posted_at - (hash(id, {start}) % 365)::INTEGER AS posted_at
                """)
                copy, columns = rows, varied.to_arrow_table()
                for name in columns.column_names:
                    copy = copy.set_column(rows.column_names.index(name), name, columns[name])
                writer.write_table(copy.slice(0, jobs - start), ROW_GROUP)
        made.sizes["jobs"] = large.store.size(made.path("jobs")) or 0
        publish(large.store, made)


def job_list(condition: str, source: str = "facts", order: str = "newness") -> str:
    """The count with facets, and the first page."""
    facets = "role, country, city, work_mode, seniority, employment_types"
    return f"""
        SELECT {facets}, count(*) FROM {source} WHERE {condition} GROUP BY GROUPING SETS ({facets});
        SELECT {", ".join(LISTED_COLUMNS)} FROM {source} WHERE {condition} ORDER BY {order} LIMIT 20
    """


def cases(snapshot: Snapshot) -> dict[str, Callable[[], tuple[str, str]]]:
    """For each case, a function that draws a request and the bare SQL for it, over the server's own tables."""
    database, dice = snapshot.cursor(), random.Random(1)
    known = "role IS NOT NULL AND country IS NOT NULL AND company_id IS NOT NULL AND len(skills) > 0"
    drawn = f"SELECT * FROM (FROM facts WHERE {known}) USING SAMPLE 200 ROWS (reservoir, 1)"
    jobs = database.sql(drawn).to_arrow_table().to_pylist()

    def filters(*names: str) -> tuple[str, str]:
        job = dice.choice(jobs)
        tests = [f"{name} = {literals([job[name]])}" for name in names]
        return urlencode({name: job[name] for name in names}), " AND ".join(tests) or "true"

    def listing(*names: str) -> tuple[str, str]:
        query, condition = filters(*names)
        return f"/v1/jobs?{query}", job_list(condition)

    def by_skill() -> tuple[str, str]:
        skill = dice.choice(dice.choice(jobs)["skills"])
        return f"/v1/jobs?{urlencode({'skills': skill})}", job_list(f"list_contains(skills, {literals([skill])})")

    def search() -> tuple[str, str]:
        words = " ".join(dice.choice(jobs)["title"].split()[:2])
        hits = f"CREATE OR REPLACE TEMPORARY TABLE hits AS {matches(database, words)};"
        page = job_list("true", "facts JOIN hits USING (position)", "score DESC, newness")
        return f"/v1/jobs?{urlencode({'q': words})}", hits + page

    def one_job() -> tuple[str, str]:
        job = dice.choice(jobs)
        return f"/v1/jobs/{job['id']}", f"FROM jobs WHERE position = {job['position']}"

    def trends(window: str, *names: str) -> tuple[str, str]:
        query, condition = filters(*names)
        now = snapshot.timeline.window(window)
        assert now
        periods = [now.earlier(days).condition() for days in {0, 30, 365, int(window[:-1])}]
        counts = ", ".join(f"count(*) FILTER ({period})" for period in periods)
        chosen = f"facts WHERE usable AND {condition} AND ({' OR '.join(periods)})"
        return (
            f"/v1/skills/trends?window={window}&{query}",
            f"""SELECT {counts} FROM {chosen};
            SELECT skill, {counts} FROM (SELECT unnest(skills) AS skill, day FROM {chosen}) GROUP BY skill""",
        )

    def signals() -> tuple[str, str]:
        company, now = dice.choice(jobs)["company_id"], snapshot.timeline.window("90d")
        assert now
        own, recent = f"facts WHERE company_id = '{company}'", now.condition()
        return (
            f"/v1/companies/{company}/signals",
            f"""SELECT mode(company), count(*), count_if(status = 'open'), count_if({recent}) FROM {own};
            SELECT skill, count(*) FROM (SELECT unnest(skills) AS skill FROM {own} AND {recent}) GROUP BY skill;
            SELECT salary_currency, count(pay), median(pay) FROM {own} AND {recent} GROUP BY ALL;
            SELECT month, count(*) FROM {own} GROUP BY ALL""",
        )

    def benchmark(*names: str) -> tuple[str, str]:
        query, condition = filters(*names)
        figures = "salary_currency, count(*), count(pay), quantile_cont(pay, [0.1, 0.25, 0.5, 0.75, 0.9])"
        return f"/v1/salaries/benchmark?{query}", f"SELECT {figures} FROM facts WHERE {condition} GROUP BY ALL"

    return {
        "jobs, all": listing,
        "jobs, role and country": lambda: listing("role", "country"),
        "jobs, a skill": by_skill,
        "jobs, two words": search,
        "one job": one_job,
        "trends, 30d": lambda: trends("30d"),
        "trends, 90d, a role": lambda: trends("90d", "role"),
        "trends, 365d": lambda: trends("365d"),
        "company signals": signals,
        "salaries, all": benchmark,
        "salaries, role and country": lambda: benchmark("role", "country"),
    }


def measure(snapshot: Snapshot, port: int) -> None:
    client, database = HTTPConnection("127.0.0.1", port), snapshot.cursor()

    def ask(path: str) -> None:
        client.request("GET", path)
        reply = client.getresponse()
        assert reply.read() and reply.status == 200, path

    def run(sql: str) -> None:
        for statement in database.extract_statements(sql):
            if (rows := database.sql(statement)) is not None:
                rows.to_arrow_table().to_pylist()

    ask("/v1/jobs?q=first")  # the libraries' own first-call costs
    print(f"{'95th percentile, ms':28}{'bare':>8}{'API':>8}{'ratio':>8}{'repeated':>10}")
    for name, draw in cases(snapshot).items():
        rounds = []
        for _ in range(ROUNDS):
            path, sql = draw()
            snapshot.answers.clear()
            rounds.append((milliseconds(run, sql), milliseconds(ask, path), milliseconds(ask, path)))
        bare, api, again = (
            statistics.quantiles(times, n=20, method="inclusive")[-1] for times in zip(*rounds, strict=True)
        )
        print(f"{name:28}{bare:8.0f}{api:8.0f}{api / bare:8.2f}{again:10.0f}", flush=True)


def milliseconds(work: Callable[[str], None], given: str) -> float:
    start = time.process_time()
    work(given)
    return (time.process_time() - start) * 1000


def main(seed: str, folder: str, jobs: str = "1000000") -> None:
    large = Workspace(folder)
    if not published(large.store):
        multiply(Workspace(seed), large, int(jobs))
    start = time.process_time()
    app = create_app(large)
    snapshot, peak = app.state.snapshots.current(), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    print(f"{snapshot.tables.rows['jobs']:,} jobs load in {time.process_time() - start:.0f} s, peak {peak:.1f} GB")
    start = time.process_time()
    snapshot.need_words()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    print(f"The first search indexes their words in {time.process_time() - start:.0f} s, peak {peak:.1f} GB")
    server = uvicorn.Server(uvicorn.Config(app, log_level=logging.ERROR, timeout_keep_alive=600))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        Thread(target=server.run, args=([listener],), daemon=True).start()
        measure(snapshot, listener.getsockname()[1])


if __name__ == "__main__":
    main(*sys.argv[1:])
