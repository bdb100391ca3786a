"""Finds the months that a data set knows only from its first scrape.

A scrape holds the ads that were open on its day. Of earlier months it has only those that stayed open longest, such as
the jobs that are hard to fill, so a comparison with those months shows no change in the market.
"""

from datetime import date, timedelta

import numpy as np
from duckdb import DuckDBPyRelation

from jobextract.analysis.sample import Mask, Sample
from jobextract.analysis.statistics import NEARLY_ALL

NEVER = "9999-12"
SCRAPE_DAYS = 14  # what was first seen within so many days is one scrape
# An archive has its ads spread over time. A scrape's are all recent, or most are and the others trail far behind.
RECENT_DAYS, TRAIL, THINNING = 62, 3, 1.5
LONGEST_MEDIAN = 45  # days of age, for a data set to count as a scrape when nothing says when it was collected


def first_comparable_months(facts: DuckDBPyRelation) -> dict[str, str]:
    """Return the first month that can be compared, for each data set that began with a scrape, or NEVER."""
    dated = facts.filter("day IS NOT NULL AND dataset IS NOT NULL").select("dataset, day, first_seen::DATE AS seen")
    start = "CASE WHEN 2 * count(seen) > count(*) THEN quantile_disc(seen, 0.05) END"  # null if most have no sighting
    starts = dated.aggregate(f"dataset, {start} AS began, count(*) AS jobs", "dataset").set_alias("starts")
    first_scrapes = dated.join(starts, "dataset").filter(f"began IS NULL OR seen < began + {SCRAPE_DAYS}")
    found = first_scrapes.aggregate(
        "dataset, began, count(*) / jobs, quantile_disc(day, [1, 0.5, 0.25, 0.05])", "dataset, began, jobs"
    ).order("dataset")
    return {
        dataset: NEVER if part >= NEARLY_ALL else f"{began - timedelta(SCRAPE_DAYS):%Y-%m}"
        for dataset, began, part, days in found.fetchall()
        if _is_scrape(*days, is_dated=began is not None)
    }


def are_comparable(sample: Sample, first_months: dict[str, str]) -> Mask:
    """Return whether each job is from its data set's first comparable month or later. Each must have a month."""
    months, is_kept = sample.values("month"), np.ones(len(sample), bool)
    for dataset, jobs in sample.values("dataset").only(list(first_months)).members():
        is_kept[jobs] = np.array([month >= first_months[dataset] for month in months.keys], bool)[months.codes[jobs]]
    return is_kept


def _is_scrape(newest: date, *earlier: date, is_dated: bool) -> bool:
    """Tell a scrape from an archive by the ads' ages: the median, the oldest quarter's and the oldest twentieth's."""
    median, old, oldest = ((newest - day).days for day in earlier)
    if is_dated:
        return oldest <= RECENT_DAYS or oldest > TRAIL * median
    thins_out = 0 < median < old < oldest / THINNING  # the ads of several scrapes come in waves instead
    return thins_out and median <= LONGEST_MEDIAN and oldest > TRAIL * median
