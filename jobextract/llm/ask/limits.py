"""Defines the limits on a query that a model wrote."""

from typing import Annotated

from msgspec import Meta, Struct


class Limits(Struct, kw_only=True):
    max_rows: Annotated[int, Meta(ge=1, le=100_000)]
    max_seconds: Annotated[float, Meta(gt=0, le=3600)]
    max_memory: Annotated[int, Meta(ge=32, le=1_000_000)]  # MB
