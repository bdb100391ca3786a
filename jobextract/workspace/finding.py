"""What to tell someone who looks for a workspace in the wrong place."""

import os
from pathlib import Path

from jobextract.util.errors import JobextractError
from jobextract.workspace.lock import MARKER, check_format
from jobextract.workspace.store import Store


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
    """One that holds the place, as after `cd data`, or the default one of a folder that does."""
    folders = [] if "://" in place else [Path(place), *Path(place).parents[:3]]
    candidates = (each for folder in folders for each in (folder, folder / "data"))
    return next((folder for folder in candidates if os.access(folder / MARKER, os.R_OK)), None)
