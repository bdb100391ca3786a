"""Enforces the cost cap. A call starts only if the cap holds even when all calls in flight cost their maximum."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from msgspec import Struct

from jobextract.llm.settings import ModelSettings
from jobextract.util.errors import JobextractError


class Tokens(Struct):
    input: int = 0
    output: int = 0


class CapReached(JobextractError):
    pass


class Budget:
    def __init__(self, settings: ModelSettings) -> None:
        self.settings = settings
        self.used = Tokens()
        self._held: list[float] = []
        self._changed = threading.Condition()

    @property
    def spent(self) -> float | None:
        return self.settings.cost(self.used.input, self.used.output)

    @contextmanager
    def holding(self, most: Tokens) -> Iterator[Tokens]:
        """Yield the call's bill, which stands at `most` until the caller knows better."""
        cap, price = self.settings.max_cost, self.settings.cost(most.input, most.output) or 0
        with self._changed:
            while cap is not None and (self.spent or 0) + sum(self._held) + price > cap:
                if not self._held:
                    raise CapReached(f"The next call could take the cost past {cap:g}. Raise `max_cost` to go on.")
                self._changed.wait()
            self._held.append(price)
        bill = Tokens(most.input, most.output)
        try:
            yield bill
        finally:
            with self._changed:
                self._held.remove(price)
                self.used = Tokens(self.used.input + bill.input, self.used.output + bill.output)
                self._changed.notify_all()
