"""Defines what the operator chooses for a server."""

from msgspec import Struct

from jobextract.query.filters import Filters


class ServeOptions(Struct, frozen=True, kw_only=True):
    host: str
    port: int
    title: str | None
    open_on: str
    filters: Filters
