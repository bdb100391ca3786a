"""The parts, in the order in which they run. Each is a module with a function `run(bench)`."""

import os
import shutil
from importlib import import_module
from importlib.util import find_spec

from tests.outputs.publish import cluster

PROGRAMS = {
    "Chromium": lambda: os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser"),
    "PostgreSQL": cluster.programs,
}
# With the modules and programs that each needs beyond the core.
FIXED = {
    "pages": ("trafilatura",),
    "quads": (),
    "jobspy": (),
    "dates": (),
    "pay": (),
    "place": (),
    "derive": (),
    "merge": (),
    "download": (),
    "sponsors": (),
    "years": (),
    "add": (),
    "first_run": (),
    "search": ("vl_convert", "playwright", "pytest", "Chromium"),
}
SIZED = {
    "stages": (),
    "run": (),
    "tables": (),
    "upkeep": (),
    "library": ("pandas", "vl_convert"),
    "reference": (),
    "model": (),
    "api": ("fastapi", "fastapi_offline", "graphql", "jwt", "uvicorn", "vl_convert"),
    "site": ("vl_convert", "playwright", "pytest", "Chromium"),
    "publish": ("psycopg", "PostgreSQL"),
    "parse": (),
    "wdc": (),
}


def run_part(bench):
    needs = (FIXED | SIZED)[bench.part]
    if missing := [name for name in needs if not (PROGRAMS[name]() if name in PROGRAMS else find_spec(name))]:
        bench.record("all", note=f"skipped: not installed: {', '.join(missing)}")
    else:
        with bench.surviving("the rest"):
            import_module(f"benchmarks.{'fixed' if bench.part in FIXED else 'sized'}.{bench.part}").run(bench)
    return bench.results
