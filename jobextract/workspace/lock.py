"""Allows one writer at a time, and only in a workspace of a format that this release knows."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, cast

from msgspec import Struct

from jobextract.util.errors import JobextractError
from jobextract.workspace.store import Store, decoded

if TYPE_CHECKING:
    from jobextract.workspace.bucket import Bucket

# Of the durable files. Format 2 only adds to format 1: the log of changes, removals, and excerpts in raw files.
FORMAT_VERSION = 2
MARKER = "workspace.json"
WRITER_LOCK = "writer.lock"
OWN_FOLDERS = ("raw", "rewriting", "cache", "tables", "changes")
# All that jobextract writes to a workspace. The folder may also hold the user's files.
WORKSPACE_FILES = (*OWN_FOLDERS, MARKER, "removals.json", "health", "quota", "reference", "answers", "logs")


class Busy(JobextractError):
    """Raised when another process holds the lock."""


class Marker(Struct):
    format: int


def check_format(store: Store) -> bool:
    """Return True if there is a workspace here. Raise if it is one that cannot be used."""
    if (content := store.read(MARKER)) is None:
        return False
    marker = decoded(content, Marker)
    if marker is None:
        raise JobextractError(f'{store.url(MARKER)} is damaged. It should hold {{"format": {FORMAT_VERSION}}}.')
    if marker.format > FORMAT_VERSION:
        raise JobextractError(
            f"{store} has format {marker.format}, and this release knows up to {FORMAT_VERSION}. Upgrade jobextract."
        )
    return True


@contextmanager
def writing(store: Store) -> Iterator[None]:
    """Hold the writer's lock, and create the workspace or raise its format version."""
    # Superseded files in these folders get deleted, so they must not be the user's own.
    taken = [] if check_format(store) else [name for name in OWN_FOLDERS if store.names(name)]
    if taken and not check_format(store):  # else another run has just begun the workspace
        raise JobextractError(
            f"{store} is no workspace, yet has a folder named {taken[0]}. Name an empty folder with -w. If it "
            f'is one that has lost its {MARKER}, write {{"format": {FORMAT_VERSION}}} to that file.'
        )
    with locked(store, WRITER_LOCK):
        if store.read_json(MARKER, Marker) != Marker(FORMAT_VERSION):
            store.write_json(MARKER, Marker(FORMAT_VERSION))
        yield


def abandon(store: Store, earlier: list[str]) -> None:
    """Undo the start of a local workspace that got no data. `earlier` are the names that its folder held before."""
    for name in (*OWN_FOLDERS, "health", MARKER, WRITER_LOCK):
        if name not in earlier:
            store.remove(name)
    with suppress(OSError):
        if not earlier:
            Path(store.root).rmdir()


@contextmanager
def locked(store: Store, name: str, patience: float = 0) -> Iterator[None]:
    """Hold a lock that no dead process keeps: the system frees it in a folder, and in a bucket it lapses."""
    with ExitStack() as stack:
        if not _acquire(store, name, patience, stack):
            raise Busy(f"Another jobextract is writing to {store}. Wait for it to end, then run again.")
        yield


def _acquire(store: Store, name: str, patience: float, stack: ExitStack) -> bool:
    if store.is_local:
        from filelock import FileLock, Timeout

        store.make_folder()
        with suppress(Timeout):
            return bool(stack.enter_context(FileLock(store.url(name), timeout=patience)))
    else:
        from jobextract.workspace.lease import Held, Lease

        with suppress(Held):
            return bool(stack.enter_context(Lease(cast("Bucket", store), name)))
    return False
