"""Converts merged rows to euros again, with the workspace's rates and the row's own dates.

Normalising knows only the installed rates, so that a new day's rates leave every shard as it is.
"""

from datetime import date
from functools import cached_property

import pyarrow as pa
import pyarrow.compute as pc

from jobextract.normalise.pay.euros import EURO_COLUMNS, Rates, fill_euros, last_installed_day
from jobextract.reference.catalogue import RATES
from jobextract.reference.kept import kept_bytes, kept_copies
from jobextract.schema import Row
from jobextract.schema.arrow import from_arrow, replace_rows, to_arrow
from jobextract.workspace.store import Store

READ = ["salary_currency", "posted_at", "first_seen", *EURO_COLUMNS.values()]
FILLED = [*EURO_COLUMNS, "evidence"]


class EuroJoin:
    def __init__(self, store: Store) -> None:
        self.store = store

    def __call__(self, batch: pa.Table) -> pa.Table:
        foreign = pc.indices_nonzero(pc.not_equal(batch["salary_currency"].combine_chunks(), "EUR"))
        rows = from_arrow(batch.select([*READ, *EURO_COLUMNS]).take(foreign), Row)
        changed = {}
        for number, row in zip(foreign.to_pylist(), rows, strict=True):
            rate = self.rates.for_ad(row.salary_currency, row.posted_at, row.first_seen)
            pairs = ((getattr(row, euros), getattr(row, annual)) for euros, annual in EURO_COLUMNS.items())
            if any(euros != (rate and rate.convert(annual)) for euros, annual in pairs):
                changed[number] = rate
        if not changed:
            return batch
        rows = from_arrow(batch.select(READ + FILLED).take(list(changed)), Row)
        for row, rate in zip(rows, changed.values(), strict=True):
            fill_euros(row, rate)
        return replace_rows(batch, list(changed), to_arrow(rows, Row).select(FILLED))

    @cached_property
    def rates(self) -> Rates:
        newer: dict[date, dict[str, float]] = {}
        for copy in kept_copies(self.store, RATES):
            from jobextract.reference.rates import read_rates

            newer |= read_rates(kept_bytes(self.store, RATES, copy), after=last_installed_day())
        return Rates(newer)
