"""words.toml, by key."""

import tomllib
from functools import cache
from typing import Any

from jobextract.normalise.place.gazetteer import HERE
from jobextract.normalise.place.keys import name_key


@cache
def tables() -> dict[str, Any]:
    return tomllib.loads((HERE / "words.toml").read_text("utf-8"))


def phrases(name: str) -> list[str]:
    return [phrase.strip() for phrase in tables()[name].split(",")]


@cache
def keys(name: str) -> frozenset[str]:
    return frozenset(map(name_key, phrases(name)))


@cache
def city_regions() -> frozenset[str]:
    return frozenset(phrases("city_regions"))


@cache
def roles() -> dict[str, str]:
    """The list that each word which is no name belongs to."""
    return {key: name for name in ("filler", "conjunctions", "near", "excluding") for key in keys(name)}
