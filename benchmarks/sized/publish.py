"""`publish` to a temporary PostgreSQL, beside a plain COPY of `jobs` alone. The CPU time includes the server's."""

import time
from datetime import UTC, datetime
from functools import partial

import psycopg

from benchmarks.bench import LARGE
from benchmarks.inputs.tables import copy_tables, set_column
from benchmarks.measure import baseline, cpu_of, jobextract
from tests.outputs.publish.cluster import cluster

FIRST, AGAIN = "publish", "publish, every job seen again"


def run(bench):
    if not bench.affords(FIRST, LARGE):
        return
    parquet, later = bench.parquet, copy_tables(bench.workspace_path, bench.scratch / "later")
    with cluster() as server, psycopg.connect(server.url(), autocommit=True) as postgres:
        pid, logged = int((server.folder / "data/postmaster.pid").read_text().split()[0]), {}

        def one(sql):
            return postgres.execute(sql).fetchone()[0]

        def with_server(name, contender, *arguments):
            wal = "SELECT (pg_current_wal_insert_lsn() - '0/0')::bigint"
            cpu, position = cpu_of(pid), one(wal)
            cost = contender(*arguments)
            while one("SELECT count(*) FROM pg_stat_activity WHERE backend_type = 'client backend'") > 1:
                time.sleep(0.01)
            time.sleep(0.2)  # a backend's time is counted once it has ended
            logged[name] = one(wal) - position
            return cost._replace(cpu=cost.cpu + cpu_of(pid) - cpu)

        def first():
            postgres.execute("DROP SCHEMA IF EXISTS board CASCADE")
            return with_server(FIRST, bench.command, "publish", server.url(), "--schema", "board")

        def again():
            set_column(later, "jobs", "last_seen", datetime.now(UTC))  # as a night without news does
            return with_server(AGAIN, jobextract, "-w", later.store, "publish", server.url(), "--schema", "board")

        copy = partial(
            with_server, "COPY", baseline, "postgres_copy", parquet, server.url(), bench.scratch / "jobs.csv"
        )
        (*ours, theirs), rounds = bench.in_turn([first, again, copy])
        for what, cost in zip((FIRST, AGAIN), ours, strict=True):
            note = f"eight tables; {logged[what] / 1e6:,.1f} MB of WAL against {logged['COPY'] / 1e6:,.1f}"
            bench.record(what, cost=cost, baselines=(("COPY of jobs alone", theirs),), rounds=rounds, note=note)
