import signal
import time

import pytest

from jobextract.workspace.interrupts import interruptible


@pytest.fixture(autouse=True)
def usual_handler():
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def test_ctrl_c_that_a_library_renames_is_still_ctrl_c():
    with pytest.raises(KeyboardInterrupt), interruptible():
        try:
            signal.raise_signal(signal.SIGINT)
        except KeyboardInterrupt:
            raise RuntimeError from None
    with pytest.raises(RuntimeError), interruptible():
        raise RuntimeError


def test_ctrl_c_in_a_finaliser_is_not_lost():
    class Struck:
        def __del__(self):
            signal.raise_signal(signal.SIGINT)

    with pytest.raises(KeyboardInterrupt), interruptible():
        Struck()
        for _ in range(1000):
            time.sleep(0.01)
