"""`remove`, `audit` and `release`. A change to the tables stands beside DuckDB writing `jobs` again, less one."""

import csv
import shutil
from functools import partial

from benchmarks.bench import LARGE
from benchmarks.measure import baseline, jobextract
from jobextract.outputs.release.columns import released_columns
from jobextract.schema.row import JobRow


def run(bench):
    bare, sheet = partial(baseline, "query", bench.parquet), bench.scratch / "sample.csv"

    def draw():
        sheet.unlink(missing_ok=True)
        return bench.command("audit", "draw", sheet, "work_mode", "--seed", bench.seed)

    sample = f"COPY (FROM jobs USING SAMPLE 100) TO '{bench.scratch / 'bare.csv'}'"
    bench.compare({"audit draw": draw}, {"DuckDB": partial(bare, sample)})
    if bench.affords("remove, audit read and release", LARGE):
        workspace = bench.current_workspace()
        changing(bench, workspace, judged(sheet))
        releasing(bench, workspace)


def changing(bench, workspace, sheet):
    def on_copy(*arguments):
        return jobextract("-w", bench.copy_of(workspace), *arguments)

    without = f"COPY (FROM jobs WHERE id != '{bench.job}') TO '{bench.scratch / 'jobs.parquet'}' (COMPRESSION zstd)"
    bench.compare(
        {
            "remove": partial(on_copy, "remove", bench.job),
            "remove --erase": partial(on_copy, "remove", bench.job, "--erase", "--yes"),
            "audit read, with one fix": partial(on_copy, "audit", "read", sheet),
        },
        {"DuckDB's COPY": partial(baseline, "query", bench.parquet, without)},
    )


def releasing(bench, workspace):
    def release():
        shutil.rmtree(folder := bench.scratch / "release", ignore_errors=True)
        return jobextract("-w", workspace, "release", folder)

    released = f"(SELECT {', '.join(column.name for column in released_columns(JobRow))} FROM jobs)"
    copies = "; ".join(f"COPY {released} TO '{bench.scratch / name}'" for name in ("jobs.csv", "jobs.parquet"))
    bench.compare(
        {"release": release},
        {"DuckDB's COPY of jobs alone": partial(baseline, "query", bench.parquet, copies)},
        note="five tables as CSV and Parquet, with each text checked",
    )


def judged(sheet):
    """Fill in the verdicts: the first value is wrong, and the others are right."""
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        rows = [row | {"verdict": "right"} for row in csv.DictReader(file)]
    rows[0] |= {"verdict": "wrong", "right_value": "hybrid" if rows[0]["value"] == "remote" else "remote"}
    with sheet.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    return sheet
