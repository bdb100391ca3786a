"""Keeps a run's record from its start, so that even a killed run leaves one, and reports how it ended."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime

from jobextract.pipeline.config import Config, NightlySettings
from jobextract.pipeline.health.assess import assess
from jobextract.pipeline.health.digest import digest
from jobextract.pipeline.health.webhook import post_digest
from jobextract.pipeline.run import Run
from jobextract.pipeline.run_record import BASELINE, RunRecord, next_number, read_baseline, recent_records, record_path
from jobextract.util.errors import JobextractError, UsageError, explain
from jobextract.util.progress import log
from jobextract.workspace.interrupts import was_interrupted
from jobextract.workspace.lock import Busy
from jobextract.workspace.store import Store


@contextmanager
def told_if_busy(store: Store) -> Iterator[None]:
    """Hold this around taking the lock. A refused run may write nothing, but it posts to the webhook."""
    try:
        yield
    except Busy as error:
        config = Config(store)
        settings = config.section("nightly", NightlySettings)
        record = RunRecord(started_at=datetime.now(UTC), outcome="stopped", error=str(error))
        record.digest = digest(record, settings.label)
        post_digest(config, record, settings)
        raise


@contextmanager
def watched(run: Run, from_config: bool) -> Iterator[None]:
    """Hold this around the downloads and the merge, within the workspace's lock."""
    store, settings, began = run.store, run.config.section("nightly", NightlySettings), time.monotonic()
    record = run.report.health = RunRecord(number=next_number(store), started_at=datetime.now(UTC))
    try:
        record.killed_before = _notice_kill(store, settings)
        _save(store, record, settings)
        yield
        baseline = read_baseline(store)
        assess(run, record, baseline, settings, from_config)
        record.seconds = round(time.monotonic() - began, 2)
        _save(store, record, settings)
        store.write_json(BASELINE, baseline)  # last: after a kill here, news is told twice rather than never
    except BaseException as error:
        if isinstance(error, UsageError) and not run.report.downloads:  # nothing has happened
            store.remove(record_path(record))
            raise
        record.seconds = round(time.monotonic() - began, 2)
        record.outcome, record.error = (
            ("stopped", _cause(error))
            if isinstance(error, Exception) and not was_interrupted()
            else ("interrupted", None)
        )
        with suppress(OSError):
            _save(store, record, settings)
        if record.outcome == "stopped":
            post_digest(run.config, record, settings)
        raise
    (log.info if record.outcome == "ok" and not record.killed_before else log.warning)("%s", record.digest)
    post_digest(run.config, record, settings)


def _save(store: Store, record: RunRecord, settings: NightlySettings) -> None:
    record.digest = digest(record, settings.label)
    store.write_json(record_path(record), record)


def _notice_kill(store: Store, settings: NightlySettings) -> datetime | None:
    for last in recent_records(store, 1):
        if last.outcome == "unfinished":
            last.outcome = "killed"
            _save(store, last, settings)
        if last.outcome == "killed":
            return last.started_at
    return None


def _cause(error: Exception) -> str:
    """Describe an error for the record. Only our own messages are known to be free of secrets."""
    if isinstance(error, OSError):
        return explain(error)
    return str(error) if isinstance(error, JobextractError) else f"{type(error).__name__}. See the run's log."
