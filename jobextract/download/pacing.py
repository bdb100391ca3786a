"""How often a host is asked, and when it is asked no more."""

import random
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from weakref import WeakValueDictionary

from jobextract.download.failures import Interrupted, Stopped

JITTER = 0.25  # a pause is up to this share longer, never shorter
REFUSALS = 5  # requests in a row that end in 429 or 403
OUTAGES = 5  # requests in a row that get no reply


def pause(seconds: float, stop: threading.Event) -> None:
    if stop.wait(max(0.0, seconds)):
        raise Interrupted


def jittered(seconds: float) -> float:
    return seconds * (1 + JITTER * random.random())


def retry_after(header: str | None) -> float | None:
    """The seconds that a Retry-After header asks for.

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


class Gate:
    """The turns at one host or vendor. Sources that run side by side share it."""

    _open: "WeakValueDictionary[tuple[str, int], Gate]" = WeakValueDictionary()
    _opening = threading.Lock()

    def __init__(self, connections: int) -> None:
        self._connections = threading.Semaphore(connections)
        self._lock = threading.Lock()
        self._next = 0.0

    @classmethod
    def of(cls, name: str, connections: int) -> "Gate":
        with cls._opening:
            return cls._open.setdefault((name, connections), cls(connections))

    @contextmanager
    def turn(self, delay: float, stop: threading.Event) -> Iterator[None]:
        """Wait for a free connection, and until `delay` has passed since the last request began."""
        with self._connections:
            while True:
                with self._lock:
                    wait = self._next - time.monotonic()
                    if wait <= 0:
                        self._next = time.monotonic() + jittered(delay)
                pause(wait, stop)
                if wait <= 0:
                    break
            yield

    def hold(self, seconds: float) -> None:
        with self._lock:
            self._next = max(self._next, time.monotonic() + seconds)


class Breaker:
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
