"""What a kind of job pays, with official US wages beside it."""

from duckdb import DuckDBPyRelation
from msgspec import Struct

from jobextract.analysis.measure import measure
from jobextract.analysis.selection import Selection
from jobextract.analysis.statistics import PERCENTILES, Pay, Verdict
from jobextract.reference import Wages, role_wages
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


def salary_benchmark(facts: DuckDBPyRelation, selection: Selection, store: Store | None = None) -> SalaryBenchmark:
    """`facts` is `Market(jobs).facts`. With a workspace's `store` and one role, BLS wages where they are loaded."""
    result = measure(facts, Pay(), selection)
    roles = [selection.role] if isinstance(selection.role, str) else selection.role
    return SalaryBenchmark(
        **{f"p{percent}": row[f"p{percent}"] for row in result.rows for percent in PERCENTILES},
        currency=result.currency,
        sample=result.sample,
        unknown=result.unknown,
        verdict=result.verdict,
        bls=role_wages(store, roles[0]) if store and len(roles) == 1 else None,
    )
