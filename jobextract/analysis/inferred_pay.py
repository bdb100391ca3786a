"""Estimates the pay of a job that states none, from the benchmark of like jobs. No table or statistic holds it."""

from functools import cache
from threading import Lock
from typing import Any

import duckdb
from duckdb import DuckDBPyRelation
from msgspec import Struct

from jobextract.analysis.comparable_pay import comparable_pay
from jobextract.analysis.names import label
from jobextract.analysis.pay_rows import pay_rows
from jobextract.analysis.statistics import FIRM_SAMPLE, Pay, Row
from jobextract.query.facts import MEASURED
from jobextract.query.selection import column_list, literals

OCCUPATIONS = ("role", "isco_unit", "isco_minor")  # the first with a firm sample holds
COLUMNS = sorted({*MEASURED, *OCCUPATIONS, "seniority", "pay_disclosure"})  # of `facts`, that are read

_WANTED = "pay_disclosure IN ('none', 'estimate') AND NOT is_internship AND country IS NOT NULL"


class InferredPay(Struct, frozen=True):
    """An estimate, not the employer's figure: the middle half of the full-time yearly pay that like ads state."""

    low: float
    median: float
    high: float
    currency: str
    sample: int  # the like ads
    employers: int
    basis: str  # what they share with the job


def _groups(*years_away: int) -> str:
    """Return SQL for the keys of a job's groups of like jobs. An unknown level or year is a value of its own."""
    keys = (
        f"'{column}|' || {column} || '|' || coalesce(seniority, '') || '|' || concat(year(day) + {away})"
        for column in OCCUPATIONS
        for away in years_away
    )
    return f"list_filter([{', '.join(keys)}], lambda key: key IS NOT NULL)"


class PayInference:
    """Infers pay from one table, and keeps what it has read. Threads may share it, each with its own `facts`."""

    def __init__(self) -> None:
        self._countries: dict[str, _CountryPay] = {}
        self._locks: dict[str, Lock] = {}

    def infer(self, facts: DuckDBPyRelation, jobs: DuckDBPyRelation, key: str = "id") -> dict[Any, InferredPay]:
        """Return the estimates for those of `jobs` that have one, by their column `key`. `facts` is the whole table."""
        # As a filter, the condition would keep DuckDB from finding `jobs` by an index.
        grouped = jobs.select(f"{key}, country, CASE WHEN {_WANTED} THEN {_groups(0)} END").fetchall()
        estimates = {}
        for id, country, groups in grouped:
            if groups and (estimate := next(filter(None, map(self.load(facts, country).range_of, groups)), None)):
                estimates[id] = estimate
        return estimates

    def load(self, facts: DuckDBPyRelation, country: str) -> "_CountryPay":
        """Read a country's stated pay, unless that is done."""
        with self._locks.setdefault(country, Lock()):
            if country not in self._countries:
                self._countries[country] = _CountryPay(facts, country)
            return self._countries[country]


def inferred_pay(facts: DuckDBPyRelation) -> dict[str, InferredPay]:
    """Return the estimate for each job that has one, by its id. `facts` is `Market(jobs).facts`."""
    narrow = duckdb.connect().from_arrow(facts.select(column_list(["id", *COLUMNS])).to_arrow_table())
    return PayInference().infer(narrow, narrow)


class _CountryPay:
    """One country's stated pay by group of like jobs. Of its thousands of groups, only those asked for are measured."""

    def __init__(self, facts: DuckDBPyRelation, country: str) -> None:
        paid = facts.filter(f"pay IS NOT NULL AND country = {literals([country])}")
        grouped = paid.select(f"*, list_distinct({_groups(-1, 0, 1)}) AS like_jobs")  # an ad informs the years beside
        sample, self._currency = comparable_pay(grouped, Pay(), {}, ["like_jobs"])
        self._members = {key: jobs for key, jobs in sample.values("like_jobs").members() if len(jobs) >= FIRM_SAMPLE}
        self._country, self._amounts = country, sample.narrowed("amount")
        self.range_of = cache(self._measure)

    def _measure(self, group: str) -> InferredPay | None:
        """Return a group's range, or None if its sample is thin."""
        jobs = self._members.get(group)
        rows = [] if jobs is None else pay_rows(self._amounts.take(jobs), Pay(), self._currency)
        return _range(group, rows[0], self._country, self._currency or "") if rows and not rows[0]["thin"] else None


def _range(group: str, row: Row, country: str, currency: str) -> InferredPay:
    low, median, high = (round(row[name] / row["step"]) * row["step"] for name in ("p25", "p50", "p75"))
    column, occupation, level, _ = group.split("|")
    shared = [label(column, occupation), label("seniority", level) or "No level stated", label("country", country)]
    return InferredPay(low, median, high, currency, row["jobs"], row["employers"], " · ".join(shared))
