"""Keeps the published tables. A merge writes a new folder, then switches one small file to it."""

from contextlib import suppress
from datetime import datetime
from math import inf
from zlib import crc32

from msgspec import Struct

from jobextract.schema.row import TABLES
from jobextract.util.cache import checksum_of
from jobextract.util.errors import JobextractError
from jobextract.util.limits import MIB
from jobextract.workspace.store import Store

POINTER = "tables/current.json"
READERS_CHECK_BYTES = 256 * MIB  # a query should not wait for more; a merge and `status` check any size


class Tables(Struct, kw_only=True):
    folder: str
    key: str  # of all that went in
    as_of: datetime | None  # the latest download, at which expiry is judged
    versions: int  # the normalised rows that went in
    rows: dict[str, int]  # by table
    sizes: dict[str, int]  # of each table's file
    columns: int = 0  # `columns_checksum` of the release that wrote them
    checksums: dict[str, int] = {}
    etags: dict[str, str] = {}  # in object storage, where a file that still has its tag need not be read

    def path(self, table: str) -> str:
        return f"tables/{self.folder}/{table}.parquet"

    def is_whole(self, store: Store, checksums_up_to: float = inf) -> bool:
        return all(store.size(self.path(table)) == size for table, size in self.sizes.items()) and all(
            self.sizes.get(table, 0) > checksums_up_to
            or (table in self.etags and store.etag(self.path(table)) == self.etags[table])
            or _checksum(store, self.path(table)) == checksum
            for table, checksum in self.checksums.items()
        )


def columns_checksum() -> int:
    """Return a checksum of the names of this release's columns."""
    return crc32(repr([(name, row.__struct_fields__) for name, row in TABLES.items()]).encode())


def _checksum(store: Store, path: str) -> int:
    with store.open(path) as file:
        return checksum_of(file) if store.is_local else checksum_of(file, 16 * MIB)  # a request a block


def published(store: Store) -> Tables | None:
    return store.read_json(POINTER, Tables)


def require_tables(store: Store) -> Tables:
    tables = published(store)
    if tables is None and store.exists(POINTER):
        raise JobextractError(f"{store.url(POINTER)} is damaged. `jobextract merge` rebuilds it.")
    if tables is None:
        raise JobextractError(
            f"{store} has no tables yet. Run `jobextract run files PATH`, `jobextract run sample` or "
            "`jobextract merge`, or name another workspace with -w."
        )
    if not tables.is_whole(store, READERS_CHECK_BYTES):
        raise JobextractError(f"{store.url(f'tables/{tables.folder}')} is damaged. `jobextract merge` rebuilds it.")
    return tables


def next_folder(store: Store) -> str:
    return f"{max((int(name) for name in store.names('tables') if name.isdecimal()), default=0) + 1:06}"


def publish(store: Store, tables: Tables) -> None:
    before = published(store)
    for table in tables.sizes:
        store.sync(tables.path(table))
        tables.checksums[table] = _checksum(store, tables.path(table))
        if etag := store.etag(tables.path(table)):
            tables.etags[table] = etag
    store.write_json(POINTER, tables)
    remove_earlier_tables(store, spare=before.folder if before else None)  # for readers that have it open


def remove_earlier_tables(store: Store, spare: str | None = None) -> None:
    current = published(store)
    for name in store.names("tables"):
        if current and name.isdecimal() and name not in (current.folder, spare):
            with suppress(PermissionError):  # on Windows, a reader still has it open; the next merge tries again
                store.remove(f"tables/{name}")
