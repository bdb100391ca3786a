"""Limits how often a host is asked, and stops asking one that keeps failing."""

import random
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from weakref import WeakValueDictionary

from jobextract.download.failures import Stopped
from jobextract.download.threads import pause

JITTER = 0.25  # a pause is up to this share longer, never shorter
REFUSALS = 5  # requests in a row that end in 429 or 403
OUTAGES = 5  # requests in a row that get no reply
MAX_SLOWDOWN = 16  # times the usual delay
RECOVERY = 0.99  # each success shortens a raised delay to this share: some 70 undo one refusal


def jittered(seconds: float) -> float:
    return seconds * (1 + JITTER * random.random())


def retry_after(header: str | None) -> float | None:
    """Return the seconds that a Retry-After header asks for.

    >>> retry_after("90"), retry_after("Wed, 21 Oct 2015 07:28:00 GMT"), retry_after("soon")
    (90.0, 0.0, None)
    """
    text = (header or "").strip()
    try:
        if text.replace(".", "", 1).isdecimal():
            return float(text)
        then = parsedate_to_datetime(text)
        return max(0.0, (then.replace(tzinfo=then.tzinfo or UTC) - datetime.now(UTC)).total_seconds())
    except (ValueError, OverflowError):
        return None


class RateLimiter:
    """Spaces the requests to one host or vendor. Sources that run at the same time share it."""

    _shared: "WeakValueDictionary[tuple[str, int], RateLimiter]" = WeakValueDictionary()
    _sharing = threading.Lock()

    def __init__(self, connections: int) -> None:
        self._connections = threading.Semaphore(connections)
        self._lock = threading.Lock()
        self._next = 0.0
        self._slowdown = 1.0

    @classmethod
    def of(cls, name: str, connections: int) -> "RateLimiter":
        with cls._sharing:
            return cls._shared.setdefault((name, connections), cls(connections))

    @contextmanager
    def turn(self, delay: float) -> Iterator[None]:
        """Wait for a free connection, and until `delay` has passed since the last request began."""
        with self._connections:
            while True:
                with self._lock:
                    wait = self._next - time.monotonic()
                    if wait <= 0:
                        self._next = time.monotonic() + jittered(delay * self._slowdown)
                pause(wait)
                if wait <= 0:
                    break
            yield

    def adapt(self, throttled: bool) -> None:
        """Double the delay if the host refused a request as too frequent, else move it back towards the usual one."""
        with self._lock:
            self._slowdown = min(max(1.0, self._slowdown * (2 if throttled else RECOVERY)), MAX_SLOWDOWN)

    def hold(self, seconds: float) -> None:
        """Let no request start for so many seconds."""
        with self._lock:
            self._next = max(self._next, time.monotonic() + seconds)


class CircuitBreaker:
    """Counts the requests in a row that failed in one way, and then refuses all others."""

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self._failures = 0
        self._cause: str | None = None

    def check(self) -> None:
        if self._cause:
            raise Stopped(self._cause)

    def succeed(self) -> None:
        self._failures = 0

    def fail(self, cause: str, at_once: bool = False) -> None:
        self._failures += 1
        if at_once or self._failures >= self.limit:
            self._cause = self._cause or cause
        self.check()
