"""Finds the countries whose postcodes have a given shape."""

import re
from functools import lru_cache

from jobextract.normalise.place.gazetteer import countries


def postcode_countries(postcode: str) -> frozenset[str]:
    shape = re.sub(r"\d", "1", re.sub("^[A-Z]-", "", postcode))
    forms = (shape, shape.replace("-", "").replace(" ", ""), f"{shape} AA")  # the Dutch often leave out the letters
    return frozenset().union(*map(_countries_with, forms))


@lru_cache(maxsize=4096)
def _countries_with(shape: str) -> frozenset[str]:
    return frozenset(code for pattern, codes in _postcode_patterns() if pattern.match(shape) for code in codes)


@lru_cache(maxsize=1)
def _postcode_patterns() -> list[tuple[re.Pattern[str], list[str]]]:
    codes: dict[str, list[str]] = {}
    for country in countries().values():
        codes.setdefault(country.postcode.strip(), []).append(country.code)
    return [(re.compile(pattern), each) for pattern, each in codes.items() if pattern]
