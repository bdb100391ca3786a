"""One writer at a time, in a workspace of a format that this release knows."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from msgspec import Struct

from jobextract.errors import JobextractError
from jobextract.workspace.store import Store

FORMAT_VERSION = 1  # of the durable files; raising it takes a migration
MARKER = "workspace.json"
OWN_FOLDERS = ("raw", "cache", "tables")


class Marker(Struct):
    format: int


def check_format(store: Store) -> bool:
    """Whether there is a workspace here; an error if it is one that cannot be used."""
    if not store.exists(MARKER):
        return False
    marker = store.read_json(MARKER, Marker)
    if marker is None:
        raise JobextractError(f'{store.url(MARKER)} is damaged. It should hold {{"format": {FORMAT_VERSION}}}.')
    if marker.format > FORMAT_VERSION:
        raise JobextractError(
            f"{store} has format {marker.format}, and this release knows up to {FORMAT_VERSION}. Upgrade jobextract."
        )
    return True


@contextmanager
def writing(store: Store) -> Iterator[None]:
    """Hold the workspace's lock. The system frees it when its holder dies."""
    if not check_format(store):
        # Superseded files in these folders get deleted, so they must not be the user's own.
        if taken := [name for name in OWN_FOLDERS if store.names(name)]:
            raise JobextractError(
                f"{store} is no workspace, yet has a folder named {taken[0]}. Name an empty folder with -w."
            )
        Path(store.root).mkdir(parents=True, exist_ok=True)
    lock = FileLock(store.url("writer.lock"))
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise JobextractError(
            f"Another jobextract is writing to {store}. Wait for it to end, then run again."
        ) from None
    try:
        if not store.exists(MARKER):
            store.write_json(MARKER, Marker(FORMAT_VERSION))
        yield
    finally:
        lock.release()
