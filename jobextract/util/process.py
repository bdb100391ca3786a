"""Tunes the processes that are ours alone: the command and its workers. A user's own process is left as it is."""

import atexit
import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

NEW_OBJECTS = 500_000  # between garbage collections; rows hold no cycles, so nearly every collection is in vain
KEPT_BYTES = 30 << 20  # just under the most that glibc's "dynamic mmap threshold" can be

_is_ours = False


def take_process() -> None:
    global _is_ours
    _is_ours = True
    gc.set_threshold(NEW_OBJECTS)
    bytes(KEPT_BYTES)  # having freed one such block, glibc keeps freed memory instead of faulting it in again
    atexit.register(gc.freeze)  # spares the last collections, over everything that was imported
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # NumPy would start a spinning thread a core


@contextmanager
def without_module(name: str) -> Iterator[None]:
    """Let a library that looks for an optional module miss it, if this process is ours and has not needed it."""

    class Refusal:
        def find_spec(self, wanted: str, *_: object, **__: object) -> None:
            if _is_ours and wanted == name:
                raise ModuleNotFoundError(name, name=name)

    sys.meta_path.insert(0, refusal := Refusal())
    try:
        yield
    finally:
        sys.meta_path.remove(refusal)
