"""Replaces and deletes files that another program may have open, which Windows refuses."""

import sys
import time
from collections.abc import Callable
from contextlib import suppress

PAUSES = (0.01, 0.05, 0.2, 0.5, 1, 2)  # seconds; a reader or a virus scanner holds a small file only briefly


def when_released(change: Callable[[], object]) -> None:
    """Replace or delete a file, waiting a few seconds on Windows for its readers to close it."""
    for pause in PAUSES if sys.platform == "win32" else ():
        with suppress(PermissionError):
            change()
            return
        time.sleep(pause)
    change()
