"""Bytes out of compressed files, and text out of bytes, within the limits."""

import codecs
import io
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, BinaryIO, NamedTuple, TextIO, TypeVar, cast

from jobextract.schema import Json
from jobextract.util import limits
from jobextract.util.errors import BadInput

T = TypeVar("T")

BLOCK_BYTES = 64 * 1024


class Entry(NamedTuple):
    """A file, or a file within another."""

    file: BinaryIO
    path: str
    size: int
    options: Json
    part: str | None = None  # its name within the file that the user knows
    depth: int = 0
    is_among_others: bool = False


class Unpacked(io.RawIOBase):
    """A decompressing stream that names its damage and stops at the limits."""

    def __init__(self, stream: Any, packed_size: int) -> None:
        self.stream = stream
        self.most = min(limits.FILE_BYTES, max(limits.RECORD_BYTES, packed_size * limits.EXPANSION_RATIO))
        self.position = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        if whence == io.SEEK_CUR and not offset:
            return self.position
        self.position = int(self.stream.seek(offset, whence))
        return self.position

    def readinto(self, buffer: Any) -> int:
        try:
            data = self.stream.read1(len(buffer))
        except Exception as error:  # each format has its own
            if getattr(error, "errno", None):
                raise
            state = "cut off" if isinstance(error, EOFError) else f"damaged ({error})"
            raise BadInput("cut_off_file", f"it is {state}; what came before was read. Copy it again.") from error
        self.position += len(data)
        if self.position > self.most:
            raise BadInput("too_large", f"it unpacks to over {self.most:,} bytes, the limit. Unpack it yourself.")
        buffer[: len(data)] = data
        return len(data)


def unpacked(stream: Any, packed_size: int) -> BinaryIO:
    return cast(BinaryIO, io.BufferedReader(Unpacked(stream, packed_size), BLOCK_BYTES))


def decompressed(file: BinaryIO, kind: str, packed_size: int) -> BinaryIO:
    file.seek(0)
    if kind == "gzip":
        from gzip import GzipFile  # the faster ones lose their buffer of good rows when a file is cut off

        return unpacked(GzipFile(fileobj=file, mode="rb"), packed_size)
    from bz2 import BZ2File
    from lzma import LZMAFile

    return unpacked(BZ2File(file) if kind == "bzip2" else LZMAFile(file), packed_size)


@contextmanager
def random_access(file: BinaryIO) -> Iterator[BinaryIO]:
    """Provide a file that seeks cheaply, for formats read from the end. A compressed stream would start over."""
    file.seek(0)
    if not isinstance(getattr(file, "raw", None), Unpacked):
        yield file
        return
    from tempfile import TemporaryFile

    with TemporaryFile() as copy:
        shutil.copyfileobj(file, copy)
        copy.seek(0)
        yield cast(BinaryIO, copy)


def until_damage(items: Iterable[T]) -> Iterator[T]:
    """Look ahead as far as any damage. The pass that reads the records reports the damage in its place."""
    with suppress(BadInput):
        yield from items


def encoding_of(file: BinaryIO) -> str | None:
    """Detect the encoding from the file's start and its first non-ASCII stretch, or return None if it is no text."""
    from chardet import EncodingEra, detect

    file.seek(0)
    blocks = iter(lambda: b"".join(until_damage(_block(file))), b"")
    sample = next(blocks, b"")
    if sample.isascii() and b"\0" not in sample:
        sample = next((block for block in blocks if not block.isascii()), sample)
    return detect(sample, encoding_era=EncodingEra.MODERN_WEB, prefer_superset=True)["encoding"]


def _block(file: BinaryIO) -> Iterator[bytes]:
    """Read a block that ends with a line where it can, so that no character is cut in two."""
    yield read_some(file, BLOCK_BYTES)
    yield file.readline(BLOCK_BYTES)


def read_some(file: BinaryIO, size: int) -> bytes:
    """Read like `read`, but return what comes before any damage."""
    return cast(bytes, getattr(file, "read1", file.read)(size))


@contextmanager
def as_text(file: BinaryIO, encoding: str) -> Iterator[TextIO]:
    """Wrap the file as text from its first character, leaving it open afterwards."""
    file.seek(0)
    text = io.TextIOWrapper(file, encoding, errors="replace", newline=None)
    try:
        yield text
    finally:
        if not file.closed:
            text.detach()


def text_blocks(file: BinaryIO, encoding: str) -> Iterator[str]:
    """Yield the file's text in blocks, including what comes before any damage."""
    file.seek(0)
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)("replace"), translate=True)
    while block := read_some(file, BLOCK_BYTES):
        yield decoder.decode(block)
    yield decoder.decode(b"", final=True)


def too_large(what: str) -> BadInput:
    return BadInput("too_large", f"{what} is over the limit of {limits.RECORD_BYTES // limits.MIB} MiB. Remove it.")
