"""Runs downloads in threads that stop at Ctrl-C, which those of `concurrent.futures` do not."""

import queue
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import TypeVar

from jobextract.download.failures import Interrupted

T = TypeVar("T")

GRACE_SECONDS = 3.0  # for stopped threads to seal what has arrived
POLL_SECONDS = 0.1

_END = object()
_NEVER_SET = threading.Event()
_thread = threading.local()


def stop_event() -> threading.Event:
    """Return the event that tells this thread to stop. Ctrl-C itself reaches only the main thread."""
    return getattr(_thread, "stop", _NEVER_SET)


def pause(seconds: float) -> None:
    """Sleep, but raise `Interrupted` as soon as this thread is told to stop."""
    if stop_event().wait(max(0.0, seconds)):
        raise Interrupted


def run_all(
    work: Callable[[T], object], items: Iterable[T], workers: int, ahead: int = 0, in_caller: Iterable[T] = ()
) -> None:
    """Call `work` on each item in `workers` threads. The first exception stops them all, and is raised here.

    At most `ahead` items are drawn early (0: no bound). Meanwhile the calling thread works through `in_caller`,
    which is for work that never looks at `stop_event`.
    """
    todo: queue.SimpleQueue[object] = queue.SimpleQueue()
    ended: queue.SimpleQueue[BaseException | None] = queue.SimpleQueue()
    room = threading.Semaphore(ahead or 1 << 30)
    stop = threading.Event()

    def produce() -> None:
        for item in items:
            room.acquire()
            if stop.is_set():
                return
            todo.put(item)
        for _ in range(workers):
            todo.put(_END)

    def consume() -> None:
        while (item := todo.get()) is not _END and not stop.is_set():
            room.release()
            work(item)  # type: ignore[arg-type]

    def run(task: Callable[[], None]) -> None:
        _thread.stop = stop
        try:
            task()
        except BaseException as error:
            ended.put(error)  # before the errors of the threads that it stops
            stop.set()
        else:
            ended.put(None)

    threads = [threading.Thread(target=run, args=(task,), daemon=True) for task in [produce, *[consume] * workers]]
    try:
        for thread in threads:
            thread.start()
        for item in in_caller:
            work(item)
        for _ in threads:
            if error := _next_result(ended):
                raise error
    finally:
        stop.set()
        room.release()
        for _ in range(workers):
            todo.put(_END)
        if stop_event() is _NEVER_SET:  # a nested call must not use up the time that its caller has to clean up
            deadline = time.monotonic() + GRACE_SECONDS
            for thread in filter(threading.Thread.is_alive, threads):
                thread.join(max(0, deadline - time.monotonic()))


def _next_result(ended: queue.SimpleQueue[BaseException | None]) -> BaseException | None:
    """Wait in short steps, since the caller may be told to stop, and Windows delays Ctrl-C until a wait ends."""
    while not stop_event().is_set():
        with suppress(queue.Empty):
            return ended.get(timeout=POLL_SECONDS)
    return Interrupted()
