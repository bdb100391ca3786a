"""Defines each statistic and chart once, for notebooks, the API and the dashboard.

    market = Market("data", country="DE")
    market.measure(Share(by="skills", top=10))            # a Result: rows, sample size, unknown, verdict
    market.where(role="backend").chart("pay_by_level")    # a Figure, which a notebook draws

Statistics read `query.facts`, which adds every rule about one job to `jobs` as a column. The dashboard is sent those
columns, so it repeats no rule.

- `statistics.py` defines the kinds of statistic as plain data. `measure.py` evaluates one: `sample.py` and
  `comparable_pay.py` find its base, `scrapes.py`, `breaks.py` and `panel.py` what is comparable in time,
  `share_rows.py` and `pay_rows.py` make the rows with `intervals.py` and `regression.py`, and `captions.py` words them.
- A static site cannot run these, so the dashboard's `measure.js` repeats the arithmetic. It takes every threshold from
  `page_rules.py` and every word from `captions.toml`, and a test holds the two equal.
- `periods.py` has the windows that end at the newest ad, and `timeline.py` the data sets that two periods share.
- `charts.py` pairs each statistic with a title and a Vega-Lite specification from `marks.py`.

For a statistic that the dashboard does not show, write SQL over `facts(jobs)` and respect `MIN_SAMPLE`.
docs/analysis.md has the rules.
"""

from typing import TYPE_CHECKING

from jobextract.util.lazy import lazy_exports

if TYPE_CHECKING:
    from jobextract.analysis.charts import CHARTS as CHARTS
    from jobextract.analysis.charts import TOPICS as TOPICS
    from jobextract.analysis.figure import Figure as Figure
    from jobextract.analysis.market import Market as Market
    from jobextract.analysis.statistics import Histogram as Histogram
    from jobextract.analysis.statistics import Pay as Pay
    from jobextract.analysis.statistics import Premium as Premium
    from jobextract.analysis.statistics import Result as Result
    from jobextract.analysis.statistics import Share as Share
    from jobextract.analysis.statistics import Trend as Trend

__getattr__, __all__ = lazy_exports(
    __name__,
    {
        "charts": ["CHARTS", "TOPICS"],
        "figure": ["Figure"],
        "market": ["Market"],
        "statistics": ["Histogram", "Pay", "Premium", "Result", "Share", "Trend"],
    },
)
