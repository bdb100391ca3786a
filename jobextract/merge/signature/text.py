"""Hashes a text's shingles (runs of three words) into a small sample to compare, and keys that group similar texts."""

import re
from functools import cache
from typing import TYPE_CHECKING
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from jobextract.lexicon import lowered
from jobextract.normalise.words import cached_by_text

if TYPE_CHECKING:
    from datasketch import MinHash

Hashes = NDArray[np.uint32]

SKETCH_SIZE = 128
OPENING = 48  # shingles; about the 300 characters that the shortest cut keeps
BANDS = 3  # of two MinHash values each
LOWEST = 3  # whole-text keys, for copies that begin differently
KEYS = BANDS + LOWEST

# Words are split on UTF-8 bytes, which is several times faster than on characters.
WIDE_PUNCTUATION = re.compile(rb"\xe2..|\xc2.|\xe3\x80.|\xef[\xb8\xbc].|\xf0\x9f..", re.DOTALL)
SPACED = bytes(byte if byte > 127 or chr(byte).isalnum() else 32 for byte in range(256))
FIRST, SECOND, THIRD = np.uint32(0x9E3779B1), np.uint32(0x85EBCA6B), np.uint32(0xC2B2AE35)


@cached_by_text
def text_signature(text: str) -> tuple[int, bytes, list[int]]:
    """Return the number of shingles, their sketch and the keys."""
    hashes = shingles(text)
    sample = sketch(hashes)
    return len(hashes), sample.tobytes(), block_keys(hashes, sample)


def shingles(text: str | None) -> Hashes:
    data = lowered(text or "").encode(errors="replace")
    words = (data if data.isascii() else WIDE_PUNCTUATION.sub(b" ", data)).translate(SPACED).split()
    hashes = np.fromiter(map(crc32, words), np.uint32, len(words))
    return hashes[:-2] * FIRST + hashes[1:-1] * SECOND + hashes[2:] * THIRD if len(words) > 2 else hashes


def sketch(hashes: Hashes) -> Hashes:
    """Return the lowest distinct hashes: a fair sample, and the same one of any two texts as far as it reaches."""
    ordered = np.sort(hashes)[: 4 * SKETCH_SIZE]
    return np.concatenate((ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]))[:SKETCH_SIZE]


def block_keys(hashes: Hashes, sample: Hashes) -> list[int]:
    """Return keys that similar texts share. Most are of the opening, so that a cut-off copy shares them too."""
    if len(sample) < LOWEST:
        return []
    minhash = _minhash()
    minhash.clear()
    minhash.update_batch(hashes[:OPENING].tolist())
    values: list[int] = minhash.hashvalues.tolist()
    lowest: list[int] = sample[:LOWEST].tolist()
    return [(values[band] << 31) ^ values[band + BANDS] for band in range(BANDS)] + lowest


@cache
def _minhash() -> "MinHash":
    from datasketch import MinHash  # it imports much of SciPy, so only a run with new ads pays for that

    return MinHash(num_perm=2 * BANDS, hashfunc=int)


def containment(first: Hashes, second: Hashes) -> tuple[float, float]:
    """Return the share of the shorter text that is in the longer, and the reverse, from their sketches."""
    reach = min((sample[-1] for sample in (first, second) if len(sample) == SKETCH_SIZE), default=None)
    if reach is not None:
        first, second = first[: first.searchsorted(reach, "right")], second[: second.searchsorted(reach, "right")]
    fewer, more = sorted((len(first), len(second)))
    shared = len(set(first.tolist()).intersection(second.tolist()))
    return (shared / fewer, shared / more) if fewer else (0.0, 0.0)
