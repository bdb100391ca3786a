"""A service's limit on calls, kept across runs: each call is noted in the workspace before it is made."""

import time
from collections.abc import Mapping
from datetime import UTC, datetime

from jobextract.download.failures import Stopped
from jobextract.util.progress import log
from jobextract.workspace.store import Store

# Each period slides, so no reckoning of the service's own finds more calls in one.
PERIODS = {"minute": 60, "hour": 3600, "day": 86_400, "week": 7 * 86_400, "month": 31 * 86_400}
LONGEST_WAIT = 61


class QuotaSpent(Stopped):
    def __init__(self, message: str, period: int) -> None:
        super().__init__(message)
        self.period = period  # in seconds


class Quota:
    """`limits` are calls by period. Each `base_url` has a count of its own."""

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
        if free_at - now > LONGEST_WAIT:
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
        """Whether `spend` would grant a call."""
        return max(map(self._free_at, self._limits)) - time.time() <= LONGEST_WAIT

    def refund(self) -> None:
        """The last call did not reach the service, or was turned away unanswered."""
        self._calls.pop()
        self._save()

    def _free_at(self, period: str) -> float:
        limit = self._limits[period]
        return self._calls[-limit] + PERIODS[period] if len(self._calls) >= limit else 0

    def _save(self) -> None:
        if self._store:
            self._store.write_json(self._path, self._by_host)
