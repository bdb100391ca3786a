"""Indexes that are built once a machine from installed data, such as the gazetteer's, and their checksums."""

import hashlib
import os
import tempfile
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from zlib_ng.zlib_ng import crc32

from jobextract.util.errors import MachineError


def built_file(name: str, inputs: Iterable[Path], build: Callable[[Path], None]) -> Path:
    """Return the file that `build` writes, made again when it is damaged or one of `inputs` (code and data) changes."""
    from platformdirs import user_cache_path

    stamps = [(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in inputs]
    folder = Path(os.environ.get("JOBEXTRACT_CACHE") or user_cache_path("jobextract"))
    stem = f"{name}-{hashlib.sha256(repr(stamps).encode()).hexdigest()[:16]}"
    if path := _whole(folder, stem):
        return path
    from filelock import FileLock

    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / f"{name}.lock"):  # workers that start together build it once
            if not (path := _whole(folder, stem)):
                with tempfile.TemporaryDirectory(dir=folder) as scratch:
                    build(draft := Path(scratch, name))
                    path = draft.replace(folder / _name_for(draft, stem))
                for old in sorted(folder.glob(f"{name}-*"), key=lambda old: old.stat().st_mtime)[:-4]:
                    with suppress(PermissionError):  # on Windows, a running process has it mapped
                        old.unlink(missing_ok=True)  # a few stay, for other installations
    except OSError as error:
        raise MachineError(
            f"{folder}: cannot build the {name} index ({error.strerror}). Set JOBEXTRACT_CACHE to a writable folder."
        ) from error
    return path


def _whole(folder: Path, stem: str) -> Path | None:
    with suppress(OSError):
        return next((path for path in folder.glob(f"{stem}-*") if path.name == _name_for(path, stem)), None)
    return None


def _name_for(path: Path, stem: str) -> str:
    with path.open("rb") as file:
        return f"{stem}-{checksum_of(file):08x}"


def checksum_of(file: BinaryIO, block_bytes: int = 1 << 18) -> int:
    """Return the CRC-32, which shows that a file has changed at a fraction of a hash's cost."""
    checksum = 0
    while block := file.read(block_bytes):
        checksum = crc32(block, checksum)
    return checksum
