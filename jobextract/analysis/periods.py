"""Defines windows of time."""

from datetime import date, timedelta
from typing import NamedTuple

from duckdb import DuckDBPyRelation

from jobextract.query.selection import literals
from jobextract.util.errors import UsageError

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


def window_ending(newest: date | None, name: str) -> Period | None:
    """Return the named window's period, which ends at the newest ad and not today. Without such an ad there is none.

    >>> window_ending(date(2026, 3, 31), "7d").condition()
    "day BETWEEN DATE '2026-03-25' AND DATE '2026-03-31'"
    """
    if name not in WINDOWS:
        raise UsageError(f"There is no window {name!r}. The windows are: {', '.join(WINDOWS)}.")
    return Period(newest - timedelta(WINDOWS[name] - 1), newest) if newest else None


def from_datasets(datasets: list[str]) -> str:
    """Return a SQL condition for the jobs of these data sets."""
    return f"dataset IN ({literals(datasets)})" if datasets else "false"


def latest_run(months: list[str]) -> list[str]:
    """Return the latest run of two or more consecutive months.

    >>> latest_run(["2024-03", "2024-04", "2025-12", "2026-01", "2026-05"])
    ['2025-12', '2026-01']
    """
    runs: dict[int, list[str]] = {}
    for position, month in enumerate(months):
        runs.setdefault(int(month[:4]) * 12 + int(month[5:]) - position, []).append(month)
    return next((run for run in reversed(runs.values()) if len(run) > 1), [])
