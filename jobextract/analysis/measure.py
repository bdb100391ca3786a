"""Evaluates a statistic: DuckDB selects the jobs and NumPy estimates. The page's measure.js follows this file."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from duckdb import DuckDBPyRelation

from jobextract.analysis.breaks import BREAK_COLUMNS, without_breaks
from jobextract.analysis.comparable_pay import comparable_pay
from jobextract.analysis.panel import PERIOD_LENGTHS, Panel, at_fixed_mix, covers_countries, find_panel
from jobextract.analysis.pay_rows import against_peers, histogram_rows, pay_rows, premium_rows
from jobextract.analysis.sample import Sample
from jobextract.analysis.scrapes import are_comparable, first_comparable_months
from jobextract.analysis.share_rows import share_rows, trend_rows
from jobextract.analysis.skill_groups import skill_groups
from jobextract.analysis.statistics import (
    LEAST_OF_A_YEAR,
    MAIN_COUNTRY,
    MIN_SAMPLE,
    PEERS,
    Histogram,
    Pay,
    Premium,
    Result,
    Row,
    Share,
    Statistic,
    Trend,
)
from jobextract.query.filters import Filters
from jobextract.query.selection import condition

_PLACES = {"country", "place", "regions", "region_code", "region_codes"}


def measure(facts: DuckDBPyRelation, statistic: Statistic, filters: Filters, vocabulary: str | None = None) -> Result:
    """Evaluate a statistic over the jobs that pass the filters. The result has no labels or caption yet."""
    sample, currency = _load(facts.filter(condition(filters)), statistic, filters, vocabulary)
    jobs, sample = len(sample) + sum(sample.left_out.values()), _base(sample, statistic)
    result = Result(jobs=jobs, sample=0, currency=currency)
    if len(sample) >= MIN_SAMPLE and _compares_periods(sample, statistic):
        sample = _comparable(sample, statistic, result, first_comparable_months(facts))
    if len(sample) >= MIN_SAMPLE and not result.verdict:
        result.rows = _rows(sample, statistic, result)
    if not result.rows:
        result.verdict = result.verdict or "too few"
    result.sample, result.employers, result.left_out = len(sample), sample.employer_count(), sample.left_out
    result.thin = sample.clusters.is_thin(len(sample))
    result.converted = int(sample.array("is_converted").sum()) if currency else 0
    if _gives_amounts(statistic):
        grouping = set(grouping_columns(statistic))
        result.countries = 0 if grouping & _PLACES else _pooled_countries(sample)
        result.years = None if grouping & set(PERIOD_LENGTHS) else _pooled_years(sample)
    result.weighted = bool(sample.array("stratum").any())
    return result


def grouping_columns(statistic: Statistic) -> list[str]:
    """Return the columns whose values become the rows' keys and groups."""
    return [name for field in ("by", "within") if (name := getattr(statistic, field, None))]


def _load(
    view: DuckDBPyRelation, statistic: Statistic, filters: Filters, vocabulary: str | None
) -> tuple[Sample, str | None]:
    grouping = grouping_columns(statistic)
    columns = [*grouping, getattr(statistic, "part", None), *getattr(statistic, "controls", ())]
    if isinstance(statistic, Trend):
        columns += [*BREAK_COLUMNS, "country", *PERIOD_LENGTHS]
    elif _period_column(statistic):
        columns += [*BREAK_COLUMNS, "country"]
    if _gives_amounts(statistic):
        columns.append("year")
    if isinstance(statistic, Pay) and statistic.relative:
        columns += PEERS[0]
    options: Mapping[str, Any] = {
        "about_employers": "company_id" in {*grouping, *filters, *(statistic.where or {})},
        "categories": skill_groups(vocabulary) if "skill_categories" in grouping else {},
    }
    if isinstance(statistic, Share | Trend):
        return Sample.load(view.filter(condition(statistic.where or {})), columns, **options), None
    return comparable_pay(view, statistic, filters, columns, **options)


def _base(sample: Sample, statistic: Statistic) -> Sample:
    """Keep the jobs that can be counted for or against a row."""
    everyone = sample
    if isinstance(statistic, Pay):
        sample = against_peers(sample) if statistic.relative else sample
        for column in grouping_columns(statistic):
            sample = sample.keep(sample.has_value(column), "no_value")
        return sample
    if isinstance(statistic, Histogram):
        return sample
    sample = sample.known(statistic.by).standing_for(everyone.stratum_totals)
    if isinstance(statistic, Share) and statistic.within:
        sample = sample.keep(sample.has_value(statistic.within), "no_value")
    return sample


def _period_column(statistic: Statistic) -> str | None:
    """Return the period that a figure is compared over. A count of jobs by month compares nothing."""
    compared = grouping_columns(statistic)[isinstance(statistic, Share) :]
    return next((column for column in compared if column in PERIOD_LENGTHS), None)


def _compares_periods(sample: Sample, statistic: Statistic) -> bool:
    return isinstance(statistic, Trend) or bool(_period_column(statistic) and sample.codes("dataset").any())


def _comparable(sample: Sample, statistic: Statistic, result: Result, first_months: dict[str, str]) -> Sample:
    """Return the jobs that can be compared over time. The result gets their period and data sets, or a verdict."""
    steady = sample.keep(sample.has_value("month"), "no_date")
    if not (isinstance(statistic, Trend) and statistic.across_breaks):
        steady = steady.keep(are_comparable(steady, first_months), "leftover")
        steady = without_breaks(steady, of_skills="skills" in grouping_columns(statistic))
    if not (panel := _panel(steady, statistic)):
        result.verdict = "not comparable"
        return steady
    compared = at_fixed_mix(steady, panel)
    if not covers_countries(compared, sample):
        result.verdict = "choose a country"
        return sample
    result.period, result.datasets = panel.length, panel.datasets
    return compared


def _panel(sample: Sample, statistic: Statistic) -> Panel | None:
    if isinstance(statistic, Trend):
        return find_panel(sample, [statistic.period] if statistic.period else PERIOD_LENGTHS, statistic.months)
    return find_panel(sample, [length for length in PERIOD_LENGTHS if length == _period_column(statistic)])


def _gives_amounts(statistic: Statistic) -> bool:
    return isinstance(statistic, Histogram) or (isinstance(statistic, Pay) and not statistic.relative)


def _pooled_years(sample: Sample) -> list[int] | None:
    years = [int(year) for year, jobs in sample.values("year").members() if len(jobs) >= LEAST_OF_A_YEAR * len(sample)]
    return [min(years), max(years)] if years and max(years) - min(years) > 1 else None


def _pooled_countries(sample: Sample) -> int:
    sizes = np.bincount(sample.values("country").codes)
    return len(sizes) if sizes.max(initial=0) < MAIN_COUNTRY * sizes.sum() else 0


def _rows(sample: Sample, statistic: Statistic, result: Result) -> list[Row]:
    if isinstance(statistic, Share):
        return share_rows(sample, statistic)
    if isinstance(statistic, Trend):
        return trend_rows(sample, statistic, result.period or "month")
    if isinstance(statistic, Pay):
        return pay_rows(sample, statistic, result.currency)
    if isinstance(statistic, Premium):
        return premium_rows(sample, statistic)
    return histogram_rows(sample, statistic)
