"""Remembers what each row of the tables was made from, so that the next merge knows which it can take over."""

from collections.abc import Sequence
from contextlib import ExitStack
from datetime import date, timedelta
from functools import cache
from hashlib import sha256
from typing import BinaryIO, NamedTuple

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from jobextract.merge.candidates import Numbers
from jobextract.merge.joins import Joiner
from jobextract.merge.remembered import Keys, load_arrays, places_in, save_arrays
from jobextract.workspace.store import Store
from jobextract.workspace.tables import Tables, published

NAMES = ("postings", "jobs")
FILE = "cache/merge/rows.npz"
EPOCH = date(1970, 1, 1)


class EarlierRows(NamedTuple):
    """A published table, with each row's fingerprint and known day."""

    file: BinaryIO | None = None
    fingerprints: Keys = np.empty(0, np.uint64)
    days: Numbers = np.empty(0, np.int64)

    def find(self, fingerprints: Keys) -> Numbers:
        """Return each row's number in this table, or -1. The numbers ascend, so that the file is read once."""
        found = places_in(self.fingerprints, fingerprints)
        return np.where(found < np.maximum.accumulate(found), -1, found)


class EarlierTables:
    """Opens the published tables if they were made as they would be now, and notes what the new ones are made from."""

    def __init__(self, store: Store, recipe: str, joiners: Sequence[Joiner], log_state: int, files: ExitStack) -> None:
        self._store, self._recipe, self._joiners = store, recipe, joiners
        self._joined_through = cache(self._key_through)
        self._noted: dict[str, Keys | Numbers] = {}
        self.rows = dict.fromkeys(NAMES, EarlierRows())
        tables, saved = published(store), load_arrays(store, FILE)
        if tables and saved and saved["made"] == self._made(tables, log_state) and tables.is_whole(store):
            for name in NAMES:
                days = saved[f"{name}_days"]
                # Where the joined data has changed, this gives a fingerprint that no row has.
                fingerprints = saved[name] ^ self._joined_keys(days)
                self.rows[name] = EarlierRows(files.enter_context(store.open(tables.path(name))), fingerprints, days)

    def note(self, name: str, fingerprints: Keys, days: Numbers) -> None:
        self._noted |= {name: fingerprints ^ self._joined_keys(days), f"{name}_days": days}

    def save(self, tables: Tables, log_state: int) -> None:
        save_arrays(self._store, FILE, made=self._made(tables, log_state), **self._noted)

    def _made(self, tables: Tables, log_state: int) -> str:
        """The checksum of the log's state counts, since the jobs' hashes in it are taken over too."""
        return f"{tables.key} {self._recipe} {log_state}"

    def _joined_keys(self, days: Numbers) -> Keys:
        distinct, places = np.unique(days, return_inverse=True)
        keys: Keys = np.array(list(map(self._joined_through, distinct.tolist())), np.uint64)[places]
        return keys

    def _key_through(self, day: int) -> int:
        keys = [joiner.key_through(EPOCH + timedelta(day)) for joiner in self._joiners]
        return int.from_bytes(sha256(msgspec.json.encode(keys)).digest()[:8])


def known_days(rows: pa.Table) -> Numbers:
    """Return the day by which each ad was posted or seen. Joined data of later days leaves its row as it is."""
    days = pc.min_element_wise(rows["posted_at"], rows["first_seen"].cast(pa.date32()))
    numbers: Numbers = days.fill_null(date.min).cast(pa.int32()).to_numpy()
    return numbers
