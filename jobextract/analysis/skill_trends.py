"""Measures which skills the newest ads name, and how that has changed."""

from collections.abc import Mapping
from datetime import date
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from duckdb import DuckDBPyRelation
from msgspec import Struct, structs

from jobextract.analysis.breaks import is_break
from jobextract.analysis.extras import data_frame
from jobextract.analysis.intervals import Integers, Interval, difference, shares
from jobextract.analysis.panel import mix_weights
from jobextract.analysis.periods import WINDOWS, Period, newest_day, window_ending
from jobextract.analysis.sample import Mask, Sample
from jobextract.analysis.scrapes import are_comparable
from jobextract.analysis.statistics import MIN_SAMPLE, NEARLY_ALL, Verdict
from jobextract.analysis.timeline import MONTH, YEAR, Timeline
from jobextract.derive import skill_categories
from jobextract.query.facts import facts
from jobextract.query.filters import Filters
from jobextract.query.selection import condition
from jobextract.schema.arrow import to_arrow

if TYPE_CHECKING:
    from pandas import DataFrame

ALL = "all"  # in the table's `role` and `country`

_COLUMNS = ("skills", "dataset", "role", "country", "day", "month")
_DIGITS = 10  # beyond these, a sum depends on the order of the jobs


class SkillTrend(Struct, kw_only=True):
    """One skill's count, share and rank. A change is a difference of shares: 0.03 is three points up."""

    skill: str
    category: str | None
    count: int
    share: float
    ci_low: float | None  # the share's 95% interval
    ci_high: float | None
    rank: int
    month_change: float | None
    month_change_low: float | None
    month_change_high: float | None
    year_change: float | None
    year_change_low: float | None
    year_change_high: float | None
    previous_rank: int | None  # in the window before, among the data sets present in both
    rank_change: int | None  # places gained, with both ranks taken among those data sets


class Comparison(Struct, kw_only=True):
    """The samples behind a comparison of the window with an earlier period of the same length."""

    first: date
    last: date
    sample: int  # the window's jobs from data sets present in both
    earlier_sample: int
    datasets: list[str]  # those, which have the same mix in both
    thin: bool
    verdict: Verdict | None


class SkillTrends(Struct, kw_only=True):
    rows: list[SkillTrend] = []
    first: date | None = None
    last: date | None = None
    jobs: int = 0  # selected, in the window
    sample: int = 0  # of those, the ones whose ad could be read
    employers: int = 0  # in the sample
    country: str | None = None  # of nearly all of it: the newest ads may be one country's
    thin: bool = True
    verdict: Verdict | None = "too few"
    comparisons: dict[str, Comparison] = {}  # "month", "year", "previous"

    def df(self) -> "DataFrame":
        """Return the rows as a pandas frame."""
        return data_frame([structs.asdict(row) for row in self.rows])


class SkillTrendRow(SkillTrend, kw_only=True):
    """A row of `skill_trends`, keyed by `time_window`, `role`, `country` and `skill`."""

    time_window: str  # `window` is a reserved word in SQL
    role: str
    country: str
    window_end: date
    sample: int


def skill_trends(
    facts: DuckDBPyRelation,
    filters: Filters | None = None,
    window: str = "30d",
    timeline: Timeline | None = None,
    categories: Mapping[str, str] | None = None,
) -> SkillTrends:
    """Return the skills of the jobs that pass the filters, in the window that ends at the newest of those jobs."""
    chosen = facts.filter(condition(filters or {}))
    if not (period := window_ending(newest_day(chosen), window)):
        return SkillTrends()
    periods = (period.earlier(days) for days in (0, *_shifts(window).values()))
    sample = Sample.load(
        chosen.filter(" OR ".join(each.condition() for each in periods)),
        _COLUMNS,
        about_employers=bool(filters and filters.get("company_id")),
    )
    return _summarise(sample, window, timeline or Timeline(facts), categories or skill_categories())


def skill_trends_table(jobs: DuckDBPyRelation, categories: Mapping[str, str] | None = None) -> pa.Table:
    """Return `SkillTrendRow`s for every window: over all jobs, for each role and for each country."""
    known = facts(jobs)
    timeline, categories = Timeline(known), categories or skill_categories()
    everyone = Sample.load(known.filter("day IS NOT NULL"), _COLUMNS)
    groups = {(ALL, ALL): everyone}
    groups |= {(role, ALL): everyone.take(members) for role, members in everyone.groups("role")}
    groups |= {(ALL, country): everyone.take(members) for country, members in everyone.groups("country")}
    rows = [
        SkillTrendRow(
            **structs.asdict(row),
            time_window=window,
            role=role,
            country=country,
            window_end=trends.last,
            sample=trends.sample,
        )
        for window in WINDOWS
        for (role, country), sample in groups.items()
        for trends in [_summarise(sample, window, timeline, categories)]
        for row in trends.rows
        if trends.last
    ]
    return to_arrow(rows, SkillTrendRow)


class _Estimate(NamedTuple):
    jobs: int
    share: float
    interval: Interval
    rank: int | None


def _shifts(window: str) -> dict[str, int]:
    """Return how many days earlier each period lies that the window is compared with."""
    return {"month": MONTH, "year": YEAR, "previous": WINDOWS[window]}


def _within(sample: Sample, period: Period) -> Mask:
    days = sample.array("day")
    return np.asarray((days >= np.datetime64(period.first)) & (days <= np.datetime64(period.last)))


def _summarise(sample: Sample, window: str, timeline: Timeline, categories: Mapping[str, str]) -> SkillTrends:
    if not (period := window_ending(pc.max(sample.table["day"]).as_py(), window)):
        return SkillTrends()
    jobs, sample = int(_within(sample, period).sum()), sample.known("skills")
    recent = sample.take(np.flatnonzero(_within(sample, period)))
    found = _estimates(recent) if len(recent) >= MIN_SAMPLE else {}
    is_comparable = are_comparable(sample, timeline.first_months)
    comparisons, compared = {}, {}
    for name, days in _shifts(window).items():
        first, last = earlier = period.earlier(days)
        datasets = [
            dataset
            for dataset in timeline.common_datasets(period, days)
            if f"{last:%Y-%m}" >= timeline.first_months.get(dataset, "")
        ]
        is_shared = is_comparable & sample.mask(sample.values("dataset").only(datasets).jobs)
        sides = [np.flatnonzero(is_shared & _within(sample, each)) for each in (period, earlier)]
        now, then, has_break = _like_for_like(sample, sides)
        verdict: Verdict | None = "too few" if min(len(now), len(then)) < MIN_SAMPLE else None
        comparisons[name] = Comparison(
            first=first,
            last=last,
            sample=len(now),
            earlier_sample=len(then),
            datasets=sorted(now.values("dataset").keys),
            thin=any(each.clusters.is_thin(len(each)) for each in (now, then)),
            verdict="not comparable" if not datasets or (verdict and has_break) else verdict,
        )
        if not verdict:
            compared[name] = _estimates(now, list(found)), _estimates(then, list(found))

    rows = []
    for skill, (count, share, (low, high), rank) in found.items():
        pairs = {name: (now[skill], then[skill]) for name, (now, then) in compared.items()}
        month, year = (_change(*pairs[name]) if name in pairs else (None, None, None) for name in ("month", "year"))
        after, before = (each.rank for each in pairs["previous"]) if "previous" in pairs else (None, None)
        rows.append(
            SkillTrend(
                skill=skill,
                category=categories.get(skill),
                count=count,
                share=share,
                ci_low=low,
                ci_high=high,
                rank=rank or 0,
                month_change=month[0],
                month_change_low=month[1],
                month_change_high=month[2],
                year_change=year[0],
                year_change_low=year[1],
                year_change_high=year[2],
                previous_rank=before,
                rank_change=before - after if before and after else None,
            )
        )
    return SkillTrends(
        rows=rows,
        first=period.first,
        last=period.last,
        jobs=jobs,
        sample=len(recent),
        employers=recent.employer_count(),
        country=next((key for key, own in recent.groups("country", 1) if len(own) >= NEARLY_ALL * len(recent)), None),
        thin=recent.clusters.is_thin(len(recent)),
        verdict="too few" if len(recent) < MIN_SAMPLE else None,
        comparisons=comparisons,
    )


def _like_for_like(sample: Sample, sides: list[Integers]) -> tuple[Sample, Sample, bool]:
    """Return the window's jobs and the earlier ones, of the data sets that have both, at one mix of those.

    A data set with a break between the two is left out, and the last value says whether there was one.
    """
    datasets, roles, has_break = sample.codes("dataset"), sample.codes("role"), False
    for dataset in np.intersect1d(datasets[sides[0]], datasets[sides[1]]):
        if is_break(roles, sample.employers, *(side[datasets[side] == dataset] for side in sides)):
            sides, has_break = [side[datasets[side] != dataset] for side in sides], True
    jobs, periods = np.concatenate(sides), np.repeat([0, 1], [len(side) for side in sides])
    weights = mix_weights(datasets[jobs], periods, sample.weights[jobs], 2)
    now, then = (
        sample.take(jobs[kept]).with_column("weight", weights[kept])
        for kept in ((periods == side) & (weights > 0) for side in (0, 1))
    )
    return now, then, has_break


def _estimates(sample: Sample, also: list[str] | None = None) -> dict[str, _Estimate]:
    """Estimate the share of each skill that the jobs name, commonest first, and of some that they may not name."""
    values = sample.chosen(sample.values("skills"), "skills")
    keys = list(dict.fromkeys([*values.keys, *(also or [])]))
    found, intervals = shares(sample.clusters, values.jobs, values.codes, len(keys))
    found = found.round(_DIGITS)
    ranks = 1 + np.searchsorted(np.sort(-found), -found)  # equal shares have one rank
    columns = zip(
        keys,
        np.bincount(values.codes, minlength=len(keys)).tolist(),
        found.tolist(),
        intervals,
        ranks.tolist(),
        strict=True,
    )
    return {
        key: _Estimate(jobs, share, _rounded(interval), rank if jobs else None)
        for key, jobs, share, interval, rank in columns
    }


def _change(now: _Estimate, then: _Estimate) -> tuple[float, float | None, float | None]:
    """Return a difference of shares and its interval, which errs on the wide side: it takes the two as independent."""
    interval: Interval = (None, None)
    if now.interval[0] is not None and then.interval[0] is not None:
        interval = difference((now.share, *now.interval), (then.share, *then.interval))
    low, high = _rounded(interval)
    return round(now.share - then.share, _DIGITS), low, high


def _rounded(interval: Interval) -> Interval:
    return interval if interval[0] is None else (round(interval[0], _DIGITS), round(interval[1], _DIGITS))
