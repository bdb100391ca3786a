"""Decides when an ad that was read before is read again, although its list entry is the same."""

from datetime import UTC, date, datetime
from functools import cached_property
from zlib import crc32

from jobextract.workspace.raw import RawStore
from jobextract.workspace.tables import published

DEFAULT_DAYS = 7


class Schedule:
    """One source's schedule for today."""

    def __init__(self, raw: RawStore, days: int | None) -> None:
        self._raw = raw
        self._days = DEFAULT_DAYS if days is None else days
        self.today = datetime.now(UTC).date()

    def is_due(self, read_on: date, name: str, posting_id: str) -> bool:
        """Return True if the ad's day in the cycle, or its deadline, has passed since it was read.

        `name` is its source id or address. A hash picks its day, so each night reads a like share of a board.
        """
        if read_on == self.today:
            return False
        if self._days:
            offset = crc32(posting_id.encode())
            if len({(day.toordinal() + offset) // self._days for day in (read_on, self.today)}) > 1:
                return True
        return read_on <= (self._deadlines.get(posting_id) or self._deadlines.get(name, date.min))

    @cached_property
    def _deadlines(self) -> dict[str, date]:
        """The deadlines that have passed, by posting id and by address, as the last merge found them."""
        import pyarrow as pa
        import pyarrow.compute as pc
        import pyarrow.parquet as pq

        store = self._raw.store
        if not (tables := published(store)):
            return {}
        try:
            with store.open(tables.path("postings")) as file:
                rows = pq.ParquetFile(file).read(["id", "fetched_from", "expires_at", "source"])
        except (OSError, pa.ArrowException):  # this run's merge makes the table again
            return {}
        passed = pc.and_(pc.equal(rows["source"], self._raw.source), pc.less(rows["expires_at"], self.today))
        found = rows.filter(passed).to_pylist()
        return {row[name]: row["expires_at"] for row in found for name in ("id", "fetched_from")}
