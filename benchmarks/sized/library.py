"""What a notebook does, each as a process with its imports, beside bare DuckDB on the same Parquet file.

DuckDB gives the bare figures: no intervals, no conversion of pay, no controls and no drawing.
"""

from functools import partial

from benchmarks.bench import LARGE
from benchmarks.measure import baseline, python

USABLE = "description_quality IN ('clean', 'glued')"
PAY = "(salary_annual_min + salary_annual_max) / 2"
STATISTICS = {
    'measure(Share(by="skills", top=20))': f"""
        SELECT skill, count(*) / (SELECT count(*) FROM jobs WHERE {USABLE}) AS share
        FROM (SELECT unnest(skills) AS skill FROM jobs WHERE {USABLE}) GROUP BY skill ORDER BY share DESC LIMIT 20""",
    'measure(Pay(by="role"))': f"""
        SELECT salary_currency, role, count(*), quantile_cont({PAY}, [0.1, 0.25, 0.5, 0.75, 0.9])
        FROM jobs WHERE NOT salary_is_estimate GROUP BY ALL""",
    'measure(Trend(by="role"))': "SELECT strftime(posted_at, '%Y-%m'), role, count(*) FROM jobs GROUP BY ALL",
    'measure(Premium(by="skills", top=20))': f"""
        SELECT skill, salary_currency, avg(pay) FROM (SELECT unnest(skills) AS skill, salary_currency, {PAY} AS pay
        FROM jobs WHERE NOT salary_is_estimate) GROUP BY ALL""",
    'chart("top_roles").png()': "SELECT role, count(*) FROM jobs GROUP BY ALL",
}
MEASURE = """
import sys, jobextract
from jobextract.analysis import Market, Pay, Premium, Share, Trend
Market(jobextract.load(sys.argv[1])).{}
"""


def run(bench):
    for light in True, False:
        load = f"import jobextract, sys; jobextract.load(sys.argv[1], light={light}).df()"
        bare = "import duckdb, sys; duckdb.read_parquet(sys.argv[1]).select(*sys.argv[2:]).df()"
        bench.compare(
            {f"load({'light=True' * light}).df()": partial(python, load, bench.workspace_path)},
            {"DuckDB": partial(python, bare, bench.parquet, *bench.workspace.load(light=light).columns)},
            up_to=None if light else LARGE,
        )
    for statistic, sql in STATISTICS.items():
        bench.compare(
            {statistic: partial(python, MEASURE.format(statistic), bench.workspace_path)},
            {"DuckDB": partial(baseline, "query", bench.parquet, sql)},
        )
