"""Keeps to a service's limit on calls across runs, by recording each call in the workspace before it is made."""

import time
from collections.abc import Mapping
from datetime import UTC, datetime

from jobextract.download.failures import Stopped
from jobextract.util.progress import log
from jobextract.workspace.store import Store

# Each period is a sliding window, so the limit holds wherever the service starts its own.
PERIODS = {"minute": 60, "hour": 3600, "day": 86_400, "week": 7 * 86_400, "month": 31 * 86_400}
MAX_WAIT = 61


class QuotaSpent(Stopped):
    def __init__(self, message: str, period: int) -> None:
        super().__init__(message)
        self.period = period  # in seconds


class Quota:
    """Counts the calls to a service against `limits`, which are calls by period. Each `base_url` has its own count."""

    def __init__(self, store: Store | None, source: str, base_url: str, limits: Mapping[str, int]) -> None:
        self._store, self._source, self._limits = store, source, limits
        self._path = f"quota/{source}.json"
        self._by_host = (store and store.read_json(self._path, dict[str, list[float]])) or {}
        self._calls = self._by_host.setdefault(base_url.rpartition("@")[2], [])

    def spend(self) -> None:
        """Note one call. It waits up to a minute for its turn, and else raises `QuotaSpent`."""
        now = time.time()
        kept = max(PERIODS[period] for period in self._limits)
        self._calls[:] = sorted(min(call, now) for call in self._calls if call > now - kept)  # the clock may go back
        free_at, period = max((self._free_at(period), period) for period in self._limits)
        if free_at - now > MAX_WAIT:
            self._save()
            raise QuotaSpent(
                f"{self._source}'s quota ({self._limits[period]:,} per {period}) is used up. Run again after "
                f"{datetime.fromtimestamp(free_at + 59, UTC):%Y-%m-%d %H:%M} UTC, or set `quota` if yours is larger.",
                PERIODS[period],
            )
        if free_at > now:
            log.info("%s: waiting %.0f s for its quota.", self._source, free_at - now)
            time.sleep(free_at - now)
        self._calls.append(time.time())
        self._save()

    def has_room(self) -> bool:
        """Return True if `spend` would grant a call."""
        return max(map(self._free_at, self._limits)) - time.time() <= MAX_WAIT

    def refund(self) -> None:
        """Take back the last call, which did not reach the service or was rejected unanswered."""
        self._calls.pop()
        self._save()

    def _free_at(self, period: str) -> float:
        limit = self._limits[period]
        return self._calls[-limit] + PERIODS[period] if len(self._calls) >= limit else 0

    def _save(self) -> None:
        if self._store:
            self._store.write_json(self._path, self._by_host)
