"""`site`, and its pages in Chromium beside the library computing the same charts' figures without drawing them.

In the browser, the CPU time is that of the page's main thread. A page is opened in a new tab with nothing cached, until
every chart is drawn; then it is filtered by the largest country.
"""

import shutil
import time
from functools import partial

import duckdb

from benchmarks.bench import LARGE
from benchmarks.inputs.tables import copy_tables, set_column
from benchmarks.measure import Cost, baseline, call, jobextract
from jobextract.analysis import Market, Share
from jobextract.util.limits import SITE_JOBS
from tests.support.browser import PAGES, chromium, visiting

SECONDS_A_PAGE = 1.5
WITH_PAGES = "site, with a page for each job"


def run(bench):
    # Ids are hashes, so the lowest are a fair sample.
    [(last,)] = bench.workspace.load().select("id").order("id").limit(SITE_JOBS).max("id").fetchall()
    folder, condition = bench.scratch / "site", f"id <= '{last}'"
    jobs = bench.workspace.load(light=True, where=condition)

    def write(workspace, *options):
        shutil.rmtree(folder, ignore_errors=True)
        return jobextract("-w", workspace.store, "site", folder, "--where", condition, *options)

    def size():
        total = sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
        return f"{len(jobs):,} jobs (a dashboard holds {SITE_JOBS:,}), {total / 1e6:,.0f} MB"

    as_json = f"COPY (FROM jobs WHERE {condition}) TO '{bench.scratch / 'jobs.json'}'"
    bare = {"DuckDB writing JSON": partial(baseline, "query", bench.parquet, as_json)}
    if bench.affords(WITH_PAGES, LARGE):
        live = copy_tables(bench.workspace_path, bench.scratch / "live")
        set_column(live, "jobs", "live", True), set_column(live, "postings", "live", True)
        pages = partial(write, live, "--url", "https://jobs.example", "--pages-for", "files")
        bench.compare({WITH_PAGES: pages}, bare, note=size)
    bench.compare({"site": partial(write, bench.workspace)}, bare, note=size)

    jobs.to_parquet(shown := str(bench.scratch / "shown.parquet"))
    market = Market(duckdb.read_parquet(shown))
    country = market.measure(Share(by="country")).rows[0]["key"]
    with chromium() as browser:
        for name in PAGES[: bench.amount(None, 2)]:
            with bench.surviving(f"page {name}"):
                page(bench, Visits(browser, f"{folder.as_uri()}/", name, country), market)


def page(bench, visits, market):
    name, country = visits.name, visits.country

    def figures(**filters):
        return call(lambda: [market.where(**filters).chart(chart) for chart in visits.charts])

    contenders = [visits.visit, lambda: visits.filtering, figures, partial(figures, country=country)]
    costs, rounds = bench.in_turn(contenders, seconds=SECONDS_A_PAGE)
    for step, cost, theirs in zip(("opened", "filtered"), costs[:2], costs[2:], strict=True):
        beside = (("The library, the figures alone", theirs),) if visits.charts else ()
        bench.record(f"page {name}, {step}", cost=cost, baselines=beside, rounds=rounds)


class Visits:
    def __init__(self, browser, base, name, country):
        self.browser, self.base, self.name, self.country = browser, base, name, country
        self.filtering, self.charts = None, []  # of the last visit

    def visit(self):
        with visiting(self.browser, self.base) as tab:
            session = tab.page.context.new_cdp_session(tab.page)
            session.send("Performance.enable", {"timeDomain": "threadTicks"})

            def spent():
                metrics = session.send("Performance.getMetrics")["metrics"]
                return next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")

            def show(address, before):
                began = time.perf_counter()
                tab.open(address)
                wall = time.perf_counter() - began
                return Cost(spent() - before, wall)

            opening = show(self.name, 0)
            self.charts = tab.page.evaluate("[...document.querySelectorAll('[data-chart]')].map(c => c.dataset.chart)")
            self.filtering = show(f"{self.name}?country={self.country}", spent())
            return opening
