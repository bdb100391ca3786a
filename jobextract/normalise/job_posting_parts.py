"""Reads the values inside a JobPosting: texts, places and pay, in every form that pages give them."""

import re
from typing import Any

from jobextract.extract.feeds import as_list
from jobextract.normalise.words import as_text
from jobextract.schema import Address, Pay

PLACEHOLDERS = {"", "-", "--", "n/a", "null", "none", "undefined", "unavailable", "not specified", "unknown"}
DEGREES = re.compile(r"-?\d{1,3}(?:\.\d+)?")
UNIT_CODES = {"HUR": "hour", "DAY": "day", "WEE": "week", "MON": "month", "ANN": "year"}  # UN/CEFACT


def first(value: Any) -> Any:
    return next(filter(None, value), None) if isinstance(value, list) else value


def text(value: Any) -> str | None:
    """Return a property's first text, or None if it is a placeholder.

    >>> text([{"@type": "Country", "name": "Peru"}]), text("UNAVAILABLE"), text(41)
    ('Peru', None, '41')
    """
    while (kind := type(value)) is list or kind is dict:
        value = first(value) if kind is list else value.get("name") or value.get("value")
    if value is None or kind is bool:
        return None
    words = value.strip() if kind is str else as_text(value)
    return None if len(words) < 20 and words.lower() in PLACEHOLDERS else words


def texts(value: Any) -> list[str]:
    return [] if value is None else list(filter(None, map(text, as_list(value))))


def areas(value: Any) -> list[str]:
    """Return each area's name, or without one the country of its address."""
    names = []
    for area in as_list(value):
        address = first(area.get("address", area)) if isinstance(area, dict) else None
        names.append(text(area) or text(address.get("addressCountry") if isinstance(address, dict) else address))
    return list(filter(None, names))


def places(value: Any, company: str | None) -> list[str | Address]:
    found: list[str | Address] = []
    for place in as_list(value):
        if isinstance(place, dict):
            addresses = as_list(place.get("address")) or [place]
            found += filter(
                None, (_address(address, place, company) or text(place.get("name")) for address in addresses)
            )
        elif words := text(place):
            found.append(words)
    return found


def _address(address: Any, place: dict[str, Any], company: str | None) -> str | Address | None:
    if not isinstance(address, dict):
        return text(address)
    city, region, country = map(text, map(address.get, ("addressLocality", "addressRegion", "addressCountry")))
    city = None if city == company else city
    if not (city or region) and (line := text(address.get("streetAddress")) or text(address.get("name"))):
        return f"{line}, {country}" if country and country not in line else line  # the whole place, in one line
    if not (city or region or country):
        return None
    geo = first(place.get("geo"))
    point = geo if isinstance(geo, dict) else place
    return Address(
        city=city,
        region=region,
        country=country,
        postcode=text(address.get("postalCode")),
        latitude=_degrees(point.get("latitude")),
        longitude=_degrees(point.get("longitude")),
    )


def _degrees(value: Any) -> float | None:
    return (float(words) or None) if (words := text(value)) and DEGREES.fullmatch(words) else None


def place_among(phrases: list[str], country_hint: str | None) -> str | None:
    """Return the first phrase that is a place and little else. Teams and firms are named after towns too."""
    from jobextract.normalise.place import parse_location

    for phrase in phrases:
        place = parse_location(phrase, country_hint)
        if not place or not place.country:
            continue
        name = place.city or place.region or ""
        is_qualified = place.city and len(phrase.split()) <= 6 and re.search(r", \w|\s[A-Z]{2,3}$", phrase)
        is_its_name = phrase.casefold() == name.casefold() and country_hint in (None, place.country)
        is_local_name = place.city and phrase.isalpha() and country_hint == place.country
        is_in_country = not place.city and re.fullmatch(r"(?i)remote\W+\w+(?: \w+)?\W*", phrase)
        if is_qualified or is_in_country or is_its_name or is_local_name:
            return phrase
    return None


def sole_town(names: list[str], countries: list[str]) -> str | None:
    """Return the name of a town in one of the countries, unless another name is a place too."""
    from jobextract.normalise.place import parse_location

    places = {name: place for name in names if (place := parse_location(name, countries[0]))}
    towns = {name for name, place in places.items() if place.city and place.country in countries}
    known = {place.city for name, place in places.items() if name in towns or place.city == name}
    return min(towns) if towns and len(known) == 1 else None


def pay(value: Any, currency: Any) -> str | Pay | None:
    """Read a salary property. The amount, unit and currency may each be on the outer object or the inner one."""
    if value is None and currency is None:
        return None
    outer, sign = first(value), text(currency)
    if not isinstance(outer, dict):
        outer = {"value": outer}
    inner = first(outer.get("value"))
    parts = {**outer, "value": None, **{k: v for k, v in inner.items() if v}} if isinstance(inner, dict) else outer
    low, high, amount = (_amount(parts.get(key)) for key in ("minValue", "maxValue", "value"))
    if not (low or high or amount):
        return sign if sign and re.search(r"\d", sign) else None  # some put the whole pay string there
    sign = text(parts.get("currency")) or text(parts.get("salaryCurrency")) or sign
    period = text(parts.get("unitText")) or UNIT_CODES.get(text(parts.get("unitCode")) or "")
    if isinstance(amount, str) and not (low or high or sign or period):
        return amount
    return Pay(min=low, max=high, value=amount, currency=sign, period=period)


def _amount(value: Any) -> str | float | None:
    return value if isinstance(value, int | float) and not isinstance(value, bool) else text(value)
