"""Reads a row's places, from one column or from their parts."""

from itertools import zip_longest
from typing import Any

from jobextract.schema import Address

from ..cells import flat_texts
from ..names import ADDRESS_PARTS
from .reader import Cells, RowReader


def places(reader: RowReader, cells: Cells, field: str = "location") -> list[str | Address]:
    found = _main_places(reader, cells, field)
    return [*found, *reader.texts(cells, "more_locations")] if "more_locations" in reader.names else found


def _main_places(reader: RowReader, cells: Cells, main: str) -> list[str | Address]:
    written = [] if (value := reader.value(cells, main)) is None else flat_texts(value)
    written = [text for text in written if not text.endswith(":")]  # a page's label, scraped without its value
    if reader.names.keys().isdisjoint(ADDRESS_PARTS):
        return list(written)
    parts = [reader.value(cells, field) for field in ADDRESS_PARTS]
    if any(isinstance(part, list) for part in parts):
        count = max(len(part) for part in parts if isinstance(part, list))
        lists = [part if isinstance(part, list) else [part] * count for part in parts]
        return [_address(*each) for each in zip_longest(*lists)]
    city, region, country = parts[:3]
    if not written:
        return [city] if isinstance(city, str) and not any(parts[1:]) else [_address(*parts)] if any(parts[:3]) else []
    if city and len(written) == 1 and (region or country or str(city) not in written[0]):
        first, *others = written[0].split("; ")  # the parts are those of the first place
        return [_address(*parts), *(others if str(city) in first else ())]
    if len(written) == 1 and "," not in written[0] and (region or country or parts[4]) and written[0] not in parts:
        return [_address(written[0], *parts[1:])]
    return list(written)


def _address(city: Any, region: Any, country: Any, postcode: Any, latitude: Any, longitude: Any) -> Address:
    return Address(
        city=_text(city),
        region=(_text(region) or "").replace("_", "-") or None,
        country=_text(country),
        postcode=_text(postcode),
        latitude=_degrees(latitude, 90),
        longitude=_degrees(longitude, 180),
    )


def _text(value: Any) -> str | None:
    return ", ".join(flat_texts(value)).removesuffix(".0") or None


def _degrees(value: Any, most: int) -> float | None:
    try:
        degrees = float(str(value).replace(",", "."))
    except ValueError:
        return None
    return degrees if 0 < abs(degrees) <= most else None
