"""Finds the city, region, country and coordinates of a place as written, offline and worldwide."""

from jobextract.normalise.place.hints import country_code
from jobextract.normalise.place.parse import parse_location, parse_locations

__all__ = ["country_code", "parse_location", "parse_locations"]
