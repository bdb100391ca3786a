"""Reads places from text, from addresses in parts, and from lists of either."""

import math
import re
from collections.abc import Iterable
from functools import cache, lru_cache

from msgspec.structs import replace

from jobextract.normalise.place.areas import REGION, TOWN
from jobextract.normalise.place.choose import places_in, resolve
from jobextract.normalise.place.gazetteer import areas_named, countries
from jobextract.normalise.place.hints import Hints, country_code, gather
from jobextract.normalise.place.mentions import scan
from jobextract.normalise.place.trust import SMALL_TOWN
from jobextract.normalise.place.words import (
    CITY_REGIONS,
    WORD,
    common_keys,
    keys_of,
    name_key,
    word_key,
    word_roles,
)
from jobextract.normalise.words import as_text
from jobextract.schema import Address, Place
from jobextract.util.limits import LINE_CHARS

SAME_TOWN_KM = 30
POSTCODE_AND_TOWN = re.compile(r"(?:^|, )(\d{4,5}) ([A-ZÀ-Ý][^\d, ]+(?: [^\d, ]+)?)$")


def parse_locations(
    value: object, country: object = None, *, url: object = None, currency: object = None, language: object = None
) -> list[Place]:
    """Return every place in a text, an `Address` or a list of them, in order.

    `country` (the board's market), `url`, `currency` and `language` only settle names that several places share.

    >>> [place.city for place in parse_locations("München, Wien oder Zürich")]
    ['Munich', 'Vienna', 'Zürich']
    """
    return read_places(items_of(value), gather(country, url, currency, language))


def read_places(items: list[str | Address], hints: Hints, home: str | None = None) -> list[Place]:
    """Return the items' places. `home` is the country of nearly all the other ads, which only plain words overrule."""
    places: dict[tuple[str | None, ...], Place] = {}
    for item in _joined(items, hints):
        for place in _from_address(item, hints, home) if isinstance(item, Address) else _from_text(item, hints, home):
            places.setdefault((place.city, place.region, place.country), place)
    if len(places) == 1:
        return list(places.values())
    # "Germany; Berlin" is one place.
    narrower = {(None, region, country) for city, region, country in places if city}
    narrower |= {(None, None, country) for city, region, country in places if city or region}
    return [place for key, place in places.items() if key not in narrower]


def parse_location(
    value: object, country: object = None, *, url: object = None, currency: object = None, language: object = None
) -> Place | None:
    """Return the first of `parse_locations`.

    >>> place = parse_location("Fremantle WA 6160")
    >>> place.city, place.region, place.country
    ('Fremantle', 'Western Australia', 'AU')
    """
    places = parse_locations(value, country, url=url, currency=currency, language=language)
    return places[0] if places else None


def is_well_known(text: str) -> bool:
    """Return True if a text names a country, a region or a large town, or several places that bear each other out.

    >>> is_well_known("Leeds"), is_well_known("Não")
    (True, False)
    """
    mentions = scan(text[:LINE_CHARS]).mentions
    return len(mentions) > 1 or any(area.population >= SMALL_TOWN for each in mentions for area in each.areas)


def items_of(value: object) -> list[str | Address]:
    """Return one place or several, as a list without empty ones."""
    if isinstance(value, str):
        return [text] if (text := value.strip()) else []
    several = isinstance(value, Iterable) and not isinstance(value, bytes | dict)
    items = value if several and isinstance(value, Iterable) else [value]
    return [kept for item in items if (kept := item if isinstance(item, Address) else as_text(item))]


def written(item: str | Address) -> str:
    if isinstance(item, str):
        return item
    return ", ".join(dict.fromkeys(filter(None, map(as_text, (item.city, item.region, item.postcode, item.country)))))


def _joined(items: list[str | Address], hints: Hints) -> list[str | Address]:
    """Join a list that is one address in parts, such as ["Dublin", "OH"]. Any other list stays as it is."""
    parts = [item for item in items if isinstance(item, str) and "," not in item]
    if not 1 < len(parts) == len(items) <= 3:
        return items
    are_wider = all(any(area.kind != TOWN for area in areas_named(name_key(part[:LINE_CHARS]))) for part in parts[1:])
    text = ", ".join(parts)
    if are_wider and len(places := _from_text(text, hints, None)) == 1 and places[0].latitude is not None:
        is_first = any(area.town == places[0].city for area in areas_named(name_key(parts[0])))
        return [text] if is_first else items
    return items


@lru_cache(maxsize=8192)
def _from_text(text: str, hints: Hints, home: str | None) -> tuple[Place, ...]:
    if len(text) > LINE_CHARS:
        return ()
    found = scan(text)
    places = places_in(found, hints, text, home)
    if not places and found.postcodes and hints and (place := _village_after_postcode(text, hints[0])):
        return (place,)
    if len(places) == 1 and places[0].region and not places[0].city:
        # "Town, Region" shows its town even where the gazetteer lacks it.
        name, _, rest = text.partition(", ")
        if rest.count(",") < 2 and name[:1].isupper() and name.count(" ") < 2 and _is_town_name(name, places):
            return (replace(places[0], city=name.title() if name.isupper() else name),)
    return tuple(places)


def _village_after_postcode(text: str, hinted: frozenset[str]) -> Place | None:
    """Return a town that the gazetteer lacks, if it follows a postcode of the hinted country: "3073 Gümligen"."""
    if len(hinted) > 1 or not (last := POSTCODE_AND_TOWN.search(text)):
        return None
    [code] = hinted
    place = Place(city=last[2].title() if last[2].isupper() else last[2], country=code, text=text)
    fits = code.lower() in keys_of("postcode_first") and re.match(countries()[code].postcode, last[1])
    return place if fits and _is_town_name(last[2], [place]) else None


def _from_address(address: Address, hints: Hints, home: str | None) -> list[Place]:
    """Read an address whose parts are labelled. Its country is trusted, and an unknown town is kept."""
    text, point = written(address), _point(address)
    city, region, postcode = as_text(address.city), as_text(address.region), as_text(address.postcode)
    country = country_code(address.country)
    # Three letters cannot be taken for a state, as CA and Georgia can.
    rest = countries()[country].alpha3 if country else as_text(address.country)
    if country:
        hints = (frozenset([country]),)

    def read(*parts: str) -> list[Place]:
        found = _from_text(", ".join(filter(None, (*parts, postcode, rest))), hints, country or home)
        return [place for place in found if place.country == country or not country]

    places = read(city, region)
    if city and region and country and not any(place.city for place in places):
        # The region may be the employer's own, or misspelt. A town of that name elsewhere must then be the only one.
        alone = read(city)
        if alone and alone[0].latitude is not None and not any(place.region for place in places):
            places = alone
    elif region and len(places) > 1:
        places = places[: len(read(city)) or 1]
    if not city and len(places) == 1 and _is_only_region(region, places[0]):
        places = [Place(region=places[0].region, country=places[0].country)]
    if point and (near := _town_near(city, point)):
        places = [near]
    if not places and (country or point):
        places = [Place(country=country)]
    if len(places) <= 1 and not any(place.city for place in places) and _is_town_name(city, places):
        places = [replace(places[0] if places else Place(), city=city.title() if city.isupper() else city)]
    if point and len(places) == 1:
        places = [replace(places[0], latitude=point[0], longitude=point[1])]
    return [replace(place, text=text) for place in places] if len(places) == 1 else places


def _is_only_region(name: str, place: Place) -> bool:
    """Return True if a region field means no city: "Utrecht" is the province, but "Berlin" gives the city."""
    named = any(a.kind == REGION and a.region == place.region for a in areas_named(name_key(name[:LINE_CHARS])))
    return named and place.city not in CITY_REGIONS


def _point(address: Address) -> tuple[float, float] | None:
    if address.latitude is None:
        return None
    try:
        latitude, longitude = float(as_text(address.latitude)), float(as_text(address.longitude))
    except ValueError:
        return None
    on_earth = math.isfinite(latitude + longitude) and abs(latitude) <= 90 and abs(longitude) <= 180
    return (latitude, longitude) if on_earth and (latitude or longitude) else None  # 0, 0 stands for unknown


def _town_near(name: str, point: tuple[float, float]) -> Place | None:
    towns = [area for area in areas_named(name_key(name[:LINE_CHARS])) if area.kind == TOWN]
    near = {town: float(town.population + 1) for town in towns if town.kilometres_to(*point) < SAME_TOWN_KM}
    return resolve(near, (), name) if near else None


@cache
def _no_names() -> frozenset[str]:
    return keys_of("filler") | common_keys() | keys_of("street_ends")


def _is_town_name(name: str, places: list[Place]) -> bool:
    """Return True if an address's town field holds a plain name, and not a region, a country or "Various locations"."""
    words = WORD.findall(name[:LINE_CHARS])
    if not 1 <= len(words) <= 4 or len(name) < 4 or not all(c.isalpha() or c in " -'’." for c in name):
        return False
    key = name_key(name)
    if name.endswith("..") or key in word_roles() or any(word_key(word) in _no_names() for word in words):
        return False
    country = places[0].country if places else None
    areas = [area for mention in scan(name).mentions for area in mention.areas]
    return bool(country) and not any(a.kind != TOWN and (a.country == country or not a.region) for a in areas)
