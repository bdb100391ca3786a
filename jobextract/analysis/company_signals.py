"""Measures how much an employer hires, for which skills, and at what pay."""

from collections import Counter
from datetime import date
from statistics import median, multimode

import numpy as np
from duckdb import DuckDBPyRelation
from msgspec import Struct

from jobextract.analysis.intervals import Clusters, Distribution, shares
from jobextract.analysis.periods import WINDOWS, from_datasets, window_ending
from jobextract.analysis.statistics import MIN_SAMPLE, Verdict
from jobextract.analysis.timeline import Timeline
from jobextract.analysis.uncounted import uncounted
from jobextract.query.selection import condition

TOP_SKILLS = 10
MONTHS = 12


class SkillShare(Struct):
    skill: str
    count: int
    share: float
    ci_low: float | None  # the share's 95% interval
    ci_high: float | None


class MonthCount(Struct):
    month: str
    jobs: int


class CompanySignals(Struct, kw_only=True):
    """A row of `company_signals`, keyed by `company_id` and `time_window`. A verdict says why a figure is null."""

    company_id: str
    company: str | None  # the commonest spelling
    time_window: str
    window_end: date | None
    total_jobs: int
    open_jobs: int
    live_jobs: int
    undated_jobs: int
    window_jobs: int  # skills and pay are of these
    hiring_velocity: float | None = None
    velocity_jobs: int  # in the window, from data sets present in it and in the one before
    velocity_earlier_jobs: int
    velocity_verdict: Verdict | None = None
    top_skills: list[SkillShare] = []
    skills_sample: int
    skills_verdict: Verdict | None = "too few"
    median_pay: float | None = None
    pay_ci_low: float | None = None  # the median's 95% interval
    pay_ci_high: float | None = None
    pay_currency: str | None = None
    pay_sample: int = 0
    pay_verdict: Verdict | None = "too few"
    monthly_trend: list[MonthCount] = []
    trend_verdict: Verdict | None = "not comparable"


def hiring_velocity(jobs: int, earlier_jobs: int) -> float:
    """Return the per cent of two windows' jobs that fall in the later one: 50 is steady, 75 three times as many.

    >>> hiring_velocity(6, 2)
    75.0
    """
    return round(100 * jobs / (jobs + earlier_jobs), 1)


def company_signals(
    facts: DuckDBPyRelation, company_id: str, window: str = "90d", timeline: Timeline | None = None
) -> CompanySignals | None:
    """Return one employer's signals, or None if no job has that employer. `facts` is `Market(jobs).facts`."""
    chosen = facts.filter(condition({"company_id": [company_id]}))
    return signals_by_company(chosen, window, timeline or Timeline(facts)).get(company_id)


def signals_by_company(chosen: DuckDBPyRelation, window: str, timeline: Timeline) -> dict[str, CompanySignals]:
    """Return each employer's signals. It uses one query, since planning a small query costs more than running it."""
    now = before = lasting = older = "false"
    if period := window_ending(timeline.newest, window):
        now, before = period.condition(), period.earlier(WINDOWS[window]).condition()
        lasting = from_datasets(timeline.common_datasets(period, WINDOWS[window]))
        older = f"day < DATE '{period.first}'"
    rules = {
        "total_jobs": "true",
        "open_jobs": "status = 'open'",
        "live_jobs": "live",
        "undated_jobs": "day IS NULL",
        "window_jobs": now,
        "skills_sample": f"skills_read AND {now}",
        "velocity_jobs": f"{now} AND {lasting}",
        "velocity_earlier_jobs": f"{before} AND {lasting}",
    }
    gathered = [
        "histogram(company)",
        # An employer with nothing older than the window may be new to the collection and not to hiring.
        f"bool_or({older} AND {lasting})",
        f"list_histogram(flatten(list(skills) FILTER (skills_read AND {now})))",
        f"list((salary_currency, pay)) FILTER (pay IS NOT NULL AND NOT is_internship AND {now})",
        "list((dataset, month))",
        *(f"count(*) FILTER ({rule})" for rule in rules.values()),
    ]
    found = chosen.aggregate(f"company_id, {', '.join(gathered)}", "company_id")
    companies = {}
    for company_id, spellings, comparable, skills, pays, jobs, *numbers in found.fetchall():
        companies[company_id] = row = CompanySignals(
            company_id=company_id,
            company=max(sorted(spellings), key=spellings.get) if spellings else None,
            time_window=window,
            window_end=timeline.newest,
            **dict(zip(rules, numbers, strict=True)),
        )
        if not comparable:
            row.velocity_verdict = "not comparable"
        elif row.velocity_jobs + row.velocity_earlier_jobs < MIN_SAMPLE:
            row.velocity_verdict = "too few"
        else:
            row.hiring_velocity = hiring_velocity(row.velocity_jobs, row.velocity_earlier_jobs)
        _add_skills(row, skills or {})
        _add_pay(row, pays or [])
        _add_trend(row, jobs, timeline)
    return companies


def _add_skills(row: CompanySignals, counts: dict[str, int]) -> None:
    if row.skills_sample >= MIN_SAMPLE:
        commonest = sorted(counts.keys() - uncounted("skills"), key=lambda skill: (-counts[skill], skill))[:TOP_SKILLS]
        sizes = np.array([counts[skill] for skill in commonest], np.intp)
        # The jobs are alike, so it does not matter which of them have a skill.
        codes, jobs = np.nonzero(np.arange(row.skills_sample) < sizes[:, None])
        intervals = shares(_each_job_apart(row.skills_sample), jobs, codes, len(commonest))[1]
        row.top_skills = [
            SkillShare(skill, counts[skill], counts[skill] / row.skills_sample, *interval)
            for skill, interval in zip(commonest, intervals, strict=True)
        ]
        row.skills_verdict = None


def _add_pay(row: CompanySignals, pays: list[tuple[str, float]]) -> None:
    """Set the median pay, in the employer's commonest currency."""
    row.pay_currency = min(multimode(currency for currency, _ in pays), default=None)
    amounts = [amount for currency, amount in pays if currency == row.pay_currency]
    row.pay_sample = len(amounts)
    if row.pay_sample >= MIN_SAMPLE:
        row.median_pay, row.pay_verdict = median(amounts), None
        distribution = Distribution(np.array(amounts), _each_job_apart(len(amounts)))
        row.pay_ci_low, row.pay_ci_high = distribution.median_interval()


def _each_job_apart(jobs: int) -> Clusters:
    """Return a cluster for each job, as in every figure about one employer."""
    return Clusters(np.arange(jobs), np.ones(jobs))


def _add_trend(row: CompanySignals, jobs: list[tuple[str, str | None]], timeline: Timeline) -> None:
    """Set the jobs per month, over the months of the employer's largest data set and those present in them all."""
    sizes = Counter(dataset for dataset, _ in jobs)
    largest = min(sizes.keys() & timeline.runs.keys(), key=lambda dataset: (-sizes[dataset], dataset), default="")
    shown = timeline.runs.get(largest, [])[-MONTHS:]
    lasting = {dataset for dataset in sizes if set(shown) <= set(timeline.months.get(dataset, []))}
    counts = Counter(month for dataset, month in jobs if month and dataset in lasting)
    # Months before the employer's first job would show as zeros what may only not have been collected.
    trend = [MonthCount(month, counts[month]) for month in shown if counts and month >= min(counts)]
    if len(trend) > 1:
        row.monthly_trend, row.trend_verdict = trend, None
