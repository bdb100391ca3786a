"""Defines statistics as plain data, and the thresholds that the library and the browser both apply."""

from typing import TYPE_CHECKING, Any, Literal

from msgspec import Struct

from jobextract.analysis.extras import data_frame
from jobextract.query.filters import Filters
from jobextract.util.progress import log

if TYPE_CHECKING:
    from pandas import DataFrame

MIN_SAMPLE = 5  # jobs behind any figure; with fewer the answer is "too few"
MIN_EMPLOYERS = 3  # behind a figure of pay, unless it is about employers
FIRM_SAMPLE = 30  # a figure from fewer jobs is thin, and a trend leaves out such a period
FIRM_EMPLOYERS = 10  # so is one from fewer employers of equal size; one large employer counts for less
PERCENTILES = (10, 25, 50, 75, 90)
PEERS = (("role", "seniority", "country"), ("role", "seniority"), ("seniority",))  # the first with enough jobs holds
CONTROLS = ("role", "isco_minor", "seniority", "country", "region_code", "year", "dataset")
NEARLY_ALL = 0.9
MAIN_COUNTRY = 0.8  # pay differs most between countries, so a figure says if no country has this part of its jobs
LEAST_OF_A_YEAR = 0.05  # of the jobs of a figure of pay, for a year to count among those that it pools
NOT_STATED = "not_stated"

Verdict = Literal["too few", "not comparable"]
PeriodLength = Literal["month", "quarter", "year"]
Keys = list[str] | dict[str, list[str]] | None
Row = dict[str, Any]


class _Statistic(Struct, kw_only=True, tag_field="kind"):
    where: Filters | None = None  # on top of the market's filters: {"persona": "junior"}


class _OfPay(_Statistic, kw_only=True):
    estimates: bool = False  # job boards' guesses instead of stated pay
    internships: bool = False  # count interns, apprentices, working students and volunteers too


class Share(_Statistic, kw_only=True, tag=True):
    """Counts jobs by a column's values, commonest first.

    A row has `key`, `jobs`, `base` and `share`. `within` adds `group`, and `part` adds `part` and `part_share`.
    """

    by: str  # the column
    top: int | None = None  # how many of its commonest values to give
    keys: Keys = None  # only these values, or named groups of them: {"Cloud": ["AWS", "Azure"]}
    within: str | None = None  # a second column: the shares are taken within each of its values
    top_within: int | None = None  # how many of that column's commonest values to give
    part: str | None = None  # a list column: also count the jobs that have the key there


class Pay(_OfPay, kw_only=True, tag=True):
    """Gives percentiles of yearly pay, largest sample first.

    A row has `key`, `jobs`, `p10` to `p90`, and the `step` that its `text` is rounded to. `within` adds `group`.
    """

    by: str | None = None
    top: int | None = None
    keys: Keys = None
    within: str | None = None  # a second column: a row for each of its values and each key
    top_within: int | None = None  # how many of that column's commonest values to give
    pairs: int | None = None  # keys are pairs among this many of the commonest values: "Python + SQL"
    relative: bool = False  # pay against the median of similar jobs: 0.1 is 10% more. `Premium` controls for more


class Premium(_OfPay, kw_only=True, tag=True):
    """Gives how much more the jobs with a value pay than similar jobs without it.

    Each row is a regression of log pay on that value, with a fixed effect for each of the `controls`. It has `key`,
    `jobs`, `premium`, and `clear` if its interval rules out zero.
    """

    by: str
    top: int | None = 12
    keys: Keys = None
    controls: tuple[str, ...] = CONTROLS  # role, ISCO group, level, country, region, year and data set


class Histogram(_OfPay, kw_only=True, tag=True):
    """Counts jobs by band of yearly pay. A row has `low`, `high`, `jobs`, `share`, and `open` if it has no top."""

    bands: int = 24  # at most


class Trend(_Statistic, kw_only=True, tag=True):
    """Gives shares over time, at a fixed mix of the data sets that are in every period shown.

    A row is as in `Share`, with the period as `group` and its first day as `start`. `change`, `change_low` and
    `change_high` compare with the first period.
    """

    by: str
    top: int = 5
    keys: Keys = None
    period: PeriodLength | None = None  # by default, the shortest that the data can bear
    months: int = 12  # the most periods to show, whatever their length
    across_breaks: bool = False  # take every month as it is, even after a sudden change of roles or in a single scrape


Statistic = Share | Pay | Premium | Histogram | Trend


class Result(Struct, kw_only=True):
    """A statistic's rows, or the `verdict` on why it has none.

    Each `key` and `group` has a label beside it. A row also has `ci_low` and `ci_high`, the 95% interval of its share,
    median or premium; that figure and interval rounded, as `text` and `ci_text`; its `employers`; and `thin`.
    """

    rows: list[Row] = []
    jobs: int  # selected
    sample: int  # of those, the base of the figures
    employers: int = 0  # named in the base
    thin: bool = False
    left_out: dict[str, int] = {}  # the other jobs, by reason
    currency: str | None = None
    converted: int = 0  # jobs in the base whose pay is stated in another currency
    period: PeriodLength | None = None
    datasets: list[str] = []  # those that a comparison over time rests on
    countries: int = 0  # those that a figure of pay pools, unless one has most of its jobs
    years: list[int] | None = None  # the first and last that a figure of pay pools, if they are far apart
    weighted: bool = False
    verdict: Verdict | Literal["choose a country"] | None = None
    caption: str = ""  # all of the above in words

    @property
    def unknown(self) -> int:
        return self.jobs - self.sample

    def df(self) -> "DataFrame":
        """Return the rows as a pandas frame, with the caption in its `attrs`. Warn if there are none."""
        if self.verdict:
            log.warning("No figures: %s. %s", self.verdict, self.caption)
        currency = {"currency": self.currency} if self.currency else {}
        return data_frame([row | currency for row in self.rows], self.caption)
