"""Where shard functions run: in this process, or on a pool of processes."""

import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future
from itertools import chain, islice
from typing import Any, Self, TypeVar

from jobextract.errors import JobextractError

Task = TypeVar("Task")
Result = TypeVar("Result")

SECONDS_ALONE = 1.0  # about what a pool takes to start; work that ends sooner is better off without one


class Workers:
    """`count` processes. By default small work stays in this one, and the rest gets one a core."""

    def __init__(self, count: int | None = None) -> None:
        self.count = count
        self._seconds_alone = 0.0 if count else SECONDS_ALONE
        self._pool: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: object, *_: object) -> None:
        if self._pool is not None:
            self._pool.shutdown(kill_workers=error_type is not None)

    def map(self, function: Callable[[Task], Result], tasks: Iterable[Task]) -> Iterator[Result]:
        """Results in the tasks' order. Only a few tasks are taken ahead, so memory stays flat."""
        waiting = iter(tasks)
        ahead = list(islice(waiting, 2))
        while ahead and not self._has_pool(worth_starting=len(ahead) > 1):
            started = time.monotonic()
            yield function(ahead.pop(0))
            self._seconds_alone -= time.monotonic() - started
            ahead += islice(waiting, 1)
        yield from self._map_on_pool(function, chain(ahead, waiting))

    def _has_pool(self, worth_starting: bool) -> bool:
        if self._pool is None and worth_starting and self.count != 1 and self._seconds_alone <= 0:
            import loky  # unlike multiprocessing, it needs no __main__ guard and inherits no lock

            self.count = self.count or loky.cpu_count()
            if self.count != 1:
                self._pool = loky.ProcessPoolExecutor(self.count, initializer=_start_worker, initargs=(os.getpid(),))
        return self._pool is not None

    def _map_on_pool(self, function: Callable[[Task], Result], tasks: Iterator[Task]) -> Iterator[Result]:
        running: deque[Future[Result]] = deque()
        try:
            for task in tasks:
                running.append(self._pool.submit(function, task))
                if len(running) > 4 * (self.count or 1):
                    yield running.popleft().result()
            while running:
                yield running.popleft().result()
        except BrokenExecutor:
            self._pool = None
            raise JobextractError(
                "A worker process was killed, perhaps for want of memory. Finished work is kept: "
                "run again, with fewer --workers if it recurs."
            ) from None


def _start_worker(parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C

    def follow_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.1)
        os._exit(1)  # an orphan must not write beside the next run

    threading.Thread(target=follow_parent, daemon=True).start()
