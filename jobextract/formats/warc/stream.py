"""Decompresses an archive, and finds the offsets from which reading can begin."""

import re
from collections.abc import Generator, Iterator
from typing import BinaryIO, cast

from zlib_ng import zlib_ng

from jobextract.formats.warc.records import RECORD_START, Break, is_sound
from jobextract.util.limits import MIB

GZIP = b"\x1f\x8b\x08"
READ_BYTES = 64 << 10
HELD_BYTES = 8 * MIB  # so much of a member waits for its checksum; a longer one is streamed
PROBE_BYTES = 256 << 10

ZlibError = cast(type[Exception], zlib_ng.error)  # its stub declares an instance

_MEMBER = re.compile(re.escape(GZIP))
_PLAIN_RECORD = re.compile(rb"WARC/1\.[01]\r\n")


def chunks(file: BinaryIO, start: int = 0, end: int | None = None) -> Iterator[bytes | Break]:
    """Yield the content between two offsets, with a `Break` wherever some of it is lost."""
    file.seek(start)
    first = _read(file, end)
    zipped = first.startswith(GZIP[:2])
    if not zipped and not RECORD_START.match(first):  # its beginning may be damaged
        zipped = next(_members(file, start, start + MIB), None) is not None
        file.seek(start + len(first))
    return (_inflate if zipped else _plain)(file, first, end)


def next_boundary(file: BinaryIO, start: int, end: int) -> int | None:
    """Return the offset of the archive's next record, passing over any that a record merely quotes."""
    file.seek(0)
    zipped = file.read(len(GZIP)) == GZIP
    for offset in _members(file, start, end) if zipped else _find(file, _PLAIN_RECORD, start, end):
        file.seek(offset)
        sample = file.read(PROBE_BYTES)
        if _is_all_members(sample) if zipped else is_sound(sample):
            return offset
    return None


def whole_members(data: bytes) -> Iterator[tuple[int, bytes]]:
    """Yield the end offset and content of each gzip member, up to the first that is cut off or damaged."""
    at = 0
    while at < len(data):
        inflater = zlib_ng.decompressobj(31)
        parts = []
        try:
            while not inflater.eof and (block := data[at : at + READ_BYTES]):
                parts.append(inflater.decompress(block))
                at += len(block) - len(inflater.unused_data)
        except ZlibError:
            return
        if inflater.eof:
            yield at, b"".join(parts)


def _read(file: BinaryIO, end: int | None, size: int = READ_BYTES) -> bytes:
    return file.read(size if end is None else max(0, min(size, end - file.tell())))


def _plain(file: BinaryIO, data: bytes, end: int | None) -> Iterator[bytes]:
    while data:
        yield data
        data = _read(file, end, MIB)


def _inflate(file: BinaryIO, data: bytes, end: int | None) -> Iterator[bytes | Break]:
    while data:
        start = file.tell() - len(data)
        rest = yield from _member(file, data, end)
        if isinstance(rest, bytes):
            data = rest or _read(file, end)
            continue
        held, ran_out = rest
        resume = next(_members(file, start + 1, end), None)
        if resume is None and ran_out:  # what came before the cut is good
            yield from held
            yield Break.CUT
            return
        yield Break.DAMAGE
        if resume is None:
            return
        file.seek(resume)
        data = _read(file, end)


def _member(file: BinaryIO, data: bytes, end: int | None) -> Generator[bytes, None, bytes | tuple[list[bytes], bool]]:
    """Yield one member's content and return the input after it; else what was held back, and if the input ran out."""
    inflater = zlib_ng.decompressobj(31)
    held: list[bytes] = []
    size = 0
    while data:
        try:
            held.append(inflater.decompress(data))
        except ZlibError:
            return held, False
        size += len(held[-1])
        if inflater.eof:
            yield b"".join(held)
            return inflater.unused_data
        if size > HELD_BYTES:
            yield b"".join(held)
            held.clear()
        data = _read(file, end)
    return held, True


def _find(file: BinaryIO, pattern: re.Pattern[bytes], start: int, end: int | None) -> Iterator[int]:
    overlap = 16
    while end is None or start < end:
        file.seek(start)
        data = file.read(READ_BYTES + overlap)
        for found in pattern.finditer(data):
            if found.start() < READ_BYTES and (end is None or start + found.start() < end):
                yield start + found.start()
        if len(data) <= READ_BYTES:
            return
        start += READ_BYTES


def _members(file: BinaryIO, start: int, end: int | None) -> Iterator[int]:
    """Yield the offsets of the gzip members that begin with a record."""
    for offset in _find(file, _MEMBER, start, end):
        file.seek(offset)
        try:
            if RECORD_START.match(zlib_ng.decompressobj(31).decompress(file.read(4096), 4096)):
                yield offset
        except ZlibError:
            continue


def _is_all_members(data: bytes) -> bool:
    try:
        while data:
            inflater = zlib_ng.decompressobj(31)
            inflater.decompress(data, HELD_BYTES)
            data = inflater.unused_data
    except ZlibError:
        return False
    return True
