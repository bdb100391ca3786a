"""A table of jobs, ready to be measured and drawn."""

from difflib import get_close_matches
from typing import Any

from duckdb import DuckDBPyRelation
from msgspec import structs

from jobextract.analysis.charts import CHARTS, Chart
from jobextract.analysis.facts import facts
from jobextract.analysis.figure import Figure
from jobextract.analysis.measure import measure
from jobextract.analysis.names import label
from jobextract.analysis.selection import Selection, literals
from jobextract.analysis.statistics import Result, Share, Statistic
from jobextract.errors import UsageError
from jobextract.source.settings import checked


class Market:
    """`jobs` is the table from `jobextract.load`; `filters` are the fields of `Selection`."""

    def __init__(self, jobs: DuckDBPyRelation, **filters: Any) -> None:
        self.jobs = jobs
        self.facts = facts(jobs)
        self.selection = checked(filters, Selection, "filters")

    def where(self, **filters: Any) -> "Market":
        """The same market with these filters added or replaced."""
        return Market(self.jobs, **structs.asdict(self.selection) | filters)

    def selected(self) -> DuckDBPyRelation:
        """The selected jobs, with the columns of `facts`."""
        return self.facts.filter(self.selection.condition())

    def measure(self, statistic: Statistic) -> Result:
        for field in "by", "within", "part":
            if name := getattr(statistic, field, None):
                _require(name, self.facts.columns, "column", "docs/columns.md and docs/analysis.md list them.")
        result = measure(self.facts, statistic, self.selection)
        within = statistic.within if isinstance(statistic, Share) else None
        for field, name, column in ("key", "label", getattr(statistic, "by", None)), ("group", "group_label", within):
            if column:
                labels = self.labels(column, list({row[field] for row in result.rows}))
                for row in result.rows:
                    row[name] = labels[row[field]]
        return result

    def chart(self, chart: str | Chart) -> Figure:
        """One of `CHARTS` by name, or a chart of your own."""
        if isinstance(chart, str):
            _require(chart, list(CHARTS), "chart", "jobextract.analysis.CHARTS lists them.")
            chart = CHARTS[chart]
        return Figure(chart, self.measure(chart.statistic))

    def labels(self, column: str, keys: list[str]) -> dict[str, str]:
        """What to call these values of a column. An employer goes by its commonest spelling."""
        labels = {key: label(column, key) for key in keys}
        if column == "company_id" and keys:
            named = self.jobs.filter(f"company_id IN ({literals(keys)}) AND company IS NOT NULL")
            spellings = named.aggregate("company_id, company, count(*) AS jobs").order("jobs, company DESC")
            labels |= {key: name for key, name, _ in spellings.fetchall()}
        return labels


def _require(name: str, known: list[str], kind: str, way_out: str) -> None:
    if name not in known:
        guess = "".join(f" Did you mean {near}?" for near in get_close_matches(name, known, 1))
        raise UsageError(f"There is no {kind} {name!r}.{guess} {way_out}")
