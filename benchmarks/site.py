"""Time the dashboard's pages in Chromium, beside DuckDB computing the same charts' figures without drawing them.

    python benchmarks/site.py WORKSPACE [JOBS] [PAGE...]

The workspace's jobs are sampled, or repeated, to JOBS (20,000). Figures are milliseconds of CPU time on the page's
main thread, the least of three: from a cold start until every chart is drawn, and for choosing the largest country.
"""

import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import duckdb

import jobextract
from jobextract.analysis import Market, Share
from jobextract.site import Site
from tests.support.browser import PAGES, chromium, visiting


def resized(jobs, count):
    copies = -(-count // jobs.count("*").fetchall()[0][0])
    repeated = jobs.select(f"*, unnest(range({copies})) AS copy").select("* EXCLUDE copy REPLACE (id || copy AS id)")
    return repeated.order("hash(id)").limit(count)


def time_page(browser, base, name, country):
    with visiting(browser, base) as site:
        session = site.page.context.new_cdp_session(site.page)
        session.send("Performance.enable", {"timeDomain": "threadTicks"})

        def spent():
            metrics = session.send("Performance.getMetrics")["metrics"]
            return next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration") * 1000

        site.open(name)
        opened = spent()
        site.open(f"{name}?country={country}")
        filtered = spent() - opened
        return (
            opened,
            filtered,
            site.page.evaluate("[...document.querySelectorAll('[data-chart]')].map(c => c.dataset.chart)"),
        )


def main(workspace, count="20000", *pages):
    with TemporaryDirectory() as folder, chromium() as browser:
        resized(jobextract.load(workspace), int(count)).to_parquet(f"{folder}/jobs.parquet")
        market = Market(duckdb.read_parquet(f"{folder}/jobs.parquet"))
        start, size = time.process_time(), 0
        for path, content in Site(market.jobs).files():
            Path(folder, path).parent.mkdir(parents=True, exist_ok=True)
            size += Path(folder, path).write_bytes(content)
        spent, facts = time.process_time() - start, Path(folder, "facts.js").stat().st_size
        print(f"{count} jobs: written in {spent:.1f} s, {size / 1e6:.0f} MB, facts.js {facts / 1e6:.1f} MB")
        country = market.measure(Share(by="country")).rows[0]["key"]
        print(f"{'page':18}{'open':>7}{'filter':>8}{'DuckDB':>8}")
        for name in pages or PAGES:
            opened, filtered, charts = zip(
                *(time_page(browser, f"{Path(folder).as_uri()}/", name, country) for _ in range(3)), strict=True
            )
            start = time.process_time()
            for chart in charts[0]:
                market.where(country=country).chart(chart)
            print(
                f"{name:18}{min(opened):7.0f}{min(filtered):8.0f}{(time.process_time() - start) * 1000:8.0f}",
                flush=True,
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
