"""A posting, as matching sees it."""

from msgspec import Struct

from jobextract.merge.signature.text import Hashes


class Spot(Struct, frozen=True, gc=False):
    city: str | None
    region: str | None
    country: str | None
    latitude: float | None
    longitude: float | None


class Profile(Struct, frozen=True, gc=False, cache_hash=True):
    """What an ad says of which vacancy it is. Many ads share one, so verdicts on two of them are cached."""

    title: str
    level: str
    marks: frozenset[tuple[str, str]]  # kinds and values; see signature/marks.py
    employer: str | None
    requisition: str | None
    places: tuple[Spot, ...]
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
