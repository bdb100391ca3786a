"""The published tables. A merge writes a new folder, then switches one small file to it."""

from datetime import datetime

from msgspec import Struct

from jobextract.errors import JobextractError
from jobextract.workspace.store import Store

POINTER = "tables/current.json"


class Tables(Struct, kw_only=True):
    folder: str
    key: str  # of all that went in
    as_of: datetime | None  # the latest download, at which expiry is judged
    versions: int  # the normalised rows that went in
    rows: dict[str, int]  # by table
    sizes: dict[str, int]  # of each table's file

    def path(self, table: str) -> str:
        return f"tables/{self.folder}/{table}.parquet"

    def is_whole(self, store: Store) -> bool:
        return all(store.size(self.path(table)) == size for table, size in self.sizes.items())


def published(store: Store) -> Tables | None:
    return store.read_json(POINTER, Tables)


def require_tables(store: Store) -> Tables:
    tables = published(store)
    if tables is None:
        raise JobextractError(
            f"{store} has no tables yet. Run `jobextract run files PATH`, `jobextract run sample` or "
            "`jobextract merge`, or name another workspace with -w."
        )
    if not tables.is_whole(store):
        raise JobextractError(f"{store.url(f'tables/{tables.folder}')} is damaged. `jobextract merge` rebuilds it.")
    return tables


def next_folder(store: Store) -> str:
    return f"{max((int(name) for name in store.names('tables') if name.isdecimal()), default=0) + 1:06}"


def publish(store: Store, tables: Tables) -> None:
    before = published(store)
    for table in tables.sizes:
        store.sync(tables.path(table))
    store.write_json(POINTER, tables)
    for name in store.names("tables"):  # the folder before stays, for readers that have it open
        if name.isdecimal() and name not in (tables.folder, before and before.folder):
            store.remove(f"tables/{name}")
