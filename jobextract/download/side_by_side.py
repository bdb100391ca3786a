"""Running whole downloads in threads, so that Ctrl-C or a full disk still stops them all, with their files sealed."""

import queue
import threading
import time
from collections.abc import Callable, Sequence

Task = Callable[[], object]

PATIENCE = 3.0  # seconds for stopped downloads to seal what has arrived

_thread = threading.local()


class _Stop:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._listeners: list[Task] = []
        self._called = False

    def listen(self, listener: Task) -> None:
        with self._lock:
            self._listeners.append(listener)
            if self._called:
                listener()

    def call(self) -> None:
        with self._lock:
            self._called = True
            for listener in self._listeners:
                listener()


def on_stop(listener: Task) -> None:
    """Have `listener` called if this thread's download must stop. Ctrl-C reaches only the main thread."""
    if stop := getattr(_thread, "stop", None):
        stop.listen(listener)


def side_by_side(threaded: Sequence[Task], here: Sequence[Task] = ()) -> None:
    """The first exception ends all. Tasks that do not listen with `on_stop` belong `here`, in the caller's thread."""
    stop = _Stop()
    ended: queue.SimpleQueue[BaseException | None] = queue.SimpleQueue()

    def run(task: Task) -> None:
        _thread.stop = stop
        try:
            task()
        except BaseException as error:
            ended.put(error)  # before those of the tasks that it stops
            stop.call()
        else:
            ended.put(None)

    threads = [threading.Thread(target=run, args=(task,), daemon=True) for task in threaded]
    try:
        for thread in threads:
            thread.start()
        for task in here:
            task()
        for _ in threads:
            if error := ended.get():
                raise error
    finally:
        stop.call()
        deadline = time.monotonic() + PATIENCE
        for thread in filter(threading.Thread.is_alive, threads):
            thread.join(max(0, deadline - time.monotonic()))
