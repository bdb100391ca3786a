"""Caches what a site listed lately. Without it, some ads only stay unknown or open for longer."""

from datetime import date
from hashlib import sha256

from msgspec import Struct

from jobextract.workspace.raw import RawStore


class Memory(Struct):
    listed: dict[str, tuple[str, date]] = {}  # by key: an ad's address, and when it was last listed
    versions: dict[str, tuple[str, str]] = {}  # by key: the date that it was listed with, and its page's version
    gone: set[str] = set()  # still listed, as by a stale sitemap, though the page answers 404 or 410


def memory_path(raw: RawStore, target: str) -> str:
    return f"cache/downloads/{raw.source}/{sha256(target.encode()).hexdigest()[:24]}.json"
