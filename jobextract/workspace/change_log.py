"""Stores the log of changes to the jobs, and the state of each job with which the next merge is compared.

A merge that changes something writes both to a new folder under `changes/`, then switches one small file to it.
"""

from msgspec import Struct
from zlib_ng.zlib_ng import crc32

from jobextract.util.errors import JobextractError
from jobextract.workspace.store import Store

FOLDER = "changes"
POINTER = f"{FOLDER}/current.json"


class _Pointer(Struct):
    number: int
    checksums: dict[str, int]  # by file


def read_log_files(store: Store) -> dict[str, bytes]:
    """Return the content of the log's files by name, or nothing before the first merge."""
    if not store.exists(POINTER):
        return {}
    if pointer := store.read_json(POINTER, _Pointer):
        files = {name: store.read(f"{FOLDER}/{pointer.number}/{name}") or b"" for name in pointer.checksums}
        if all(crc32(files[name]) == checksum for name, checksum in pointer.checksums.items()):
            return files
    raise JobextractError(
        f"{store.url(FOLDER)}, the log of changes, is damaged. Restore it from a backup. Or delete it to begin a new "
        "log: its readers must then start again, and `publish` needs --replace."
    )


def write_log_files(store: Store, files: dict[str, bytes]) -> None:
    """Replace the log's files, all or none."""
    before = store.read_json(POINTER, _Pointer)
    pointer = _Pointer(before.number + 1 if before else 1, {name: crc32(content) for name, content in files.items()})
    for name, content in files.items():
        store.write(f"{FOLDER}/{pointer.number}/{name}", content)
    store.write_json(POINTER, pointer)
    for name in store.names(FOLDER):
        if name.isdecimal() and int(name) != pointer.number:
            store.remove(f"{FOLDER}/{name}")
