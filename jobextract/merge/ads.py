"""Defines the compact form of a posting that matching compares."""

from msgspec import Struct

from jobextract.merge.signature.text import Hashes


class Location(Struct, frozen=True, gc=False):
    city: str | None
    region: str | None
    country: str | None
    latitude: float | None
    longitude: float | None


class Profile(Struct, frozen=True, gc=False, cache_hash=True):
    """The facts that identify an ad's vacancy. Many ads share one profile, so comparisons of two are cached."""

    title: str
    level: str
    marks: frozenset[tuple[str, str]]  # kinds and values; see signature/marks.py
    employer: str | None
    requisition: str | None
    places: tuple[Location, ...]
    place_text: str | None
    host: str | None


class Ad(Struct, gc=False):
    profile: Profile
    start: int | None  # the days on which it is known to have run, as ordinals
    end: int | None
    link: int  # hashes; 0 for none
    apply_link: int
    sketch: Hashes
    shingles: int = 0
    language: str | None = None
    names_employer: bool = False
    own_site: bool = False  # published by the employer itself
