"""Defines the files in `health/`: a record of each run, and the baseline with which the next run is compared."""

import re
from datetime import datetime
from typing import Literal

from msgspec import Struct

from jobextract.workspace.store import Store

FOLDER = "health"
BASELINE = f"{FOLDER}/baseline.json"

# Records are numbered, since a clock may be wrong. Those of format 1 are named by their time, and sort first.
_RECORD = re.compile(r"(?:\d{8}T\d{12}Z|run-(\d{9}))\.json")

# A record is "unfinished" from the start of its run. The next run that finds it so makes it "killed".
Outcome = Literal["ok", "degraded", "failed", "stopped", "interrupted", "killed", "unfinished"]


class SourceHealth(Struct, kw_only=True):
    """Counts are since the last run that ended, so that they include what a killed run had saved."""

    outcome: Literal["ok", "degraded", "failed"] = "ok"
    fetched: int = 0  # replies or files that this run saved
    unchanged: int = 0
    bytes: int = 0
    listed: int | None = None  # ads on offer, new or not
    ads: int = 0  # read: new, edited, or in a file
    new: int = 0
    closed: int = 0
    set_aside: int = 0
    fill: dict[str, float] = {}  # column: its share of `ads`
    failed: list[str] = []  # targets
    partial: list[str] = []  # a target and the cause
    emptied: list[str] = []  # boards that had ads and now list none
    held: list[str] = []  # boards that lost so many ads that none is closed until the next run agrees
    gone: list[str] = []  # boards that were not found for several runs
    degraded: list[str] = []  # a phrase for each sign
    errors: list[str] = []
    seconds: float = 0


class RunRecord(Struct, kw_only=True):
    number: int = 0
    started_at: datetime
    outcome: Outcome = "unfinished"
    digest: str = ""
    seconds: float | None = None
    sources: dict[str, SourceHealth] = {}
    jobs: int | None = None
    live_jobs: int | None = None
    backlog: int | None = None  # ads that still wait for the model
    error: str | None = None  # what stopped the run, or failed in it and is no source's
    killed_before: datetime | None = None  # the start of the run before, if that was killed


class SourceBaseline(Struct, kw_only=True):
    postings: int = 0
    counted: str = ""  # the last raw file whose ads a record has counted
    judged: str = ""  # the last whose fields were judged; it lags while a few suspect ads wait for more
    listed: dict[str, int] = {}  # by target
    vanished: int = 0  # the ads that were on offer before the source began to give nothing
    empty_runs: int = 0


class Baseline(Struct, kw_only=True):
    """The state of the workspace when the last run ended."""

    tables_key: str = ""
    as_of: datetime | None = None
    live_jobs: int | None = None
    sources: dict[str, SourceBaseline] = {}


def record_path(record: RunRecord) -> str:
    name = f"run-{record.number:09}" if record.number else f"{record.started_at:%Y%m%dT%H%M%S%f}Z"
    return f"{FOLDER}/{name}.json"


def next_number(store: Store) -> int:
    return max((int(found[1] or 0) for found in map(_RECORD.fullmatch, store.names(FOLDER)) if found), default=0) + 1


def recent_records(store: Store, count: int) -> list[RunRecord]:
    """Return the latest records, newest first. One that cannot be read is passed over."""
    names = [name for name in store.names(FOLDER) if _RECORD.fullmatch(name)][-count:]
    return [record for name in reversed(names) if (record := store.read_json(f"{FOLDER}/{name}", RunRecord))]


def read_baseline(store: Store) -> Baseline:
    return store.read_json(BASELINE, Baseline) or Baseline()
