"""Evaluates statistics in DuckDB. The dashboard's measure.js follows this file step by step."""

import math
from typing import Any

from duckdb import DuckDBPyRelation

from jobextract.analysis.periods import comparable_months, from_feeds
from jobextract.analysis.statistics import (
    MIN_SAMPLE,
    PEERS,
    PERCENTILES,
    Histogram,
    Pay,
    Result,
    Share,
    Statistic,
    Trend,
)
from jobextract.analysis.uncounted import uncounted
from jobextract.query.facts import FROM_TEXT, LISTS
from jobextract.query.filters import Filters
from jobextract.query.selection import condition, literals

Rows = list[dict[str, Any]]


def measure(facts: DuckDBPyRelation, statistic: Statistic, filters: Filters) -> Result:
    """Evaluate a statistic over the jobs that pass the filters. The rows have no labels yet."""
    chosen = facts.filter(condition(filters)).filter(condition(statistic.where or {}))
    if isinstance(statistic, Share):
        result = _share(chosen, statistic)
    elif isinstance(statistic, Trend):
        result = _trend(facts, chosen, statistic)
    elif isinstance(statistic, Pay):
        result = _pay(chosen, statistic, filters.get("currency"))
    else:
        result = _histogram(chosen, statistic, filters.get("currency"))
    if not result.verdict and (result.sample < MIN_SAMPLE or not result.rows):
        result.rows, result.verdict = [], "too few"
    return result


def comparable_pay(
    chosen: DuckDBPyRelation, currency: str | None = None, estimates: bool = False
) -> tuple[DuckDBPyRelation, str | None]:
    """Return the jobs paid in one currency, with that pay as `amount`, and the currency: by default the commonest."""
    column = "estimated_pay" if estimates else "pay"
    paid = chosen.filter(f"{column} IS NOT NULL").select(f"*, {column} AS amount")
    currency = currency or next(iter(_commonest(paid, "salary_currency", 1)), None)
    return paid.filter(_among("salary_currency", [currency] if currency else [])), currency


def _share(chosen: DuckDBPyRelation, statistic: Share) -> Result:
    by, within = statistic.by, statistic.within
    known = chosen.filter(f"{_known(by)} AND {_known(within) if within else 'true'}")
    sample = _count(known)
    if within:
        groups = dict(_tally(known, within, statistic.top_within))
        known = known.filter(_among(within, list(groups)))
        rows = _cells(known, by, _commonest(known, by, statistic.top), within, groups)
    else:
        rows = [
            {"key": key, "jobs": jobs, "base": sample, "share": jobs / sample}
            for key, jobs in _tally(known, by, statistic.top)
        ]
    if statistic.part:
        parts = dict(_tally(known, statistic.part))
        for row in rows:
            row["part"] = parts.get(row["key"], 0)
            row["part_share"] = row["part"] / sample
    return Result(rows=rows, jobs=_count(chosen), sample=sample)


def _trend(facts: DuckDBPyRelation, chosen: DuckDBPyRelation, statistic: Trend) -> Result:
    months, feeds = comparable_months(facts, chosen, statistic.months)
    known = chosen.filter(f"{_known(statistic.by)} AND {from_feeds(feeds)} AND {_among('month', months)}")
    groups = dict(sorted(_tally(known, "month")))
    result = Result(jobs=_count(chosen), sample=sum(groups.values()))
    if not months and result.jobs >= MIN_SAMPLE:
        result.verdict = "not comparable"
    elif sum(base >= MIN_SAMPLE for base in groups.values()) > 1:
        result.rows = _cells(known, statistic.by, _commonest(known, statistic.by, statistic.top), "month", groups)
    return result


def _pay(chosen: DuckDBPyRelation, statistic: Pay, currency: str | None) -> Result:
    by = statistic.by
    candidates = chosen.filter("role IS NOT NULL") if statistic.relative else chosen
    grouped = f"{_known(by)} AND {_has_value(by)}" if by else "true"
    # The commonest currency of all jobs may be rare among those that have a group.
    _, currency = comparable_pay(candidates.filter(grouped), currency, statistic.estimates)
    paid, currency = comparable_pay(candidates, currency, statistic.estimates)
    if statistic.relative:
        windows = [f"OVER (PARTITION BY {', '.join(columns)})" for columns in PEERS]
        usual = " ".join(f"WHEN count(*) {peers} >= {MIN_SAMPLE} THEN median(amount) {peers}" for peers in windows)
        paid = paid.select(f"* REPLACE (amount / CASE {usual} END - 1 AS amount)")
        paid = paid.filter("isfinite(amount)")
    paid = paid.filter(grouped)
    if by and statistic.pairs:
        values = paid.select(f"id, amount, {by}, {_each(by)} AS one").select(f"*, {_each(by)} AS other")
        common = _commonest(paid, by, statistic.pairs)
        pairs = values.filter(f"one < other AND {_among('one', common)} AND {_among('other', common)}")
        keyed = pairs.select("one || ' + ' || other AS key, id, amount")
    else:
        keyed = paid.select(f"{_each(by) if by else literals(['all'])} AS key, id, amount").filter(_counted(by))
    fractions = [percent / 100 for percent in PERCENTILES]
    found = keyed.aggregate(f"key, count(*) AS jobs, quantile_cont(amount, {fractions})", "key")
    found = found.filter(f"jobs >= {MIN_SAMPLE}").order("jobs DESC, key")
    rows = [
        {"key": key, "jobs": jobs} | {f"p{percent}": value for percent, value in zip(PERCENTILES, values, strict=True)}
        for key, jobs, values in found.fetchall()[: statistic.top]
    ]
    drawn = keyed.filter(_among("key", [row["key"] for row in rows])).select("id").distinct() if rows else paid
    return Result(rows=rows, jobs=_count(chosen), sample=_count(drawn), currency=currency)


def _histogram(chosen: DuckDBPyRelation, statistic: Histogram, currency: str | None) -> Result:
    paid, currency = comparable_pay(chosen, currency)
    [(sample, high)] = paid.aggregate("count(*), quantile_cont(amount, 0.98)").fetchall()
    result = Result(jobs=_count(chosen), sample=sample, currency=currency)
    if sample and high > 0:
        least = high / statistic.bands
        width = next(step for unit in (1, 2, 5, 10) if (step := unit * 10 ** math.floor(math.log10(least))) >= least)
        last = math.floor(high / width)
        bands = paid.select(f"least(floor(amount / {width}), {last})::INTEGER AS band")
        result.rows = [
            {
                "low": band * width,
                "high": (band + 1) * width,
                "jobs": jobs,
                "share": jobs / sample,
                "open": band == last,
            }
            for band, jobs in sorted(_tally(bands, "band"))
        ]
    return result


def _cells(known: DuckDBPyRelation, by: str, keys: list[str], within: str, groups: dict[str, int]) -> Rows:
    """Return a row for every key in every group that is large enough, zeros included."""
    pairs = known.select(f"{by}, {_each(within)} AS grouped").filter(_among("grouped", list(groups)))
    pairs = pairs.select(f"grouped, {_each(by)} AS key").filter(_among("key", keys))
    counts = {(group, key): jobs for group, key, jobs in pairs.aggregate("grouped, key, count(*)").fetchall()}
    return [
        {"key": key, "rank": rank, "group": group, "jobs": jobs, "base": base, "share": jobs / base}
        for group, base in groups.items()
        if base >= MIN_SAMPLE
        for rank, key in enumerate(keys, 1)
        for jobs in [counts.get((group, key), 0)]
    ]


def _tally(jobs: DuckDBPyRelation, column: str, top: int | None = None) -> list[tuple[Any, int]]:
    keys = jobs.select(f"{_each(column)} AS key").filter(_counted(column))
    counted = keys.aggregate("key, count(*) AS jobs", "key").order("jobs DESC, key")
    return (counted if top is None else counted.limit(top)).fetchall()


def _commonest(jobs: DuckDBPyRelation, column: str, top: int | None) -> list[str]:
    return [key for key, _ in _tally(jobs, column, top)]


def _count(jobs: DuckDBPyRelation) -> int:
    return int(jobs.aggregate("count(*)").fetchall()[0][0])


def _each(column: str) -> str:
    return f"unnest({column})" if column in LISTS else column


def _known(column: str) -> str:
    return FROM_TEXT.get(column) or _has_value(column)


def _counted(column: str | None) -> str:
    return f"key IS NOT NULL AND NOT {_among('key', sorted(uncounted(column or '')))}"


def _has_value(column: str) -> str:
    return f"len({column}) > 0" if column in LISTS else f"{column} IS NOT NULL"


def _among(column: str, values: list[str]) -> str:
    if not values:
        return "false"
    return f"list_has_any({column}, [{literals(values)}])" if column in LISTS else f"{column} IN ({literals(values)})"
