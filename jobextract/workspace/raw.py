"""Raw data: the durable bytes from which all else can be rebuilt.

A raw file is `raw/<source>/<number><suffix>`. It counts once its manifest stands beside it, and never changes
after that. Numbers rise across the workspace, so names sort in the order of import.
"""

import hashlib
import threading
from datetime import UTC, datetime
from io import BufferedReader
from typing import cast

from msgspec import Struct

from jobextract.errors import JobextractError
from jobextract.source import Json, Piece
from jobextract.workspace.store import Store

MANIFEST = ".manifest"
DIGITS = 9


class RawFile(Struct, kw_only=True):
    name: str
    size: int
    sha256: str
    saved_at: datetime
    origin: str | None = None  # the user's own path or the address, for a file that was saved as it is
    options: Json = {}  # what the user said of it when importing it
    members: dict[str, str] = {}  # for small files that were packed into this one: the path and SHA-256 of each


class DownloadReport(Struct, kw_only=True):
    fetched: int = 0  # files or replies saved
    unchanged: int = 0  # those that the workspace had already
    size: int = 0  # bytes saved
    raw_files: list[str] = []  # every raw file that holds what was asked for, new or not
    problems: list[str] = []  # a line for each target that failed: its name, the cause and the way out
    failed: list[str] = []  # the names of those targets
    partial: list[str] = []  # a line for each target whose listing the service cut short; no failure
    listed: dict[str, int] = {}  # by target that was listed to its end: the ads that it offers, new or not


class RawStore:
    """One source's raw files. Only the holder of the workspace's lock may write."""

    _numbering = threading.Lock()  # sources download side by side

    def __init__(self, store: Store, source: str) -> None:
        self.store = store
        self.source = source

    def path(self, name: str) -> str:
        return f"raw/{self.source}/{name}"

    def files(self) -> list[RawFile]:
        names = self.store.names(self.path(""))
        return [self.file(name.removesuffix(MANIFEST)) for name in names if name.endswith(MANIFEST)]

    def file(self, name: str) -> RawFile:
        file = self.store.read_json(self.path(name + MANIFEST), RawFile)
        if file is None:
            raise JobextractError(
                f"{self.store.url(self.path(name + MANIFEST))} is damaged. Restore it from a backup, or delete it "
                f"and the file beside it and run `jobextract download {self.source}` again."
            )
        return file

    def unsealed(self) -> list[str]:
        """What an interrupted download left: seal each as far as it is whole, or discard it."""
        names = set(self.store.names(self.path("")))
        return sorted(
            name
            for name in names
            if name[:DIGITS].isdecimal() and MANIFEST not in name and name + MANIFEST not in names
        )

    def new_name(self, suffix: str) -> str:
        """Reserve the next name. Write to `store.open(path(name), "wb")`, then `seal` it."""
        with self._numbering:
            taken = self.store.read_json("raw/last-number", int)
            if taken is None:
                names = (name for source in raw_sources(self.store) for name in self.store.names(f"raw/{source}"))
                taken = max((int(name[:DIGITS]) for name in names if name[:DIGITS].isdecimal()), default=0)
            self.store.write_json("raw/last-number", taken + 1)
        return f"{taken + 1:0{DIGITS}}{suffix}"

    def seal(self, name: str, origin: str | None = None, options: Json | None = None) -> RawFile:
        self.store.sync(self.path(name))
        size, sha256 = self.store.size(self.path(name)) or 0, self.sha256(name)
        file = RawFile(
            name=name, size=size, sha256=sha256, saved_at=datetime.now(UTC), origin=origin, options=options or {}
        )
        self.describe(file)
        return file

    def sha256(self, name: str) -> str:
        with self.store.open(self.path(name)) as content:
            return hashlib.file_digest(cast(BufferedReader, content), "sha256").hexdigest()

    def describe(self, file: RawFile) -> None:
        """Write a file's manifest, as when the user imports it again with other options."""
        self.store.write_json(self.path(file.name + MANIFEST), file)

    def discard(self, name: str) -> None:
        self.store.remove(self.path(name + MANIFEST))
        self.store.remove(self.path(name))

    def piece(self, file: RawFile) -> Piece:
        location = self.store.url(self.path(file.name))
        return Piece(
            location=location, size=file.size, origin=file.origin or location, raw_file=file.name, options=file.options
        )


def raw_sources(store: Store) -> list[str]:
    return [name for name in store.names("raw") if name.isidentifier()]
