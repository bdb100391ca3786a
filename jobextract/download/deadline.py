"""Limits the total time of a request.

A socket's timeout starts again with every byte, so it never ends a reply that trickles in. A watchdog thread therefore
shuts down the socket of a request that is overdue, or whose thread was told to stop.
"""

import socket
import threading
import time
from contextlib import suppress
from contextvars import ContextVar
from typing import ClassVar, Self

from jobextract.download.failures import Interrupted
from jobextract.download.threads import POLL_SECONDS, stop_event

current_deadline: ContextVar["Deadline"] = ContextVar("current_deadline")


class Overdue(Exception):
    """A request was cut off at its deadline."""


class Deadline:
    """A context manager that cuts its request off after `seconds`, and then raises `Overdue`."""

    _lock = threading.Lock()
    _active: ClassVar[set["Deadline"]] = set()
    _watchdog: ClassVar[threading.Thread | None] = None

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self._stop = stop_event()
        self._sockets: list[socket.socket] = []
        self._expired = False
        self.restart()

    def restart(self) -> None:
        self._due = time.monotonic() + self.seconds

    def watch(self, connected: socket.socket) -> None:
        """Keep a duplicate of the socket, since TLS detaches the original."""
        with self._lock:
            self._sockets.append(socket.socket(fileno=socket.dup(connected.fileno())))

    def __enter__(self) -> Self:
        current_deadline.set(self)
        with self._lock:
            self._active.add(self)
            if not (Deadline._watchdog and Deadline._watchdog.is_alive()):
                Deadline._watchdog = threading.Thread(target=Deadline._patrol, daemon=True)
                Deadline._watchdog.start()
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        with self._lock:
            self._active.discard(self)
        for each in self._sockets:
            each.close()
        # Without an error too: a reply of unstated length that was cut off looks complete.
        if self._expired and isinstance(error, Exception | None):
            raise Interrupted if self._stop.is_set() else Overdue from error

    @classmethod
    def _patrol(cls) -> None:
        while True:
            time.sleep(POLL_SECONDS)
            with cls._lock:
                if not cls._active:
                    cls._watchdog = None
                    return
                for deadline in cls._active:
                    if deadline._stop.is_set() or time.monotonic() > deadline._due:
                        deadline._expired = True
                        for each in deadline._sockets:
                            with suppress(OSError):
                                each.shutdown(socket.SHUT_RDWR)
