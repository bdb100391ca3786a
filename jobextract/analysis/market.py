"""Defines `Market`, the entry to statistics and charts."""

import os
from copy import copy
from typing import Unpack

from duckdb import BinderException, DuckDBPyRelation
from msgspec import structs

from jobextract.analysis.charts import CHARTS, Chart
from jobextract.analysis.figure import Figure
from jobextract.analysis.measure import measure
from jobextract.analysis.names import label
from jobextract.analysis.salary_benchmark import SalaryBenchmark, salary_benchmark
from jobextract.analysis.skill_trends import SkillTrends, skill_trends
from jobextract.analysis.statistics import Result, Share, Statistic
from jobextract.query.facts import facts
from jobextract.query.filters import Filters
from jobextract.query.selection import condition, filter_errors, literals, load_table, with_currency, without
from jobextract.query.spelling import Speller
from jobextract.util.errors import UsageError
from jobextract.util.wording import did_you_mean
from jobextract.workspace.finding import HasStore, open_store
from jobextract.workspace.store import Store
from jobextract.workspace.vocabulary import vocabulary_folder


class Market:
    """Measures and charts the jobs that pass some filters.

    `jobs` is a workspace, its path, or a table from `jobextract.load`. The filters are those of `load`.
    """

    def __init__(self, jobs: DuckDBPyRelation | HasStore | str | os.PathLike[str], **filters: Unpack[Filters]) -> None:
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
        self._speller = Speller(vocabulary_folder(self._store) if self._store else None)
        self._given: Filters = {}  # without a default currency, which depends on the other filters
        self._apply(filters)

    def _apply(self, typed: Filters) -> None:
        self._given = without(self._given, *typed) | self._speller.spell_and_warn(typed, self.facts)
        with filter_errors():
            self.filters = with_currency(self._given, self.facts)
            self.selected()  # a wrong `where` fails here

    def where(self, **filters: Unpack[Filters]) -> "Market":
        """Return the same market with these filters added or replaced."""
        market = copy(self)
        market._apply(filters)
        return market

    def selected(self) -> DuckDBPyRelation:
        """Return the selected jobs, with the derived columns that statistics read."""
        return self.facts.filter(condition(self.filters))

    def measure(self, statistic: Statistic) -> Result:
        """Evaluate a `Share`, `Pay`, `Histogram` or `Trend` over the selected jobs."""
        if isinstance(statistic, type):
            raise UsageError(f"Give a statistic, not its class: {statistic.__name__}(...).")
        for field in "by", "within", "part":
            if name := getattr(statistic, field, None):
                _require(name, self.facts.columns, "column", "docs/columns.md and docs/analysis.md list them.")
        if statistic.where:
            where = with_currency(self._speller.spell(statistic.where, self.facts)[0], self.selected())
            statistic = structs.replace(statistic, where=where)
        result = measure(self.facts, statistic, self.filters)
        within = statistic.within if isinstance(statistic, Share) else None
        for field, name, column in ("key", "label", getattr(statistic, "by", None)), ("group", "group_label", within):
            if column:
                labels = self.labels(column, list({row[field] for row in result.rows}))
                for row in result.rows:
                    row[name] = labels[row[field]]
        return result

    def salary_benchmark(self) -> SalaryBenchmark:
        """Return percentiles of stated yearly pay. For one occupation or role, add US wages if `bls-oews` is loaded."""
        return salary_benchmark(self.facts, self.filters, self._store)

    def skill_trends(self, window: str = "30d") -> SkillTrends:
        """Return the skills of the latest 7d, 30d, 90d or 365d of ads, compared with a month and a year before."""
        return skill_trends(self.facts, self.filters, window)

    def chart(self, chart: str | Chart) -> Figure:
        """Return the figure for one of `CHARTS`, by name, or for a `Chart` of your own."""
        if isinstance(chart, str):
            _require(chart, list(CHARTS), "chart", "jobextract.analysis.CHARTS lists them.")
            chart = CHARTS[chart]
        return Figure(chart, self.measure(chart.statistic))

    def labels(self, column: str, keys: list[str]) -> dict[str, str]:
        """Return the display name of each of these values of a column. An employer gets its commonest spelling."""
        labels = {key: label(column, key) for key in keys}
        if column == "company_id" and keys:
            named = self.jobs.filter(f"company_id IN ({literals(keys)}) AND company IS NOT NULL")
            spellings = named.aggregate("company_id, company, count(*) AS jobs").order("jobs, company DESC")
            labels |= {key: name for key, name, _ in spellings.fetchall()}
        return labels


def _require(name: str, known: list[str], kind: str, hint: str) -> None:
    if name not in known:
        raise UsageError(f"There is no {kind} {name!r}.{did_you_mean(name, known)} {hint}")
