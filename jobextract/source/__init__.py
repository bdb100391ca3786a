"""Exports what a source's author subclasses, receives and returns."""

from jobextract.schema import Address, Extracted, Fields, Json, NetworkSettings, Pay, Piece, Posting, Reply, Settings
from jobextract.source.base import Http, Pages, Source
from jobextract.util.errors import BadInput, SetAside, Skip

__all__ = [
    "Address",
    "BadInput",
    "Extracted",
    "Fields",
    "Http",
    "Json",
    "NetworkSettings",
    "Pages",
    "Pay",
    "Piece",
    "Posting",
    "Reply",
    "SetAside",
    "Settings",
    "Skip",
    "Source",
]
