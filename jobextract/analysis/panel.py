"""Finds the periods and data sets over which jobs can be compared in time, and fixes the mix of those data sets."""

from collections.abc import Iterable
from statistics import harmonic_mean, median
from typing import NamedTuple, get_args

import numpy as np

from jobextract.analysis.intervals import EPSILON, Floats, Integers
from jobextract.analysis.sample import Sample
from jobextract.analysis.statistics import FIRM_SAMPLE, MIN_SAMPLE, PeriodLength

PERIOD_LENGTHS: tuple[PeriodLength, ...] = get_args(PeriodLength)
# A scrape also holds a few ads from long before. They are those that stayed open, and no sample of their period.
LEAST_OF_PEAK = 0.1
# A length suits the data if its typical period has so many jobs, and it keeps this part of what the best one keeps.
AMPLE_PERIOD = 100
LEAST_OF_BEST = 0.6
# A trend of one country is not the world's: its mix of countries must have so much in common with the selection's.
LEAST_OF_COUNTRIES = 0.5


class Panel(NamedTuple):
    """Data sets that are all present in each of some periods."""

    length: PeriodLength
    periods: list[str]  # oldest first
    datasets: list[str]
    sizes: list[int]  # the jobs in each period


def find_panel(sample: Sample, lengths: Iterable[PeriodLength], most: int | None = None) -> Panel | None:
    """Return the panel with the shortest periods that suit the data, or else the one with most jobs."""
    panels = [panel for length in lengths if (panel := _largest_panel(sample, length, most))]
    largest = max(panels, key=lambda panel: sum(panel.sizes), default=None)
    if largest is None:
        return None
    ample = (panel for panel in panels if median(panel.sizes) >= AMPLE_PERIOD)
    return next((panel for panel in ample if sum(panel.sizes) >= LEAST_OF_BEST * sum(largest.sizes)), largest)


def at_fixed_mix(sample: Sample, panel: Panel) -> Sample:
    """Keep the panel's jobs, weighted so that each data set has the same part in every period."""
    sample = sample.keep(_positions(sample, "dataset", panel.datasets) >= 0, "other_dataset")
    sample = sample.keep(_positions(sample, panel.length, panel.periods) >= 0, "other_period")
    datasets, periods = _positions(sample, "dataset", panel.datasets), _positions(sample, panel.length, panel.periods)
    return sample.with_column("weight", mix_weights(datasets, periods, sample.weights, len(panel.periods)))


def covers_countries(compared: Sample, selected: Sample) -> bool:
    """Return True if the jobs that can be compared are mostly in the countries of all the selected ones."""
    countries = selected.values("country").keys
    ours, theirs = (
        np.bincount(_positions(each, "country", countries) + 1, minlength=len(countries) + 1) / len(each)
        for each in (compared, selected)
    )
    return bool(np.minimum(ours, theirs).sum() >= LEAST_OF_COUNTRIES - EPSILON)


def mix_weights(datasets: Integers, periods: Integers, weights: Floats, period_count: int) -> Floats:
    """Scale the jobs' weights so that each data set weighs the same in every period: nothing, if it misses one."""
    sizes = np.zeros((datasets.max(initial=0) + 1, period_count))
    np.add.at(sizes, (datasets, periods), weights)
    # The harmonic mean gives little weight to a data set that is small in any period, which keeps the intervals short.
    parts = np.array([harmonic_mean(row) for row in sizes.tolist()])
    scaled: Floats = weights * parts[datasets] / sizes[datasets, periods]
    return scaled


def period_start(period: str) -> str:
    """Return the first day of a month, quarter or year.

    >>> period_start("2026-03"), period_start("2026-Q4"), period_start("2026")
    ('2026-03-01', '2026-10-01', '2026-01-01')
    """
    year, _, part = period.partition("-")
    return f"{year}-{int(part[1:]) * 3 - 2 if 'Q' in part else int(part or 1):02}-01"


def _largest_panel(sample: Sample, length: PeriodLength, most: int | None) -> Panel | None:
    """Try each data set's own periods, with every data set that is present in them all."""
    datasets, periods = (sorted(sample.values(column).keys) for column in ("dataset", length))
    sizes = np.zeros((len(datasets) + 1, len(periods) + 1), int)  # null goes to the last row and column
    np.add.at(sizes, (_positions(sample, "dataset", datasets), _positions(sample, length, periods)), 1)
    sizes = sizes[:-1, :-1]
    present = sizes >= np.maximum(MIN_SAMPLE, LEAST_OF_PEAK * sizes.max(axis=1, keepdims=True, initial=0))
    panels = []
    for own in present:
        shown = np.flatnonzero(own & ((sizes * present).sum(axis=0) >= FIRM_SAMPLE))[-(most or 0) :]
        shown = shown[sizes[present[:, shown].all(axis=1)][:, shown].sum(axis=0) >= FIRM_SAMPLE]
        members = np.flatnonzero(present[:, shown].all(axis=1))
        if len(shown) > 1:
            totals = sizes[members][:, shown].sum(axis=0).tolist()
            panels.append(Panel(length, [periods[at] for at in shown], [datasets[at] for at in members], totals))
    return max(panels, key=lambda panel: sum(panel.sizes), default=None)


def _positions(sample: Sample, column: str, keys: list[str]) -> Integers:
    """Return the position of each job's value among the keys, or -1."""
    positions, found = np.full(len(sample), -1), sample.values(column).only(keys)
    positions[found.jobs] = found.codes
    return positions
