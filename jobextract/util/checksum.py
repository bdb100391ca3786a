"""Noticing that a file has changed, at a fraction of a hash's cost."""

from typing import BinaryIO

from zlib_ng.zlib_ng import crc32


def checksum_of(file: BinaryIO, block_bytes: int = 1 << 18) -> int:
    checksum = 0
    while block := file.read(block_bytes):
        checksum = crc32(block, checksum)
    return checksum
