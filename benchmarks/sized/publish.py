"""`publish` to a temporary PostgreSQL, beside a plain COPY of `jobs` alone. The CPU time includes the server's."""

import shutil
import time
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

import psycopg
import pyarrow as pa
import pyarrow.parquet as pq

from benchmarks.bench import LARGE
from benchmarks.measure import baseline, cpu_of, jobextract
from jobextract import Workspace
from jobextract.workspace.tables import publish, require_tables
from tests.outputs.publish.cluster import cluster

FIRST, AGAIN = "publish", "publish, every job seen again"


def run(bench):
    if not bench.affords(FIRST, LARGE):
        return
    parquet, later = bench.parquet, bench.scratch / "later"
    shutil.copytree(bench.workspace_path, later, ignore=shutil.ignore_patterns("raw", "cache"))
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
            see_all_again(Workspace(later))
            return with_server(AGAIN, jobextract, "-w", later, "publish", server.url(), "--schema", "board")

        copy = partial(
            with_server, "COPY", baseline, "postgres_copy", parquet, server.url(), bench.scratch / "jobs.csv"
        )
        (*ours, theirs), rounds = bench.in_turn([first, again, copy])
        for what, cost in zip((FIRST, AGAIN), ours, strict=True):
            note = f"six tables; {logged[what] / 1e6:,.1f} MB of WAL against {logged['COPY'] / 1e6:,.1f}"
            bench.record(what, cost=cost, baselines=(("COPY of jobs alone", theirs),), rounds=rounds, note=note)


def see_all_again(workspace):
    """Move every job's `last_seen`, as a night without news does."""
    tables = require_tables(workspace.store)
    path = Path(workspace.store.url(tables.path("jobs")))
    with pq.ParquetFile(path) as old, pq.ParquetWriter(f"{path}.new", old.schema_arrow, compression="zstd") as new:
        for group in map(old.read_row_group, range(old.num_row_groups)):
            seen = pa.array([datetime.now(UTC)] * len(group), group["last_seen"].type)
            new.write_table(group.set_column(group.column_names.index("last_seen"), "last_seen", seen))
    Path(f"{path}.new").replace(path)
    tables.sizes["jobs"] = path.stat().st_size
    publish(workspace.store, tables)
