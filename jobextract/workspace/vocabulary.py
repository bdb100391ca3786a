"""The user's own vocabulary files, which extend or override the built-in ones."""

from jobextract.workspace.store import Store

FOLDER = "vocabulary"


def vocabulary_files(store: Store) -> dict[str, bytes]:
    """Their contents, by path within the folder."""
    root = f"{store.root}/{FOLDER}/"
    paths = sorted(path.removeprefix(root) for path in store.fs.find(root))
    return {path: store.read(f"{FOLDER}/{path}") or b"" for path in paths}


def vocabulary_folder(store: Store) -> str | None:
    return store.url(FOLDER) if store.exists(FOLDER) else None
