"""Caches what a site listed lately. Without it, some ads only stay unknown or open for longer."""

from collections.abc import Callable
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


def forget_ads(raw: RawStore, is_erased: Callable[[str], bool]) -> None:
    """Take erased ads out of every site's memory, since an address often spells out the title."""
    folder = f"cache/downloads/{raw.source}"
    for path in (f"{folder}/{name}" for name in raw.store.names(folder) if name.endswith(".json")):
        memory = raw.store.read_json(path, Memory) or Memory()
        if erased := set(filter(is_erased, {*memory.listed, *memory.versions, *memory.gone})):
            for key in erased:
                memory.listed.pop(key, None)
                memory.versions.pop(key, None)
            memory.gone -= erased
            raw.store.write_json(path, memory)
