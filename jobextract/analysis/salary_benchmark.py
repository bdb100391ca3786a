"""Measures what a kind of job pays, with official US wages beside it."""

from duckdb import DuckDBPyRelation
from msgspec import Struct

from jobextract.analysis.statistics import MIN_SAMPLE, PERCENTILES, Verdict
from jobextract.query.filters import Filters
from jobextract.query.selection import condition
from jobextract.reference import Wages, occupation_wages, role_wages
from jobextract.workspace.store import Store


class SalaryBenchmark(Struct, kw_only=True):
    """Percentiles of stated yearly pay in one currency."""

    p10: float | None = None
    p25: float | None = None
    p50: float | None = None
    p75: float | None = None
    p90: float | None = None
    currency: str | None
    sample: int
    unknown: int  # selected jobs with no pay, an estimate, a one-sided figure or another currency
    verdict: Verdict | None
    bls: Wages | None  # in US dollars, for the whole occupation and the whole country


def salary_benchmark(facts: DuckDBPyRelation, filters: Filters, store: Store | None = None) -> SalaryBenchmark:
    """Return the pay percentiles of the `facts` that pass the filters, with BLS wages for their occupation."""
    chosen = facts.filter(condition(filters))
    figures = f"salary_currency, count(*), count(pay) AS paid, quantile_cont(pay, {[p / 100 for p in PERCENTILES]})"
    # One pass where `Pay()` takes four; a test holds them equal.
    found = chosen.aggregate(figures, "salary_currency").order("paid DESC, salary_currency").fetchall()
    wanted = (row for row in found if row[2] and filters.get("currency") in (None, row[0]))
    currency, _, sample, percentiles = next(wanted, (filters.get("currency"), 0, 0, []))
    return SalaryBenchmark(
        **{f"p{percent}": percentiles[place] for place, percent in enumerate(PERCENTILES) if sample >= MIN_SAMPLE},
        currency=currency,
        sample=sample,
        unknown=sum(jobs for _, jobs, _, _ in found) - sample,
        verdict="too few" if sample < MIN_SAMPLE else None,
        bls=_official_wages(chosen, filters, store) if store else None,
    )


def _official_wages(chosen: DuckDBPyRelation, filters: Filters, store: Store) -> Wages | None:
    """Return the wages of the `soc_code` that most jobs of one kind share, else those of the chosen role."""
    roles, socs = filters.get("role") or [], filters.get("soc") or []
    if len(socs) == 1:
        return occupation_wages(store, socs[0])
    if socs or 1 not in map(len, (roles, filters.get("isco") or [], filters.get("esco") or [])):
        return None
    counts = dict(chosen.filter("soc_code IS NOT NULL").aggregate("soc_code, count(*)").fetchall())
    shared = next((code for code, jobs in counts.items() if 2 * jobs > sum(counts.values())), None)
    return occupation_wages(store, shared) or role_wages(store, roles[0] if len(roles) == 1 else None)
