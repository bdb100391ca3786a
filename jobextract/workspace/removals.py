"""Stores the jobs and employers that the user has taken down in `removals.json`, which every merge obeys."""

from datetime import datetime

import msgspec
from msgspec import Struct

from jobextract.util.errors import JobextractError
from jobextract.workspace.store import Store, decoded

FILE = "removals.json"


class Removal(Struct, kw_only=True, omit_defaults=True):
    """One job or employer. It holds ids and hashes, and nothing of an ad."""

    name: str  # the job's id, or the employer's name
    at: datetime
    erased: bool = False
    postings: set[str] = set()
    companies: set[str] = set()  # their ids
    fingerprints: set[str] = set()  # of erased ads' addresses and texts, to know them under another id


class Removals(Struct, kw_only=True):
    entries: list[Removal] = []
    erased_through: dict[str, str] = {}  # by source: the last raw file that holds no erased ad
    restored_through: str = ""  # the last raw file when an erasure was undone; earlier gaps may be fetched again

    def erased(self) -> list[Removal]:
        return [entry for entry in self.entries if entry.erased]

    def save(self, store: Store) -> None:
        store.write(FILE, msgspec.json.format(msgspec.json.encode(self, order="deterministic")))


def read_removals(store: Store) -> Removals:
    if (content := store.read(FILE)) is None:
        return Removals()
    if removals := decoded(content, Removals):
        return removals
    raise JobextractError(
        f"{store.url(FILE)} is damaged. Restore it from a backup. If you delete it, removed jobs return to the tables."
    )
