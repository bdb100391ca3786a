"""Finds a workspace by the path that the user gave, and explains a wrong one."""

import os
from pathlib import Path
from typing import Protocol, runtime_checkable

from jobextract.util.errors import JobextractError, UsageError
from jobextract.workspace.lock import MARKER, check_format
from jobextract.workspace.store import BUCKET, Store, is_address


@runtime_checkable
class HasStore(Protocol):
    """A `jobextract.Workspace`, as the packages below it see it."""

    store: Store


def store_at(location: str) -> Store:
    """Return the store for a folder or a URL."""
    if "://" not in location:
        return Store(location)
    from jobextract.workspace.bucket import Bucket

    return Bucket(location)


def open_store(path: str | os.PathLike[str] | None) -> Store:
    """Return the store at `path`, else at `$JOBEXTRACT_WORKSPACE`, else at ./data. It need not exist yet."""
    place = os.fspath(path or os.environ.get("JOBEXTRACT_WORKSPACE") or "data")
    if is_address(place) and not BUCKET.fullmatch(place):
        raise UsageError("A workspace is a folder or s3://BUCKET/PATH, without credentials in it. Check -w.")
    store = store_at(place)
    if store.is_local and Path(str(store)).is_file():
        raise UsageError(
            f"{place} is a file, and a workspace is a folder, such as ./data. To read the ads in a file, use "
            "`jobextract run files PATH` or `parse`."
        )

    return store


def require_workspace(store: Store) -> None:
    if check_format(store):
        return
    if near := _workspace_near(str(store)):
        raise JobextractError(f"There is no workspace at {store}, but there is one at {near}. Name it with -w.")
    raise JobextractError(
        f"There is no workspace at {store}, so no tables yet. Start one with `jobextract run files PATH` or "
        "`jobextract run sample`, or name another with -w."
    )


def _workspace_near(place: str) -> Path | None:
    """Find a workspace that holds this folder, as after `cd data`, or the default one of a folder that does."""
    folders = [] if "://" in place else [Path(place), *Path(place).parents[:3]]
    candidates = (each for folder in folders for each in (folder, folder / "data"))
    return next((folder for folder in candidates if os.access(folder / MARKER, os.R_OK)), None)
