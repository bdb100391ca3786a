"""Finds the downloads whose clock was wrong. Raw files are numbered in the true order, so their times must rise."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from msgspec import Struct

from jobextract.workspace.raw import last_number, name_after
from jobextract.workspace.store import Store

LAST_ATTEMPT = "health/last-attempt.json"
# Sources download side by side, and a file gets its time when it is full. So across sources only a larger step counts.
ONE_RUN = timedelta(hours=12)


class Saved(NamedTuple):
    raw_file: str
    at: datetime
    series: str | None = None  # the files of one series were written one after the other


class _Attempt(Struct):
    at: datetime
    after: int  # the number of the last raw file


def note_attempt(store: Store) -> None:
    """Record that a download was tried today, so that time moves on for the tables even if nothing arrived."""
    store.write_json(LAST_ATTEMPT, _Attempt(datetime.now(UTC), last_number(store)))


def judge_times(store: Store, saved: Iterable[Saved]) -> tuple[datetime | None, dict[str, datetime]]:
    """Return the time of the latest download, and for each misdated raw file the last sound time before it."""
    files = sorted(set(saved), key=lambda file: file.raw_file)
    attempt = store.read_json(LAST_ATTEMPT, _Attempt)
    tried = [Saved(name_after(attempt.after), attempt.at)] if attempt and files else []
    misdated = _misdated(sorted(files + tried, key=lambda file: file.raw_file), ONE_RUN)
    by_series = defaultdict(list)
    for file in files:
        if file.series and file.raw_file not in misdated:
            by_series[file.series].append(file)
    for series in by_series.values():
        misdated |= _misdated(series, timedelta(0))
    # Deadlines are days, so only an attempt's day counts. A second run on one day then has nothing to merge.
    days = [file._replace(at=file.at.replace(hour=0, minute=0, second=0, microsecond=0)) for file in tried]
    latest = max((file.at for file in files + days if file.raw_file not in misdated), default=None)
    return latest, {file.raw_file: misdated[file.raw_file] for file in files if file.raw_file in misdated}


def _misdated(files: Sequence[Saved], tolerance: timedelta) -> dict[str, datetime]:
    runs: list[list[Saved]] = []
    for file in files:
        if runs and abs(file.at - runs[-1][0].at) <= tolerance:
            runs[-1].append(file)
        else:
            runs.append([file])
    sound = longest_rising([run[0].at for run in runs])
    if len(sound) == len(runs):
        return {}
    misdated: dict[str, datetime] = {}
    before = runs[min(sound)][0].at - timedelta(days=1)
    for number, run in enumerate(runs):
        if number in sound:
            before = max(file.at for file in run)
        else:
            misdated |= dict.fromkeys((file.raw_file for file in run), before)
    return misdated


def longest_rising(times: Sequence[datetime]) -> set[int]:
    """Return the positions of a longest subsequence that never falls. Of equals, it takes the one that ends last.

    >>> sorted(longest_rising([1, 2, 365, 4])), sorted(longest_rising([1, -365, 3]))
    ([0, 1, 3], [0, 2])
    """
    piles: list[list[int]] = []  # the positions that end a subsequence of each length
    previous: dict[int, int | None] = {}
    for position, time in enumerate(times):
        length = bisect_right(piles, time, key=lambda pile: times[pile[-1]])
        previous[position] = next(each for each in piles[length - 1] if times[each] <= time) if length else None
        if length == len(piles):
            piles.append([])
        piles[length].append(position)
    found, at = set(), piles[-1][-1] if piles else None
    while at is not None:
        found.add(at)
        at = previous[at]
    return found
