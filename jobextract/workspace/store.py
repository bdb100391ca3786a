"""Reads and writes a workspace's files, by paths relative to its root."""

import os
import re
import tomllib
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, BinaryIO, TypeVar, cast

import msgspec

from jobextract.schema import Json
from jobextract.util.errors import UsageError
from jobextract.util.open_files import when_released

T = TypeVar("T")

BUCKET = re.compile(r"s3://[\w.-]+(/[^?]*)?")  # without credentials
_ADDRESS = re.compile(r"[a-z][\w+.-]+:[/\\]", re.IGNORECASE)  # a Path keeps one slash of two; one letter is a drive


PRIVATE_FOLDERS = ("raw", "rewriting", "cache", "answers")  # they can hold contact details


class Store:
    """A local folder. Its subclass `Bucket` has the same methods for a URL, and `store_at` chooses between them."""

    is_local = True

    def __init__(self, location: str | os.PathLike[str]) -> None:
        self.root = Path(location).expanduser().absolute().as_posix().rstrip("/")

    def __str__(self) -> str:
        return self.url("").rstrip("/")

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the address alone, so that a worker gets no credentials, connection or lease."""
        return type(self), (str(self),)

    @cached_property
    def fs(self) -> Any:
        import fsspec

        return fsspec.filesystem("file")

    def url(self, path: str) -> str:
        """Return what other libraries can open: a local path, or an fsspec URL."""
        return self._at(path)

    def exists(self, path: str) -> bool:
        return Path(self._at(path)).exists()

    def size(self, path: str) -> int | None:
        with suppress(FileNotFoundError):
            return Path(self._at(path)).stat().st_size
        return None

    def etag(self, path: str) -> str | None:
        """Return the tag that an object store changes with an object's content, or None in a folder."""
        return None

    def names(self, folder: str) -> list[str]:
        """Return the sorted names in a folder, or none if it is absent."""
        with suppress(FileNotFoundError):
            return sorted(os.listdir(self._at(folder)))  # noqa: PTH208
        return []

    def sizes(self, folder: str) -> dict[str, int]:
        """Return the sizes of the files in a folder, by name."""
        found = {}
        with suppress(FileNotFoundError), os.scandir(self._at(folder)) as entries:
            for entry in entries:
                with suppress(FileNotFoundError):  # a reader lists beside the writer
                    if entry.is_file():
                        found[entry.name] = entry.stat().st_size
        return found

    def make_folder(self, folder: str = "") -> Path:
        """Create a local folder if it is absent. A new workspace, and a new private folder, are the owner's alone."""
        if not (path := Path(self._at(folder))).is_dir():
            top = folder.partition("/")[0]
            for private in ("", top) if top in PRIVATE_FOLDERS else ("",):
                Path(self._at(private)).mkdir(0o700, parents=True, exist_ok=True)
            path.mkdir(parents=True, exist_ok=True)
        return path

    def open(self, path: str, mode: str = "rb") -> BinaryIO:
        if mode != "rb":
            self.make_folder(path.rpartition("/")[0])
        return cast(BinaryIO, open(self._at(path), mode))  # noqa: PTH123

    def read(self, path: str) -> bytes | None:
        with suppress(FileNotFoundError), self.open(path) as file:
            return file.read()
        return None

    def read_all(self, paths: Sequence[str]) -> list[bytes | None]:
        """Read many small files."""
        return [self.read(path) for path in paths]

    def read_json(self, path: str, kind: type[T]) -> T | None:
        """Decode a file, or return None if it is absent or was not written whole."""
        return decoded(self.read(path), kind)

    def write(self, path: str, data: bytes) -> None:
        """Write a small file so that a reader finds the old content or the new, also after a power cut."""
        draft = f"{path}.draft"
        try:
            with self.open(draft, "wb") as file:
                file.write(data)
            self.sync(draft)
        except OSError as error:
            with suppress(OSError):
                self.remove(draft)
            raise OSError(error.errno, error.strerror, self._at(path)) from error
        when_released(lambda: Path(self._at(draft)).replace(self._at(path)))

    def write_json(self, path: str, value: object) -> None:
        self.write(path, msgspec.json.encode(value))

    def sync(self, path: str) -> None:
        """Wait until a closed file is on the disk."""
        with Path(self._at(path)).open("rb+") as file:
            os.fsync(file.fileno())

    def remove(self, path: str) -> None:
        from shutil import rmtree

        with suppress(FileNotFoundError):
            when_released(lambda: (rmtree if Path(self._at(path)).is_dir() else os.remove)(self._at(path)))

    def remove_files(self, paths: Sequence[str]) -> None:
        for path in paths:
            self.remove(path)

    def _at(self, path: str) -> str:
        return f"{self.root}/{path}"


def decoded(content: bytes | None, kind: type[T]) -> T | None:
    try:
        return msgspec.json.decode(content or b"", type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError):
        return None


def read_toml(store: Store, path: str) -> Json:
    """Read a TOML file that the user edits. A missing file counts as empty."""
    try:
        return tomllib.loads((store.read(path) or b"").decode("utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise UsageError(f"{store.url(path)} is not valid TOML in UTF-8: {error}. Fix that place.") from error


def is_address(place: str | os.PathLike[str]) -> bool:
    """Return True for a URL. Taken for a path, `s3://bucket/name` would make a folder named `s3:`."""
    return "://" in os.fspath(place) or bool(_ADDRESS.match(os.fspath(place)))
