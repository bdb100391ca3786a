"""Gives one download access to a source's raw data: the open WARC file, the history and the report."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Self
from urllib.parse import quote

import msgspec

from jobextract.download.failures import Interrupted
from jobextract.download.history import History
from jobextract.download.rereading import Schedule
from jobextract.download.writer import RecordLocation, WarcWriter, member, seal_interrupted
from jobextract.schema.reply import ListingSummary, Reply
from jobextract.workspace.raw import DownloadReport, RawFile, RawStore
from jobextract.workspace.removals import read_removals


class Archive:
    """Threads may share one. Leaving `with`, also by Ctrl-C, seals what arrived and takes no more."""

    def __init__(self, raw: RawStore, reread_days: int | None = None) -> None:
        seal_interrupted(raw)
        self.raw = raw
        self.history = History(raw)
        self.schedule = Schedule(raw, reread_days)
        self.erased = {posting for entry in read_removals(raw.store).erased() for posting in entry.postings}
        self.report = DownloadReport()
        self._writer = WarcWriter(raw, on_seal=self._sealed)
        self._lock = threading.RLock()
        self._closed = False
        self._held: set[str] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        with self._lock:
            self._closed = True
            self._writer.seal()
            self.report.raw_files = sorted(self._held)
            if not self.raw.unsealed():  # else the history may know of records that a failed write has lost
                self.history.save()

    @contextmanager
    def saving(self) -> Iterator[None]:
        """Hold this around a write and what the history is told of it, so that both happen or neither."""
        with self._lock:
            if self._closed:
                raise Interrupted
            yield

    def write(self, member: bytes, fetched: bool = True) -> RecordLocation:
        with self.saving():
            place = self._writer.write_member(member)
            self.report.fetched += fetched
            self.report.size += len(member)
            return place

    def write_summary(self, target: str, summary: ListingSummary, failed: bool = False) -> None:
        record = Reply(
            url=f"jobextract://{self.raw.source}/{quote(target, safe='')}",
            body=msgspec.json.encode(summary),
            content_type="application/json",
            fetched_at=datetime.now(UTC),
            target=target,
            role="summary",
            context={"failed": True} if failed else None,
        )
        with self.saving():
            self.write(member(record), fetched=False)
            self.history.add_summary(record)

    def add_file(self, file: RawFile) -> None:
        with self.saving():
            self._sealed(file)
            self.report.fetched += 1
            self.report.size += file.size

    def count_unchanged(self, raw_file: str | None = None) -> None:
        with self._lock:
            self.report.unchanged += 1
            self._held.update([raw_file] if raw_file else [])

    def _sealed(self, file: RawFile) -> None:
        self.history.cover(file.name)
        self._held.add(file.name)
