"""Time `publish` against loading the `jobs` table afresh with psycopg, in a temporary PostgreSQL.

    python -m benchmarks.publish WORKSPACE

The baseline is the usual script: empty one table and COPY every row into it. `publish` also keeps five more tables.
Figures are the CPU time of this process and of the server's, and what the server wrote to its log (WAL), which is what
replicas and backups must carry. Linux only.
"""

import os
import resource
import shutil
import sys
import tempfile
import time
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

import msgspec
import psycopg
import pyarrow as pa
import pyarrow.parquet as pq
from psycopg.types.json import Jsonb

from jobextract import Workspace
from jobextract.publish.ledger import definitions
from jobextract.publish.wire import postgres_type
from jobextract.tables.export import records
from jobextract.workspace.tables import POINTER, require_tables
from tests.publish.cluster import cluster


def reload(workspace, url):
    jobs = workspace.load()
    columns = dict(zip(jobs.columns, map(postgres_type, jobs.types), strict=True))
    with psycopg.connect(url) as postgres:
        postgres.execute(f"CREATE TABLE IF NOT EXISTS plain ({definitions(columns)}, PRIMARY KEY (id)); TRUNCATE plain")
        with postgres.cursor().copy("COPY plain FROM STDIN") as copy:
            for row in records(jobs):
                copy.write_row([Jsonb(value) if columns[name] == "jsonb" else value for name, value in row.items()])


def see_all_again(workspace):
    """Move every job's `last_seen`, as a night without news does."""
    tables = require_tables(workspace.store)
    path = Path(workspace.store.url(tables.path("jobs")))
    with pq.ParquetFile(path) as old, pq.ParquetWriter(f"{path}.new", old.schema_arrow, compression="zstd") as new:
        for group in map(old.read_row_group, range(old.num_row_groups)):
            seen = pa.array([datetime.now(UTC)] * len(group), group["last_seen"].type)
            new.write_table(group.set_column(group.column_names.index("last_seen"), "last_seen", seen))
    Path(f"{path}.new").replace(path)
    sizes = tables.sizes | {"jobs": path.stat().st_size}
    workspace.store.write_json(POINTER, msgspec.structs.replace(tables, sizes=sizes))


@contextmanager
def measured(label, server):
    def readings():
        with psycopg.connect(server.url()) as postgres:
            [(wal,)] = postgres.execute("SELECT (pg_current_wal_insert_lsn() - '0/0')::bigint")
        time.sleep(1)  # a backend's time is counted once it has ended
        pid = (server.folder / "data/postmaster.pid").read_text().split()[0]
        ticks = sum(map(int, Path(f"/proc/{pid}/stat").read_text().split()[15:17]))
        return time.process_time(), ticks / os.sysconf("SC_CLK_TCK"), wal / 1e6

    before = readings()
    yield
    ours, theirs, wal = (after - earlier for after, earlier in zip(readings(), before, strict=True))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    print(f"{label:28} {ours:6.1f} s here {theirs:6.1f} s server {wal:7.1f} MB WAL {peak:6} MB peak so far", flush=True)


def main():
    with cluster() as server, tempfile.TemporaryDirectory() as folder:
        shutil.copytree(Path(sys.argv[1], "tables"), Path(folder, "tables"))
        shutil.copy(Path(sys.argv[1], "workspace.json"), folder)
        workspace = Workspace(folder)
        print(f"{len(workspace.load()):,} jobs")
        with measured("publish, first", server):
            workspace.publish(server.url())
        see_all_again(workspace)
        with measured("publish, all seen again", server):
            counts = workspace.publish(server.url())["jobs"]
        assert counts["seen"] == counts["rows"]
        with measured("baseline, jobs alone", server):
            reload(workspace, server.url())


if __name__ == "__main__":
    main()
