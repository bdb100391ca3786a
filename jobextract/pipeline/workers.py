"""Runs shard functions in this process, and on a pool of others."""

import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future
from contextlib import contextmanager, suppress
from itertools import chain, islice
from typing import Any, Self, TypeVar

from jobextract.util.errors import JobextractError
from jobextract.util.process import take_process
from jobextract.util.progress import log

Task = TypeVar("Task")
Result = TypeVar("Result")

SECONDS_ALONE = 1.0  # of CPU: about what a pool takes to start; work that ends sooner is better off without one
RESTARTS = 2
NO_LEAK_BELOW = {"LOKY_MAX_MEMORY_LEAK_SIZE": "2e9"}  # else loky takes our libraries and word lists for a leak


class Workers:
    """A pool of `count` processes, this one included. By default small work stays here; the rest uses every core."""

    def __init__(self, count: int | None = None) -> None:
        self.count = count
        self._seconds_alone = 0.0 if count else SECONDS_ALONE
        self._pool: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: object, *_: object) -> None:
        self._stop(at_once=error_type is not None)

    def map(self, function: Callable[[Task], Result], tasks: Iterable[Task]) -> Iterator[Result]:
        """Yield the results in the tasks' order. A task may run again if its worker dies.

        Only a few tasks are taken ahead, so memory stays flat.
        """
        waiting = iter(tasks)
        ahead = list(islice(waiting, 2))
        while ahead and not self._has_pool(worth_starting=len(ahead) > 1):
            started = time.process_time()
            yield function(ahead.pop(0))
            self._seconds_alone -= time.process_time() - started
            ahead += islice(waiting, 1)
        yield from self._map_with_pool(function, chain(ahead, waiting))

    def _has_pool(self, worth_starting: bool) -> bool:
        if self._pool is None and worth_starting and self.count != 1 and self._seconds_alone <= 0:
            import loky  # unlike multiprocessing, it needs no __main__ guard and inherits no lock

            self.count = self.count or loky.cpu_count()
            if self.count != 1:
                self._pool = loky.ProcessPoolExecutor(
                    self.count - 1, initializer=_start_worker, initargs=(os.getpid(),), env=NO_LEAK_BELOW
                )
        return self._pool is not None

    def _map_with_pool(self, function: Callable[[Task], Result], tasks: Iterator[Task]) -> Iterator[Result]:
        others = (self.count or 1) - 1
        taken: deque[Task] = deque()
        begun: deque[Future[Result]] = deque()  # of the first of those
        deaths = 0
        try:
            while True:
                taken.extend(islice(tasks, 4 * (others + 1) + 1 - len(taken)))
                if not taken:
                    return
                try:
                    # Each has one task in reserve while this process is busy, which keeps the last for itself.
                    while len(begun) < len(taken) - 1 and sum(not future.done() for future in begun) < 2 * others:
                        begun.append(self._submit(function, taken[len(begun)]))
                    if len(begun) < len(taken) and not (begun and begun[0].done()):
                        begun.append(_run_here(function, taken[len(begun)]))
                        continue
                    result = begun[0].result()
                except BrokenExecutor:
                    begun.clear()
                    self._stop()
                    if (deaths := deaths + 1) > RESTARTS:
                        raise JobextractError(
                            "Worker processes keep being killed, perhaps for want of memory. Finished work is kept: "
                            "run again with fewer --workers."
                        ) from None
                    log.warning("A worker process was killed; starting it again.")
                    self._has_pool(worth_starting=True)
                    continue
                taken.popleft()
                begun.popleft()
                yield result
        finally:
            if begun:  # nothing may go on writing behind the caller's back
                self._stop()

    def _submit(self, function: Callable[[Task], Result], task: Task) -> Future[Result]:
        """Submit a task with Ctrl-C blocked. A worker that starts here inherits that, and so prints no traceback."""
        with _ctrl_c_deferred():
            future: Future[Result] = self._pool.submit(function, task)
        return future

    def _stop(self, at_once: bool = True) -> None:
        pool, self._pool = self._pool, None
        if pool is not None:
            pool.shutdown(kill_workers=at_once)


def _run_here(function: Callable[[Task], Result], task: Task) -> Future[Result]:
    future: Future[Result] = Future()
    try:
        future.set_result(function(task))
    except Exception as error:  # it waits for its turn, as a worker's does
        future.set_exception(error)
    return future


@contextmanager
def _ctrl_c_deferred() -> Iterator[None]:
    if sys.platform == "win32":
        yield
        return
    from multiprocessing import resource_tracker

    resource_tracker.ensure_running()  # its start unblocks the signal
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start_worker(parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    take_process()

    def follow_parent() -> None:
        _wait_for_end(parent)
        os._exit(1)  # an orphan must not write beside the next run

    threading.Thread(target=follow_parent, daemon=True).start()


def _wait_for_end(parent: int) -> None:
    if sys.platform == "win32":  # where an orphan keeps its parent's id
        import psutil

        with suppress(psutil.NoSuchProcess):
            psutil.Process(parent).wait()
    else:
        while os.getppid() == parent:
            time.sleep(0.1)
