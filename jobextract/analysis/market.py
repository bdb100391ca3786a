"""A table of jobs, ready to be measured and drawn."""

import os
from copy import copy
from difflib import get_close_matches
from typing import Any

from duckdb import BinderException, DuckDBPyRelation
from msgspec import structs

from jobextract.analysis.charts import CHARTS, Chart
from jobextract.analysis.facts import facts
from jobextract.analysis.figure import Figure
from jobextract.analysis.measure import measure
from jobextract.analysis.names import label
from jobextract.analysis.salary_benchmark import SalaryBenchmark, salary_benchmark
from jobextract.analysis.selection import TESTS, Selection, literals
from jobextract.analysis.skill_trends import SkillTrends, skill_trends
from jobextract.analysis.statistics import Result, Share, Statistic
from jobextract.query.spelling import as_in_table
from jobextract.query.views import load_table
from jobextract.schema.settings import checked
from jobextract.util.errors import UsageError
from jobextract.workspace.finding import HasStore, open_store
from jobextract.workspace.store import Store


class Market:
    """`jobs` is a workspace, or its table from `jobextract.load`; `filters` are the fields of `Selection`.

    Their values may be typed in any case and by other names: `country="germany"`, `role="Data scientist"`.
    """

    def __init__(self, jobs: DuckDBPyRelation | HasStore | str | os.PathLike[str], **filters: Any) -> None:
        self._store: Store | None = None
        if isinstance(jobs, str | os.PathLike | HasStore):
            self._store = jobs.store if isinstance(jobs, HasStore) else open_store(jobs)
            jobs = load_table(self._store, "jobs", {})
        if not isinstance(jobs, DuckDBPyRelation):
            raise UsageError(
                "Market takes a workspace, or what `jobextract.load` returns before `.df()` or `.pl()`. "
                "Narrow that with filters or `.filter(SQL)`."
            )
        self.jobs = jobs
        try:
            self.facts = facts(jobs)
        except BinderException:
            raise UsageError("Market needs the `jobs` table with its columns. Load it without `columns`.") from None
        self.selection = self._with(Selection(), filters)

    def _with(self, selection: Selection, filters: dict[str, Any]) -> Selection:
        typed = checked(filters, Selection, "filters")
        changes = {name: getattr(typed, name) for name in filters}
        for name, value in changes.items():
            if name == "currency":
                changes[name] = value and value.upper()
            elif value and TESTS[name][1] != "is":
                spelt = as_in_table(self.facts, TESTS[name][0], [value] if isinstance(value, str) else value)
                changes[name] = spelt[0] if isinstance(value, str) else spelt
        return structs.replace(selection, **changes)

    def where(self, **filters: Any) -> "Market":
        """The same market with these filters added or replaced."""
        market = copy(self)
        market.selection = self._with(self.selection, filters)
        return market

    def selected(self) -> DuckDBPyRelation:
        """The selected jobs, with the columns of `facts`."""
        return self.facts.filter(self.selection.condition())

    def measure(self, statistic: Statistic) -> Result:
        if isinstance(statistic, type):
            raise UsageError(f"Give a statistic, not its class: {statistic.__name__}(...).")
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

    def salary_benchmark(self) -> SalaryBenchmark:
        """Percentiles of stated pay. For one role of a workspace that keeps `bls-oews`, official US wages too."""
        return salary_benchmark(self.facts, self.selection, self._store)

    def skill_trends(self, window: str = "30d") -> SkillTrends:
        """The skills of the days that end at the table's newest ad, against a month and a year before."""
        return skill_trends(self.facts, self.selection, window)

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
