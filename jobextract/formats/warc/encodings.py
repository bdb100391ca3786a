"""Undoes a stored body's HTTP encodings, as far as its bytes agree with the headers.

Some crawlers decode a body and keep the headers; others cut it off in the middle of a chunk.
"""

import re
from contextlib import suppress

from zlib_ng import zlib_ng

from jobextract.formats.warc.stream import ZlibError
from jobextract.util.limits import RECORD_BYTES

_CHUNK_SIZE = re.compile(rb"([0-9a-fA-F]{1,8}) *(?:;[^\n]{0,200})?\r?\n")
_PIECE_BYTES = 512  # a cut-off stream loses the piece in which it ends
_LINE_END = re.compile(rb"\r?\n")


def decoded(body: bytes, headers: dict[bytes, bytes]) -> tuple[bytes, bool]:
    """Return the decoded content, cut a little over the limit, and whether its encodings came to their ends."""
    whole = True
    if b"chunked" in headers.get(b"transfer-encoding", b"").lower() or body.endswith(b"\r\n0\r\n\r\n"):
        body, whole = _unchunked(body)
    if claimed := headers.get(b"content-encoding"):
        for encoding in reversed(claimed.lower().split(b",")[:4]):
            if undone := _decompressed(body, encoding.strip()):
                body, whole = undone
    return body, whole


def _unchunked(body: bytes) -> tuple[bytes, bool]:
    parts, at = [], 0
    while (line := _CHUNK_SIZE.match(body, at)) and (size := int(line[1], 16)):
        at = line.end() + size
        parts.append(body[line.end() : at])
        if line_end := _LINE_END.match(body, at):
            at = line_end.end()
        elif at + 1 < len(body):
            return body, True
    return (b"".join(parts), bool(line)) if parts or line else (body, True)


def _decompressed(body: bytes, encoding: bytes) -> tuple[bytes, bool] | None:
    """Decompress, or return None if not so encoded. Bare deflate and Brotli have no signature: only their ends tell."""
    if encoding in (b"gzip", b"x-gzip", b"deflate"):
        for window in (47, -15) if encoding == b"deflate" else (47,):  # gzip or zlib, then bare deflate
            inflater = zlib_ng.decompressobj(window)
            with suppress(ZlibError):
                content = inflater.decompress(body, RECORD_BYTES + 1)
                if inflater.eof or (content and window > 0):
                    return content, inflater.eof
    elif encoding == b"br" or (encoding == b"zstd" and body.startswith(b"\x28\xb5\x2f\xfd")):
        return _through_arrow(body, "brotli" if encoding == b"br" else "zstd")
    return None


def _through_arrow(body: bytes, codec: str) -> tuple[bytes, bool] | None:
    import pyarrow as pa

    content, stream = bytearray(), pa.CompressedInputStream(pa.BufferReader(body), codec)
    try:
        while len(content) <= RECORD_BYTES and (piece := stream.read(_PIECE_BYTES)):
            content += piece
    except OSError:
        return (bytes(content), False) if len(content) > len(body) or (content and codec == "zstd") else None
    return bytes(content), len(content) <= RECORD_BYTES
