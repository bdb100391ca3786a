"""Noting Ctrl-C as it comes, since DuckDB turns a KeyboardInterrupt into errors of several kinds."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_pressed = threading.Event()


def was_interrupted() -> bool:
    """Within `interruptible`."""
    return _pressed.is_set()


@contextmanager
def interruptible() -> Iterator[None]:
    """Whatever error follows Ctrl-C leaves here as a KeyboardInterrupt. A program's own handler is left alone."""
    in_main = threading.current_thread() is threading.main_thread()
    if not in_main or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return
    signal.signal(signal.SIGINT, _note)
    try:
        yield
    except Exception:
        if was_interrupted():
            raise KeyboardInterrupt from None
        raise
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        _pressed.clear()


def _note(*_: object) -> None:
    _pressed.set()
    raise KeyboardInterrupt
