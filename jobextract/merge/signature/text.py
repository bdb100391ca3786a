"""Hashes a text's shingles (runs of letters) into a small sample to compare, and keys that group similar texts."""

from bisect import bisect
from collections.abc import Sequence
from functools import cache
from math import ceil
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from jobextract.util.batches import batched

if TYPE_CHECKING:
    from datasketch import MinHash

Hashes = NDArray[np.uint32]

SKETCH_SIZE = 128
SHINGLE = 12  # letters
LETTERS_A_WORD = 5.5
FEW_WORDS = 20  # letters; texts so near in length are not a whole one and its cut copy
EDITED = 0.99
OPENING = 260  # shingles; about the 300 characters that the shortest cut keeps
OPENING_SAMPLE = 24  # the lowest of those
BANDS = 3  # of two MinHash values each
LOWEST = 3  # whole-text keys, for copies that begin differently
KEYS = BANDS + LOWEST

NO_LETTERS = bytes(byte for byte in range(128) if not chr(byte).isalnum())
LOWER_CASE = bytes(range(256)).lower()
FIRST, SECOND, HALF = (np.array(number, np.uint64) for number in (0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F, 32))


def text_signatures(texts: Sequence[str]) -> list[tuple[int, bytes, list[int]]]:
    """Return each text's length in words of average size, its sketch and its keys."""
    found = {}
    for batch in batched(dict.fromkeys(texts)):
        hashes = list(map(shingles, batch))
        samples = list(map(sketch, hashes))
        for text, own, sample in zip(batch, hashes, samples, strict=True):
            found[text] = ceil(len(own) / LETTERS_A_WORD), sample.tobytes(), block_keys(own, sample)
    return [found[text] for text in texts]


def shingles(text: str | None) -> Hashes:
    """Return the hash of each run of letters.

    Spaces do not count, since scrapers glue lines together and break words at soft hyphens, and some scripts have none.
    """
    letters = _letters(text or "")
    letters = letters.ljust(SHINGLE) if letters else letters
    if (count := len(letters) - SHINGLE + 1) < 1:
        return np.empty(0, np.uint32)
    mixed = np.ndarray(count, "<u8", letters, strides=1) * FIRST
    mixed ^= mixed >> HALF
    mixed += np.ndarray(count, "<u8", letters, SHINGLE - 8, strides=1)
    mixed *= SECOND
    mixed >>= HALF
    hashes: Hashes = mixed.astype(np.uint32)
    return hashes


def _letters(text: str) -> bytes:
    """Return one byte for each letter and digit, the same for either case."""
    if text.isascii():
        return text.encode().translate(LOWER_CASE, NO_LETTERS)
    codes = np.frombuffer(text.encode("utf-16-le", "replace"), "<u2")
    return _letter_bytes().take(codes, mode="wrap").tobytes().translate(None, b"\0")


@cache
def _letter_bytes() -> NDArray[np.uint8]:
    """Return a byte for each UTF-16 code, which is 0 unless it is a letter or digit."""
    characters = np.arange(1 << 16, dtype="<u4").tobytes().decode("utf-32-le", "replace")
    lower = characters.replace("İ", "I").lower().replace("ς", "σ")  # İ would grow, and Σ has two lower cases
    codes = np.frombuffer(lower.encode("utf-32-le"), "<u4")
    is_letter = np.strings.isalnum(codes.view("<U1"))
    return (np.where(codes < 128, codes, codes % 127 + 128) * is_letter).astype(np.uint8)


def sketch(hashes: Hashes) -> Hashes:
    """Return the lowest distinct hashes, then the number and a checksum of all.

    The lowest are a fair sample, and the same one of any two texts as far as it reaches.
    """
    if not len(hashes):
        return hashes
    ordered = _lowest(hashes, 4 * SKETCH_SIZE)
    totals = np.array([len(hashes), hashes.sum(dtype=np.uint32)], np.uint32)
    return np.concatenate((ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]][: SKETCH_SIZE - 1], totals))


def _lowest(hashes: Hashes, count: int) -> Hashes:
    """Return the lowest hashes in order. They are evenly spread, so most can be left out before sorting."""
    low = hashes.compress(hashes < (count << 32) * 6 // (5 * len(hashes)))
    return np.sort(low if len(low) >= count else hashes)[:count]


def block_keys(hashes: Hashes, sample: Hashes) -> list[int]:
    """Return keys that similar texts share. Most are of the opening, so that a cut-off copy shares them too."""
    if len(sample[:-2]) < LOWEST:
        return []
    minhash = _minhash()
    minhash.clear()
    minhash.update_batch(np.sort(hashes[:OPENING])[:OPENING_SAMPLE].tolist())
    values: list[int] = minhash.hashvalues.tolist()
    lowest: list[int] = sample[:LOWEST].tolist()
    return [(values[band] << 31) ^ values[band + BANDS] for band in range(BANDS)] + lowest


@cache
def _minhash() -> "MinHash":
    from datasketch import MinHash  # it imports much of SciPy, so only a run with new ads pays for that

    return MinHash(num_perm=2 * BANDS, hashfunc=int)


def containment(first: Hashes, second: Hashes) -> tuple[float, float]:
    """Return the share of the shorter text that is in the longer, and the reverse, from their sketches."""
    if not (len(first) and len(second)):
        return 0.0, 0.0
    (*one, length, checksum), (*other, other_length, other_checksum) = first.tolist(), second.tolist()
    if reach := min((sample[-1] for sample in (one, other) if len(sample) == SKETCH_SIZE), default=None):
        one, other = one[: bisect(one, reach)], other[: bisect(other, reach)]
    fewer, more = sorted((len(one), len(other)))
    shared = len(set(one).intersection(other))
    is_edited = checksum != other_checksum and abs(length - other_length) <= FEW_WORDS  # the sample may miss the edit
    most = EDITED if is_edited else 1.0
    return (min(shared / fewer, most), min(shared / more, most)) if fewer else (0.0, 0.0)
