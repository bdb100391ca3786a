"""Manages the workspace's `reference/<name>/` folders: each file as it was received, and a manifest of them."""

import hashlib
from datetime import datetime
from typing import TYPE_CHECKING

from msgspec import Struct

from jobextract.util.errors import JobextractError
from jobextract.workspace.store import Store

if TYPE_CHECKING:
    from jobextract.reference.contents import Contents

MANIFEST = "manifest.json"


class Copy(Struct, kw_only=True):
    file: str
    sha256: str
    source: str  # an address or a path
    date: str | None  # of the publisher's issue: a day, or a year
    saved_at: datetime
    entries: int
    years: list[int] = []
    first_day: str | None = None  # of exchange rates, whose last day is `date`

    def covers(self, other: "Copy") -> bool:
        """Return True if this copy has all the days or years of the other, which it then replaces."""
        if self.first_day and self.date and other.first_day and other.date:
            return self.first_day <= other.first_day and other.date <= self.date
        return set(other.years) <= set(self.years)


def kept_copies(store: Store, name: str) -> list[Copy]:
    path = f"reference/{name}/{MANIFEST}"
    if not store.exists(path):
        return []
    copies = store.read_json(path, list[Copy])
    if copies is None:
        raise _damaged(store, name, MANIFEST)
    return copies


def read_copy(store: Store, name: str, copy: Copy) -> "Contents":
    from jobextract.reference.contents import read_contents

    return read_contents(name, kept_bytes(store, name, copy))


def kept_bytes(store: Store, name: str, copy: Copy) -> bytes:
    data = store.read(f"reference/{name}/{copy.file}") or b""
    if hashlib.sha256(data).hexdigest() != copy.sha256:
        raise _damaged(store, name, copy.file)
    return data


def keep(store: Store, name: str, copy: Copy, data: bytes, others: list[Copy], replaced: list[Copy]) -> None:
    """Save a new copy. The manifest changes only when its file is whole, and the replaced files are deleted last."""
    folder = f"reference/{name}"
    store.write(f"{folder}/{copy.file}", data)
    store.write_json(f"{folder}/{MANIFEST}", sorted([*others, copy], key=lambda each: (each.years, each.date)))
    for old in replaced:
        if old.file != copy.file and old.file in store.names(folder):
            store.remove(f"{folder}/{old.file}")


def _damaged(store: Store, name: str, file: str) -> JobextractError:
    return JobextractError(
        f"{store.url(f'reference/{name}/{file}')} is missing or damaged. "
        f"Run `jobextract reference download {name}` or `reference load` again, or delete its folder."
    )
