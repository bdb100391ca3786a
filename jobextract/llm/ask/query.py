"""Runs a model's query in a separate process.

DuckDB looks at its limits only between steps, so one function call, such as `repeat('x', 4e9)`, could outrun them.
"""

import os
import subprocess
import sys

import msgspec
import pyarrow as pa

from jobextract.llm.ask.limits import Limits
from jobextract.source import Json
from jobextract.util.errors import JobextractError
from jobextract.workspace.store import Store

GRACE = 60.0  # seconds for the process to start and to open the tables; it keeps the time itself after that
REFUSED, INVALID, TOO_SLOW = 3, 4, 5  # its exit statuses


class InvalidQuery(JobextractError):
    """The query does not parse or bind. The cause holds none of the tables' data, so the model may see it."""


class Request(msgspec.Struct):
    workspace: str
    sql: str
    limits: Limits


def run_guarded(store: Store, sql: str, limits: Limits) -> Json:
    try:
        done = subprocess.run(
            [sys.executable, "-P", "-m", "jobextract.llm.ask.sandbox"],
            input=msgspec.json.encode(Request(str(store), sql, limits)),
            capture_output=True,
            timeout=limits.max_seconds + GRACE,
            env=os.environ | {"ARROW_DEFAULT_MEMORY_POOL": "system", "OMP_NUM_THREADS": "2"},  # these reserve less
        )
    except subprocess.TimeoutExpired:
        raise JobextractError(_too_slow(limits)) from None
    if done.returncode == TOO_SLOW:
        raise JobextractError(_too_slow(limits))
    if done.returncode in (REFUSED, INVALID):
        raise (InvalidQuery if done.returncode == INVALID else JobextractError)(done.stdout.decode(errors="replace"))
    if done.returncode:
        raise JobextractError(f"The query's process died (status {done.returncode}), as it does past its memory limit")
    table = pa.ipc.open_stream(done.stdout).read_all()
    try:
        rows = table.slice(0, limits.max_rows).to_pylist(maps_as_pydicts="lossy")
    except (OverflowError, ValueError) as error:
        raise JobextractError(f"The query gave a value that cannot be shown ({error})") from None
    return {"columns": table.column_names, "rows": rows, "cut": len(table) > limits.max_rows}


def _too_slow(limits: Limits) -> str:
    return f"The query was stopped after {limits.max_seconds:g} seconds"
