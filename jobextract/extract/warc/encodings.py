"""Undoing a stored body's HTTP encodings, as far as its bytes bear the headers out.

Some crawlers decode a body and keep the headers; others cut it off in the middle of a chunk.
"""

import re

from zlib_ng import zlib_ng

from jobextract.extract.warc.stream import ZlibError
from jobextract.limits import RECORD_BYTES

_CHUNK_SIZE = re.compile(rb"([0-9a-fA-F]{1,8}) *(?:;[^\n]{0,200})?\r?\n")
_LINE_END = re.compile(rb"\r?\n")


def decoded(body: bytes, headers: dict[bytes, bytes]) -> bytes | None:
    """None if the result would be over the limit."""
    if b"chunked" in headers.get(b"transfer-encoding", b"").lower() or body.endswith(b"\r\n0\r\n\r\n"):
        body = _unchunked(body)
    if claimed := headers.get(b"content-encoding"):
        for encoding in reversed(claimed.lower().split(b",")[:4]):
            body = _decompressed(body, encoding.strip()) or body
    return body if len(body) <= RECORD_BYTES else None


def _unchunked(body: bytes) -> bytes:
    parts, at = [], 0
    while (line := _CHUNK_SIZE.match(body, at)) and (size := int(line[1], 16)):
        at = line.end() + size
        parts.append(body[line.end() : at])
        if line_end := _LINE_END.match(body, at):
            at = line_end.end()
        elif at + 1 < len(body):
            return body
    return b"".join(parts) if parts or line else body


def _decompressed(body: bytes, encoding: bytes) -> bytes | None:
    if encoding in (b"gzip", b"x-gzip", b"deflate"):
        for window in (47, -15) if encoding == b"deflate" else (47,):  # gzip or zlib, then bare deflate
            try:
                inflater = zlib_ng.decompressobj(window)
                content = inflater.decompress(body, RECORD_BYTES + 1)
            except ZlibError:
                continue
            if inflater.eof or window > 0:  # bare deflate has no signature, so only its end bears it out
                return content
    elif encoding == b"br":
        import brotli

        try:
            return bytes(brotli.Decompressor().process(body, output_buffer_limit=RECORD_BYTES + 1))
        except brotli.error:
            return None
    elif encoding == b"zstd" and body.startswith(b"\x28\xb5\x2f\xfd"):
        from backports import zstd

        try:
            return zstd.ZstdDecompressor().decompress(body, RECORD_BYTES + 1)
        except zstd.ZstdError:
            return None
    return None
