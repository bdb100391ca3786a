"""Threads that Ctrl-C need not wait for, which those of `concurrent.futures` are not."""

import queue
import threading
from collections.abc import Callable, Iterable
from typing import TypeVar

from jobextract.download.failures import Interrupted
from jobextract.download.side_by_side import on_stop

T = TypeVar("T")

_END = object()


def run_all(work: Callable[[T], object], items: Iterable[T], workers: int, ahead: int = 0) -> None:
    """Call `work` on each item, drawing at most `ahead` items early (0: no bound). The first exception ends all.

    Threads that are in the middle of a request then run on until their transport is closed.
    """
    todo: queue.SimpleQueue[object] = queue.SimpleQueue()
    ended: queue.SimpleQueue[BaseException | None] = queue.SimpleQueue()
    room = threading.Semaphore(ahead or 1 << 30)
    over = threading.Event()

    def draw() -> None:
        for item in items:
            room.acquire()
            if over.is_set():
                return
            todo.put(item)
        for _ in range(workers):
            todo.put(_END)

    def serve() -> None:
        while (item := todo.get()) is not _END and not over.is_set():
            room.release()
            work(item)  # type: ignore[arg-type]

    def run(task: Callable[[], None]) -> None:
        try:
            task()
        except BaseException as error:
            over.set()
            ended.put(error)
        else:
            ended.put(None)

    on_stop(lambda: ended.put(Interrupted()))
    try:
        for task in [draw, *[serve] * workers]:
            threading.Thread(target=run, args=(task,), daemon=True).start()
        for _ in range(workers + 1):
            if error := ended.get():
                raise error
    finally:
        over.set()
        room.release()
        for _ in range(workers):
            todo.put(_END)
