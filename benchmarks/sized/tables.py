"""The commands that read the tables, beside bare DuckDB on the same Parquet file."""

from functools import partial

from benchmarks.bench import LARGE
from benchmarks.measure import baseline

BY_ROLE = "SELECT role, count(*), median(salary_annual_eur_min) FROM jobs GROUP BY role"


def run(bench):
    bare = partial(baseline, "query", bench.parquet)
    commands = {
        ("status",): "SELECT count(COLUMNS(['title', 'company', 'country', 'posted_at', 'salary_min'])) FROM jobs",
        ("show", bench.job): f"SELECT to_json(jobs) FROM jobs WHERE id = '{bench.job}'",
        ("sql", BY_ROLE): BY_ROLE,
    }
    for arguments, sql in commands.items():
        bench.compare({arguments[0]: partial(bench.command, *arguments)}, {"DuckDB": partial(bare, sql)})

    def writing(path, contender, *arguments):
        try:
            return contender(*arguments)
        finally:
            path.unlink(missing_ok=True)

    for suffix, options in ("parquet", "COMPRESSION zstd"), ("csv", "FORMAT csv"), ("jsonl", "FORMAT json"):
        path = bench.scratch / f"jobs.{suffix}"
        bench.compare(
            {f"export, {suffix}": partial(writing, path, bench.command, "export", path)},
            {"DuckDB's COPY": partial(writing, path, bare, f"COPY jobs TO '{path}' ({options})")},
        )
    path, log = bench.scratch / "changes.csv", bench.file_of("changes")
    bench.compare(
        {"export of changes": partial(writing, path, bench.command, "export", path, "--table", "changes")},
        {"DuckDB's COPY": partial(writing, path, baseline, "query", log, f"COPY jobs TO '{path}'")},
    )
    path = bench.scratch / "jobs.xlsx"
    bench.compare(
        {"export, xlsx": partial(writing, path, bench.command, "export", path)},
        {"XlsxWriter": partial(writing, path, baseline, "workbook", bench.parquet, path)},
        up_to=LARGE,
    )
