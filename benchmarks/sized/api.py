"""A real `jobextract serve` over HTTP, beside a bare DuckDB query over the Parquet file for the same answer.

No request is made twice, so no remembered answer helps, except in the row that says so. The CPU time and the peak
are the server's; the wall time is what the client waits.
"""

import json
import re
import subprocess
import time
from contextlib import closing, contextmanager
from datetime import date, timedelta
from functools import partial
from http.client import HTTPConnection
from threading import Thread
from urllib.parse import urlencode

import duckdb

from benchmarks import ROOT
from benchmarks.measure import JOBEXTRACT, Cost, baseline, call, cpu_of, peak_of

REQUESTS = 21
PAY = "if(salary_is_estimate, NULL, (salary_annual_min + salary_annual_max) / 2)"
FACETS = "role, country, city, work_mode, seniority, employment_types"
SEARCHED = "concat_ws(' ', title, company, skills::VARCHAR, location_raw, description)"
DASHBOARD = {
    "data": "/facts.js",
    "word index": "/lexicon.js",
    "first ad": "/ads/0.js",
}  # each made when first asked for


def run(bench):
    database = duckdb.connect()
    for table in "jobs", "changes", "companies":
        database.read_parquet(bench.file_of(table)).create_view(table)
    listed = ", ".join(bench.workspace.load(light=True).columns)
    cases = requests(database, listed, bench.seed)
    with serving(bench.workspace_path) as (pid, port, began):
        ask = partial(call, get, port, server=pid)

        def start():
            get(port, "/v1/jobs?page_size=1")
            return Cost(cpu_of(pid), time.perf_counter() - began, peak_of(pid))

        def bare(statements):
            return call(lambda: [database.sql(sql).to_arrow_table().to_pylist() for sql in statements])

        def compare(what, pairs, note=""):
            paths, queries = map(iter, zip(*pairs, strict=True))
            ours, theirs = (lambda: ask(next(paths))), (lambda: bare(next(queries)))
            bench.compare({what: ours}, {"DuckDB": theirs}, note=note, rounds=len(pairs))

        loading = partial(baseline, "query", bench.parquet, f"CREATE TABLE held AS SELECT {listed} FROM jobs")
        bench.compare({"serve, until the first answer": start}, {"DuckDB loading the short columns": loading}, rounds=1)
        compare("the first search", [cases["jobs, two words"].pop()], "with the word index and the rest of the loading")
        for what, pairs in cases.items():
            with bench.surviving(what):
                compare(what, pairs)
        compare("a repeated request", cases["jobs, all"][:1] * REQUESTS, "remembered")
        for what, path in DASHBOARD.items():
            bench.compare({f"the dashboard's {what}": partial(ask, path)}, rounds=1)


@contextmanager
def serving(workspace):
    """Yield its process id, its port and when it began."""
    began = time.perf_counter()
    command = [*JOBEXTRACT, "-w", workspace, "serve", "--port", "0"]
    with subprocess.Popen(command, cwd=ROOT, stderr=subprocess.PIPE, text=True) as server:
        try:
            line = ""
            for line in server.stderr:
                if address := re.search(r"http://127\.0\.0\.1:(\d+)", line):
                    break
            else:
                raise RuntimeError(f"The server did not start. {line}")
            Thread(target=server.stderr.read, daemon=True).start()  # a full pipe would stall it
            yield server.pid, int(address[1]), began
        finally:
            server.kill()


def get(port, path):
    with closing(HTTPConnection("127.0.0.1", port, timeout=1800)) as client:
        client.request("GET", path)
        reply = client.getresponse()
        body = reply.read()
    if reply.status != 200:
        raise RuntimeError(f"{path} gave {reply.status}: {json.loads(body)['errors']}")


def requests(database, listed, seed):
    """By case, distinct pairs of a path and the statements that answer it."""
    [(newest, changes)] = database.sql("SELECT max(posted_at), (SELECT count(*) FROM changes) FROM jobs").fetchall()

    def drawn(**columns):
        """Distinct values, the commoner the likelier."""
        values = ", ".join(f"{sql} AS {name}" for name, sql in columns.items())
        known = f"FROM (SELECT {values}, hash(id, {seed}) AS draw FROM jobs) WHERE COLUMNS(*) IS NOT NULL"
        chosen = f"SELECT {', '.join(columns)} {known} GROUP BY ALL ORDER BY min(draw) LIMIT {REQUESTS}"
        return database.sql(chosen).to_arrow_table().to_pylist()

    def equal(values):
        return " AND ".join(f"{name} = {quoted(value)}" for name, value in values.items()) or "true"

    def listing(query, condition, order="posted_at"):
        return f"/v1/jobs?{urlencode(query)}", [
            f"SELECT {FACETS}, count(*) FROM jobs WHERE {condition} GROUP BY GROUPING SETS ((), {FACETS})",
            f"SELECT {listed} FROM jobs WHERE {condition} ORDER BY {order} DESC LIMIT 20",
        ]

    def search(q):
        holds = " AND ".join(rf"regexp_matches({SEARCHED}, '(?i)\b{word}\b')" for word in q.split())
        path, (counts, page) = listing({"q": q}, "id IN (FROM hits)")
        return path, [f"CREATE OR REPLACE TEMPORARY TABLE hits AS SELECT id FROM jobs WHERE {holds}; {counts}", page]

    def feed(values):
        latest = f"SELECT {listed} FROM jobs WHERE {equal(values)} ORDER BY first_seen DESC LIMIT 100"
        return f"/feed.xml?{urlencode(values)}", [latest]

    def graph(values):
        arguments = ", ".join(f"{name}: {json.dumps(value)}" for name, value in values.items())
        query = f"{{ jobs({arguments}, page_size: 5) {{ data {{ title employer {{ name live_jobs }} }} }} }}"
        page = f"SELECT title, company_id FROM jobs WHERE {equal(values)} ORDER BY posted_at DESC LIMIT 5"
        return f"/v1/graphql?{urlencode({'query': query})}", [f"FROM ({page}) LEFT JOIN companies USING (company_id)"]

    def within(days, earlier=0):
        return f"posted_at BETWEEN '{newest - timedelta(earlier + days - 1)}' AND '{newest - timedelta(earlier)}'"

    def trends(days, **values):
        periods = [within(days, earlier) for earlier in {0, 30, 365, days}]
        counts = ", ".join(f"count(*) FILTER ({period})" for period in periods)
        chosen = (
            f"jobs WHERE description_quality IN ('clean', 'glued') AND {equal(values)} AND ({' OR '.join(periods)})"
        )
        return f"/v1/skills/trends?{urlencode({'window': f'{days}d'} | values)}", [
            f"SELECT {counts} FROM {chosen}",
            f"SELECT skill, {counts} FROM (SELECT unnest(skills) AS skill, posted_at FROM {chosen}) GROUP BY skill",
        ]

    def signals(company_id):
        own, recent = f"jobs WHERE company_id = '{company_id}'", within(90)
        return f"/v1/companies/{company_id}/signals", [
            f"SELECT mode(company), count(*), count_if(status = 'open'), count_if({recent}) FROM {own}",
            f"SELECT skill, count(*) FROM (SELECT unnest(skills) AS skill FROM {own} AND {recent}) GROUP BY skill",
            f"SELECT salary_currency, count({PAY}), median({PAY}) FROM {own} AND {recent} GROUP BY ALL",
            f"SELECT strftime(posted_at, '%Y-%m'), count(*) FROM {own} GROUP BY ALL",
        ]

    def salaries(**values):
        figures = f"salary_currency, count(*), count({PAY}), quantile_cont({PAY}, [0.1, 0.25, 0.5, 0.75, 0.9])"
        sql = f"SELECT {figures} FROM jobs WHERE {equal(values)} GROUP BY ALL"
        return f"/v1/salaries/benchmark?{urlencode(values)}", [sql]

    long_ago = [date(2000, 1, 1) + timedelta(days) for days in range(REQUESTS)]  # each passes every job
    roles_in_countries, words = (
        drawn(role="role", country="country"),
        "regexp_extract(lower(title), '[a-z]{3,} [a-z]{3,}')",
    )
    return {
        "jobs, all": [listing({"posted_after": day}, f"posted_at >= '{day}'") for day in long_ago],
        "jobs, a role and country": [listing(values, equal(values)) for values in roles_in_countries],
        "jobs, a skill": [
            listing(it, f"list_contains(skills, {quoted(it['skills'])})") for it in drawn(skills="skills[1]")
        ],
        "jobs, two words": [search(**values) for values in drawn(q=f"nullif({words}, '')")],
        "jobs, a role by pay": [
            listing(values | {"sort": "pay"}, equal(values), "salary_annual_eur_max") for values in drawn(role="role")
        ],
        "a feed": [feed(values) for values in roles_in_countries],
        "GraphQL, five jobs and their employers": [graph(values) for values in roles_in_countries],
        "changes": [
            (f"/v1/changes?cursor={cursor}", [f"FROM changes WHERE sequence > {cursor} LIMIT 200"])
            for cursor in range(0, changes, -(-changes // REQUESTS))
        ],
        "companies by name": [
            (f"/v1/companies?{urlencode(it)}", [f"FROM companies WHERE name ILIKE {quoted(it['q'] + '%')} LIMIT 20"])
            for it in drawn(q="left(company, 4)")
        ],
        "one job": [(f"/v1/jobs/{values['id']}", [f"FROM jobs WHERE {equal(values)}"]) for values in drawn(id="id")],
        "skill trends, 30 days": [trends(30)],
        "skill trends, 365 days": [trends(365)],
        "skill trends, 90 days of a role": [trends(90, **values) for values in drawn(role="role")],
        "company signals": [signals(**values) for values in drawn(company_id="company_id")],
        "salaries, all": [salaries()],
        "salaries, a role and country": [salaries(**values) for values in roles_in_countries],
    }


def quoted(text):
    return "'{}'".format(text.replace("'", "''"))
