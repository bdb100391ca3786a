"""Defines statistics as plain data, which DuckDB and the browser both evaluate."""

from typing import Any, Literal

from msgspec import Struct

from jobextract.query.filters import Filters

MIN_SAMPLE = 5  # jobs behind a share or a percentile; with fewer the answer is "too few"
PERCENTILES = (10, 25, 50, 75, 90)
PEERS = (("role", "seniority", "country"), ("role", "seniority"), ("seniority",))  # the first with enough jobs holds

Verdict = Literal["too few", "not comparable"]


class _Statistic(Struct, kw_only=True, tag_field="kind"):
    where: Filters | None = None  # on top of the market's filters: {"persona": "junior"}


class Share(_Statistic, kw_only=True, tag=True):
    """Counts jobs by a column's values, commonest first. Rows: key, jobs, base, share; group; part, part_share."""

    by: str
    top: int | None = None
    within: str | None = None  # a second column: the shares are taken within each of its values
    top_within: int | None = None
    part: str | None = None  # a list column: also count the jobs that have the key there


class Pay(_Statistic, kw_only=True, tag=True):
    """Gives percentiles of yearly pay in one currency, largest sample first. Rows: key, jobs, p10 to p90."""

    by: str | None = None
    top: int | None = None
    pairs: int | None = None  # keys are pairs among this many of the commonest values: "Python + SQL"
    relative: bool = False  # pay over the median of the job's PEERS, less one
    estimates: bool = False  # the boards' guesses instead of stated pay


class Histogram(_Statistic, kw_only=True, tag=True):
    """Counts jobs by band of yearly pay. Rows: low, high, jobs, share, open (the last band has no upper end)."""

    bands: int = 24  # at most


class Trend(_Statistic, kw_only=True, tag=True):
    """Gives shares by month, over the sources present in every month shown. Rows: as `Share`, the month as group."""

    by: str
    top: int = 5
    months: int = 12


Statistic = Share | Pay | Histogram | Trend


class Result(Struct, kw_only=True):
    """A statistic's rows, or the `verdict` on why it has none. Each `key` and `group` has a label beside it."""

    rows: list[dict[str, Any]] = []
    jobs: int  # selected
    sample: int  # of those, the ones behind the rows
    currency: str | None = None
    verdict: Verdict | None = None

    @property
    def unknown(self) -> int:
        return self.jobs - self.sample
