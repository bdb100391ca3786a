"""Defines what the gazetteer holds: towns, counties, regions and countries, and the kinds of name that they have."""

import math
from enum import IntEnum
from importlib.util import find_spec
from pathlib import Path
from typing import Final

import msgspec

# Kinds of area, from narrow to wide.
TOWN: Final = 0
COUNTY: Final = 1
REGION: Final = 2
COUNTRY: Final = 3


class NameKind(IntEnum):
    """Says how a name belongs to an area."""

    NAME = 0
    ALIAS = 1
    CODE = 2
    UNLIKE = 3  # a former or foreign name that does not resemble the usual one


class Area(msgspec.Struct, frozen=True, gc=False):
    kind: int
    country: str
    region: str | None
    county: str | None
    town: str | None
    population: int
    latitude: float | None
    longitude: float | None
    match: int = 0

    def contains(self, other: "Area") -> bool:
        return (
            self.kind > other.kind
            and self.country == other.country
            and (self.kind == COUNTRY or self.region in (None, other.region))
            and (self.kind != COUNTY or self.county == other.county)
        )

    def kilometres_to(self, latitude: float | None, longitude: float | None) -> float:
        if self.latitude is None or self.longitude is None or latitude is None or longitude is None:
            return math.inf
        return 111 * math.hypot(self.latitude - latitude, (self.longitude - longitude) * math.cos(latitude / 57.3))


def package_folder(name: str) -> Path:
    """Return the folder where a package keeps its data, without importing it."""
    spec = find_spec(name)
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError(f"No module named {name!r}", name=name)
    return Path(spec.origin).parent
