"""Defines windows of time, and finds the sources over which two of them can be compared.

Functions take all of `facts`, not a selection: a source that has no nursing jobs this month is still present.
"""

from datetime import date, timedelta
from typing import NamedTuple

from duckdb import DuckDBPyRelation

from jobextract.analysis.statistics import MIN_SAMPLE
from jobextract.query.selection import literals

WINDOWS = {"7d": 7, "30d": 30, "90d": 90, "365d": 365}


class Period(NamedTuple):
    """A range of days that includes both ends."""

    first: date
    last: date

    def earlier(self, days: int) -> "Period":
        return Period(self.first - timedelta(days), self.last - timedelta(days))

    def condition(self) -> str:
        return f"day BETWEEN DATE '{self.first}' AND DATE '{self.last}'"


def newest_day(facts: DuckDBPyRelation) -> date | None:
    day: date | None = facts.aggregate("max(day)").fetchall()[0][0]
    return day


def window(newest: date, days: int) -> Period:
    """Return the period of so many days that ends at the newest ad, not today.

    >>> window(date(2026, 3, 31), 7).condition()
    "day BETWEEN DATE '2026-03-25' AND DATE '2026-03-31'"
    """
    return Period(newest - timedelta(days - 1), newest)


def common_feeds(facts: DuckDBPyRelation, *periods: Period) -> list[str]:
    """Return the sources that are present in every period. With none, a change is "not comparable"."""
    present = " AND ".join(f"count(*) FILTER ({period.condition()}) >= {MIN_SAMPLE}" for period in periods)
    rows = facts.select("unnest(feeds) AS feed, day").aggregate(f"feed, {present} AS present", "feed")
    return [feed for (feed,) in rows.filter("present").select("feed").order("feed").fetchall()]


def from_feeds(feeds: list[str]) -> str:
    """Return a SQL condition for the jobs that came from one of these sources."""
    return f"list_has_any(feeds, [{literals(feeds)}])" if feeds else "false"


def comparable_months(facts: DuckDBPyRelation, chosen: DuckDBPyRelation, most: int) -> tuple[list[str], list[str]]:
    """Return the latest consecutive months of the chosen jobs' largest source, and the sources present in them all."""
    months: dict[str, list[str]] = {}
    dated = facts.filter("month IS NOT NULL").select("unnest(feeds) AS feed, month")
    for feed, month, jobs in dated.aggregate("feed, month, count(*)", "feed, month").order("month").fetchall():
        if jobs >= MIN_SAMPLE:
            months.setdefault(feed, []).append(month)
    sizes = chosen.select("unnest(feeds) AS feed").aggregate("feed, count(*) AS jobs", "feed").order("jobs DESC, feed")
    for feed, _ in sizes.fetchall():
        if shown := latest_run(months.get(feed, []))[-most:]:
            return shown, sorted(other for other, present in months.items() if set(shown) <= set(present))
    return [], []


def latest_run(months: list[str]) -> list[str]:
    """Return the latest run of two or more consecutive months.

    >>> latest_run(["2024-03", "2024-04", "2025-12", "2026-01", "2026-05"])
    ['2025-12', '2026-01']
    """
    runs: dict[int, list[str]] = {}
    for position, month in enumerate(months):
        runs.setdefault(int(month[:4]) * 12 + int(month[5:]) - position, []).append(month)
    return next((run for run in reversed(runs.values()) if len(run) > 1), [])
