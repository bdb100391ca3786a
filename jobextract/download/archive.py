"""One download's access to a source's raw data: the open WARC file, the history and the report."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self

from jobextract.download.failures import Interrupted
from jobextract.download.history import History
from jobextract.download.writer import Place, WarcWriter, seal_interrupted
from jobextract.workspace.raw import DownloadReport, RawFile, RawStore


class Archive:
    """Threads may share one. Leaving `with`, also by Ctrl-C, seals what arrived and takes no more."""

    def __init__(self, raw: RawStore) -> None:
        seal_interrupted(raw)
        self.raw = raw
        self.history = History(raw)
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

    def write(self, member: bytes, fetched: bool = True) -> Place:
        with self.saving():
            place = self._writer.write_member(member)
            self.report.fetched += fetched
            self.report.size += len(member)
            return place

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
