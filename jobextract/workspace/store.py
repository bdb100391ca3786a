"""A workspace's files, by paths relative to its root."""

import os
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, TypeVar, cast

import fsspec
import msgspec

T = TypeVar("T")


class Store:
    def __init__(self, location: str | os.PathLike[str]) -> None:
        self.is_local = "://" not in os.fspath(location)
        self.fs, self.root = fsspec.url_to_fs(os.fspath(location))

    def __str__(self) -> str:
        return self.url("").rstrip("/")

    def url(self, path: str) -> str:
        """What other libraries open: a local path, or an fsspec URL."""
        return self._at(path) if self.is_local else cast(str, self.fs.unstrip_protocol(self._at(path)))

    def exists(self, path: str) -> bool:
        return bool(self.fs.exists(self._at(path)))

    def size(self, path: str) -> int | None:
        try:
            return int(self.fs.size(self._at(path)))
        except FileNotFoundError:
            return None

    def names(self, folder: str) -> list[str]:
        """The sorted names in a folder; none if it is absent."""
        try:
            paths = os.listdir(self._at(folder)) if self.is_local else self.fs.ls(self._at(folder), detail=False)  # noqa: PTH208
        except FileNotFoundError:
            return []
        return sorted(path.rstrip("/").rpartition("/")[2] for path in paths)

    def open(self, path: str, mode: str = "rb") -> BinaryIO:
        if not self.is_local:
            return cast(BinaryIO, self.fs.open(self._at(path), mode))
        if mode != "rb":
            Path(self._at(path)).parent.mkdir(parents=True, exist_ok=True)
        return cast(BinaryIO, Path(self._at(path)).open(mode))

    def read(self, path: str) -> bytes | None:
        try:
            with self.open(path) as file:
                return file.read()
        except FileNotFoundError:
            return None

    def read_json(self, path: str, kind: type[T]) -> T | None:
        """None if the file is absent or was not written whole."""
        try:
            return msgspec.json.decode(self.read(path) or b"", type=kind)
        except (msgspec.DecodeError, UnicodeDecodeError):
            return None

    def write(self, path: str, data: bytes) -> None:
        """Write a small file so that a reader finds the old content or the new, also after a power cut."""
        draft = f"{path}.draft" if self.is_local else path  # an object store's put is whole already
        with self.open(draft, "wb") as file:
            file.write(data)
        if self.is_local:
            self.sync(draft)
            Path(self._at(draft)).replace(self._at(path))

    def write_json(self, path: str, value: object) -> None:
        self.write(path, msgspec.json.encode(value))

    def sync(self, path: str) -> None:
        """Wait until a closed file is on the disk."""
        if self.is_local:
            with Path(self._at(path)).open("rb+") as file:
                os.fsync(file.fileno())

    def remove(self, path: str) -> None:
        with suppress(FileNotFoundError):
            if self.is_local:  # `rm` would read brackets in the path as a pattern
                from shutil import rmtree

                (rmtree if Path(self._at(path)).is_dir() else os.remove)(self._at(path))
            else:
                self.fs.rm(self._at(path), recursive=True)

    def _at(self, path: str) -> str:
        return f"{self.root}/{path}"
