"""Computes a posting's id. Users store these, so what is hashed must never change."""

from hashlib import blake2b

from jobextract.schema.contracts import Extractor


def posting_id(source: str, board: str | None, key: str | int) -> str:
    """Return a posting's id. `key` is the source's own id, else the canonical URL, else the record's content.

    >>> posting_id("greenhouse", "acme", 41) == posting_id("greenhouse", "acme", "41")
    True
    """
    return blake2b(f"{source}\0{board or ''}\0{key}".encode(errors="replace"), digest_size=8).hexdigest()


def listed_posting_id(source: Extractor, target: str | None, source_id: str | int) -> str:
    """Return the id of the posting that a target lists under this source id."""
    return posting_id(source.name, target if source.ids_within_target else None, source_id)
