"""Locates the user's own vocabulary files, which extend or override the built-in ones."""

import hashlib
import os
import tempfile
from pathlib import Path

from jobextract.workspace.store import Store

FOLDER = "vocabulary"


def vocabulary_files(store: Store, within: str = "") -> dict[str, bytes]:
    """Return the contents of the user's vocabulary files, by path within the folder."""
    found: dict[str, bytes] = {}
    files = store.sizes(f"{FOLDER}/{within}")
    for name in store.names(f"{FOLDER}/{within}"):
        if name in files:
            found[within + name] = store.read(f"{FOLDER}/{within}{name}") or b""
        elif not name.startswith("."):
            found |= vocabulary_files(store, f"{within}{name}/")
    return found


def vocabulary_folder(store: Store, files: dict[str, bytes] | None = None) -> str | None:
    """Return a local folder with the user's vocabulary. Pass `files` to avoid reading a bucket again."""
    if store.is_local:
        return store.url(FOLDER) if store.exists(FOLDER) else None
    files = vocabulary_files(store) if files is None else files
    return str(_local_copy(files)) if files else None


def _local_copy(files: dict[str, bytes]) -> Path:
    from platformdirs import user_cache_path

    home = Path(os.environ.get("JOBEXTRACT_CACHE") or user_cache_path("jobextract"), "vocabularies")
    folder = home / hashlib.sha256(repr(sorted(files.items())).encode()).hexdigest()[:24]
    if not folder.exists():
        home.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=home) as scratch:
            copy = Store(Path(scratch, FOLDER))
            for path, content in files.items():
                copy.write(path, content)
            try:
                Path(copy.root).rename(folder)
            except OSError:
                if not folder.exists():  # else another worker was first
                    raise
    return folder
