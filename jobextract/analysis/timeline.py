"""Caches the newest day and the periods in which each data set is present, which many statistics need."""

from bisect import bisect_left, bisect_right
from datetime import date
from functools import cached_property
from itertools import accumulate

from duckdb import DuckDBPyRelation

from jobextract.analysis.periods import Period, latest_run, newest_day
from jobextract.analysis.scrapes import first_comparable_months
from jobextract.analysis.statistics import MIN_SAMPLE

MONTH, YEAR = 30, 365


class Timeline:
    """Knows the periods that a table's data sets cover.

    Give it all of `facts`, not a selection: a data set that has no nursing jobs this month is still present.
    """

    def __init__(self, facts: DuckDBPyRelation) -> None:
        self._facts = facts
        self.newest: date | None = newest_day(facts)

    def common_datasets(self, period: Period, days_earlier: int) -> list[str]:
        """Return the data sets that are present in a period and in an earlier one. With none, nothing is comparable."""
        return [
            dataset
            for dataset, (days, totals) in self._days.items()
            if all(
                totals[bisect_right(days, last)] - totals[bisect_left(days, first)] >= MIN_SAMPLE
                for first, last in (period, period.earlier(days_earlier))
            )
        ]

    @cached_property
    def _days(self) -> dict[str, tuple[list[date], list[int]]]:
        """Return each data set's days, and the number of its jobs before each."""
        dated = self._facts.filter("day IS NOT NULL AND dataset IS NOT NULL")
        counts = dated.aggregate("dataset, day, count(*) AS jobs", "dataset, day")
        lists = counts.aggregate("dataset, list(day ORDER BY day), list(jobs ORDER BY day)", "dataset").order("dataset")
        return {dataset: (days, [0, *accumulate(jobs)]) for dataset, days, jobs in lists.fetchall()}

    @cached_property
    def first_months(self) -> dict[str, str]:
        return first_comparable_months(self._facts)

    @cached_property
    def months(self) -> dict[str, list[str]]:
        """Return the months in which each data set is present, oldest first."""
        dated = self._facts.filter("month IS NOT NULL AND dataset IS NOT NULL")
        present = dated.aggregate("dataset, month, count(*) AS jobs", "dataset, month").filter(f"jobs >= {MIN_SAMPLE}")
        return dict(present.aggregate("dataset, list(month ORDER BY month)", "dataset").fetchall())

    @cached_property
    def runs(self) -> dict[str, list[str]]:
        """Return each data set's latest consecutive months, if it has two or more."""
        return {dataset: run for dataset, months in self.months.items() if (run := latest_run(months))}

    def precompute(self) -> None:
        """Fill every cache now, so that threads may share the timeline."""
        self.runs, self._days, self.first_months  # noqa: B018
