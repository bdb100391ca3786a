"""Each statistic and chart, defined once for notebooks, the API and the dashboard.

    market = Market(jobextract.load("data"), country="DE")
    market.measure(Share(by="skills", top=10))     # a Result: rows, sample size, unknown, verdict
    market.where(role="backend").chart("pay_by_level")   # a Figure, which a notebook draws

The layers, from the table up:

- `facts.py`: every rule about ONE job, as SQL columns added to `jobs`: usable text, comparable pay, the ad's
  day, sponsor, personas. The browser is sent these columns ready made, so it repeats no rule.
- `uncounted.py`: spoken languages and degree subjects, which no statistic counts as skills.
- `selection.py`: the filters, each a test of one of those columns.
- `statistics.py`: a statistic is plain data of four kinds: `Share`, `Pay`, `Histogram`, `Trend`. `measure.py`
  evaluates one in DuckDB; the dashboard's `measure.js` evaluates the same data, and a test holds them equal.
- `periods.py`: windows that end at the newest ad, and the sources that two periods have in common.
- `marks.py` and `charts.py`: a chart is a title, a statistic and a Vega-Lite picture of the statistic's rows.
  `CHARTS` is the catalogue, and `TOPICS` groups it as the dashboard's pages and the notebooks do.

A statistic that the dashboard does not show needs no kind of its own: write SQL over `facts(jobs)` with
`Selection.condition()`, `comparable_pay` and `periods.py`, and respect `MIN_SAMPLE`. docs/analysis.md has the rules.
"""

from typing import TYPE_CHECKING

from jobextract.util.lazy import lazy_exports

if TYPE_CHECKING:
    from jobextract.analysis.charts import CHARTS as CHARTS
    from jobextract.analysis.charts import TOPICS as TOPICS
    from jobextract.analysis.figure import Figure as Figure
    from jobextract.analysis.market import Market as Market
    from jobextract.analysis.selection import Selection as Selection
    from jobextract.analysis.statistics import Histogram as Histogram
    from jobextract.analysis.statistics import Pay as Pay
    from jobextract.analysis.statistics import Result as Result
    from jobextract.analysis.statistics import Share as Share
    from jobextract.analysis.statistics import Trend as Trend

__getattr__, __all__ = lazy_exports(
    __name__,
    {
        "charts": ["CHARTS", "TOPICS"],
        "figure": ["Figure"],
        "market": ["Market"],
        "selection": ["Selection"],
        "statistics": ["Histogram", "Pay", "Result", "Share", "Trend"],
    },
)
