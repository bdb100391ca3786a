"""Keeps a workspace in object storage."""

import io
import os
import tempfile
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import Any, BinaryIO, TypeVar, cast

import fsspec
from fsspec.spec import AbstractBufferedFile

from jobextract.util.errors import JobextractError, MachineError
from jobextract.util.limits import MIB
from jobextract.workspace.store import Store

T = TypeVar("T")

CONNECTIONS = 10  # as many as the client keeps
READ_AHEAD = MIB
NO_EXTRA = 'needs the `cluster` extra. In the folder of the project, run: pip install ".[cluster]"'
_CREDENTIALS = "Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE."


class Bucket(Store):
    """Credentials, region and endpoint are each process's own, found as AWS's tools find them."""

    is_local = False

    def __init__(self, location: str | os.PathLike[str]) -> None:
        self._scheme, _, path = os.fspath(location).partition("://")
        self.root = path.rstrip("/")
        self.before_writing: Callable[[], None] = lambda: None  # a lease checks here that it still holds

    @cached_property
    def fs(self) -> Any:
        try:
            return fsspec.filesystem(self._scheme, use_listings_cache=False)  # other machines write here too
        except ImportError:
            raise JobextractError(f"{self} {NO_EXTRA}") from None

    def url(self, path: str) -> str:
        return f"{self._scheme}://{self._at(path)}"

    def exists(self, path: str) -> bool:
        return self.size(path) is not None

    def size(self, path: str) -> int | None:
        with suppress(FileNotFoundError), self.asking():
            return int(self.fs.info(self._at(path))["size"])
        return None

    def etag(self, path: str) -> str | None:
        with suppress(FileNotFoundError), self.asking():
            return cast(str | None, self.fs.info(self._at(path)).get("ETag"))
        return None

    def names(self, folder: str) -> list[str]:
        return sorted(self._listing(folder))

    def sizes(self, folder: str) -> dict[str, int]:
        return {name: entry["size"] for name, entry in self._listing(folder).items() if entry["type"] == "file"}

    def open(self, path: str, mode: str = "rb") -> BinaryIO:
        if mode != "rb":
            return cast(BinaryIO, _Upload(self, path))
        with self.asking():
            return cast(BinaryIO, io.BufferedReader(_Download(self, self._at(path)), READ_AHEAD))

    def read(self, path: str) -> bytes | None:
        with suppress(FileNotFoundError), self.asking():
            return cast(bytes, self.fs.cat_file(self._at(path)))
        return None

    def read_all(self, paths: Sequence[str]) -> list[bytes | None]:
        return _each(self.read, paths)

    def write(self, path: str, data: bytes) -> None:
        self.before_writing()
        with self.asking():
            self.fs.pipe_file(self._at(path), data)

    def upload(self, local_file: str, path: str) -> None:
        self.before_writing()
        with self.asking():
            self.fs.put_file(local_file, self._at(path))

    def sync(self, path: str) -> None:
        """Do nothing, since an object is durable once it is there."""

    def remove(self, path: str) -> None:
        with self.asking():  # `rm` would read brackets in the path as a pattern
            found = self.fs.find(self._at(path))
        self.remove_files([name.removeprefix(self._at("")) for name in found])

    def remove_files(self, paths: Sequence[str]) -> None:
        def remove(path: str) -> None:
            self.before_writing()
            with suppress(FileNotFoundError), self.asking():
                self.fs.rm_file(self._at(path))

        _each(remove, paths)

    @contextmanager
    def asking(self) -> Iterator[None]:
        """Turn the client's errors into ones that end the run, so that none is taken for a fault of an ad."""
        try:
            yield
        except JobextractError:
            raise
        except Exception as error:
            reply = getattr(error.__cause__ or error, "response", None) or {}
            if reply.get("Error", {}).get("Code") == "NoSuchBucket":
                raise MachineError(f"{self}: there is no such bucket. Create it, or check the name.") from error
            if isinstance(error, FileNotFoundError):
                raise
            raise MachineError(f"{self}: {_cause(error)}") from error

    def _listing(self, folder: str) -> dict[str, dict[str, Any]]:
        prefix = self._at(folder).rstrip("/") + "/"
        with suppress(FileNotFoundError), self.asking():
            named = (
                (entry["name"].removeprefix(prefix).rstrip("/"), entry) for entry in self.fs.ls(prefix, detail=True)
            )
            return {name: entry for name, entry in named if name and "/" not in name}
        return {}


def _each(request: Callable[[str], T], paths: Sequence[str]) -> list[T]:
    if len(paths) == 1:
        return [request(paths[0])]
    with ThreadPoolExecutor(CONNECTIONS) as threads:
        return list(threads.map(request, paths))


def _cause(error: Exception) -> str:
    kind = type(error).__name__
    if "Credential" in kind or "Profile" in kind or "Token" in kind:
        return f"no usable credentials were found. {_CREDENTIALS}"
    if isinstance(error, PermissionError):
        return f"access is refused. Check that the credentials may list, read, write and delete there. {_CREDENTIALS}"
    if "Connect" in kind or "Timeout" in kind:
        return "the store cannot be reached. Finished work is kept: check the network and AWS_ENDPOINT_URL."
    what = " ".join(str(error).split())[:200]
    return f"the store failed ({kind}: {what}). Finished work is kept: check the address and run again."


class _Download(AbstractBufferedFile):  # type: ignore[misc]
    """fsspec's file with the bucket's error messages. It lacks `readline(size)`, so `io` does the buffering."""

    def __init__(self, bucket: Bucket, key: str) -> None:
        self._bucket = bucket
        super().__init__(bucket.fs, key, cache_type="none")

    def _fetch_range(self, start: int, end: int) -> bytes:
        with self._bucket.asking():
            return cast(bytes, self.fs.cat_file(self.path, start=start, end=end))


class _Upload(io.BufferedWriter):
    """A local file that becomes the object when it is closed."""

    def __init__(self, bucket: Bucket, path: str) -> None:
        self._bucket, self._path = bucket, path
        handle, self._draft = tempfile.mkstemp(prefix="jobextract-")
        super().__init__(io.FileIO(handle, "wb"))

    def close(self) -> None:
        if self.closed:
            return
        try:
            super().close()
            self._bucket.upload(self._draft, self._path)
        finally:
            os.unlink(self._draft)  # noqa: PTH108
