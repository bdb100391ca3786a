"""Notes Ctrl-C as it comes, since DuckDB turns a KeyboardInterrupt into errors of several kinds."""

import _thread
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_pressed = threading.Event()


def was_interrupted() -> bool:
    """Return True if Ctrl-C was pressed inside `interruptible`."""
    return _pressed.is_set()


@contextmanager
def interruptible() -> Iterator[None]:
    """Turn whatever error follows Ctrl-C into a KeyboardInterrupt. A program's own handler is left alone."""
    in_main = threading.current_thread() is threading.main_thread()
    if not in_main or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return
    usual_hook = sys.unraisablehook

    def press_again(lost: "sys.UnraisableHookArgs") -> None:
        """Repeat the interrupt, since Python drops an exception that lands in a finaliser."""
        if lost.exc_type is KeyboardInterrupt:
            threading.Timer(0.01, _thread.interrupt_main).start()
        else:
            usual_hook(lost)

    sys.unraisablehook = press_again
    signal.signal(signal.SIGINT, _note)
    try:
        yield
    except Exception:
        if was_interrupted():
            raise KeyboardInterrupt from None
        raise
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        sys.unraisablehook = usual_hook
        _pressed.clear()


def _note(*_: object) -> None:
    _pressed.set()
    raise KeyboardInterrupt
