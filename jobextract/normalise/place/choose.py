"""Decides what each chain of names means: by the rest of the string, then by hints, then by size, or not at all."""

import math
from collections.abc import Callable, Iterable
from typing import TypeVar

from jobextract.normalise.place.areas import COUNTRY, TOWN, Area, NameKind
from jobextract.normalise.place.chains import LARGE_TOWN, Readings, link_up, names_town
from jobextract.normalise.place.hints import Hints
from jobextract.normalise.place.mentions import Scan
from jobextract.normalise.place.misreadings import (
    has_namesake_abroad,
    in_home_region,
    is_district_of,
    readings_after_street,
    without_misreadings,
)
from jobextract.normalise.place.postcodes import postcode_countries
from jobextract.normalise.place.trust import (
    among_unknown,
    is_bare_code,
    is_coincidence,
    is_outlier,
    touches_unknown,
    trusted_readings,
)
from jobextract.normalise.place.words import WORDS
from jobextract.schema import Place

T = TypeVar("T")

DECISIVE = 5  # times the weight of the next reading
DECISIVE_IN_REGION = 2
DECISIVE_CODE = 25  # DE alone is Germany; CA and IL could be either
BEYOND_HINT = 60  # "London" on an American board is not the one in Kentucky
BEYOND_LIST = 20  # the same for the countries of the other places in a list
MOST_NEIGHBOURS = 20
SENTENCE = 9  # words


def places_in(found: Scan, hints: Hints, text: str, home: str | None) -> list[Place]:
    chains = without_misreadings(link_up(found.mentions))
    if len(found.mentions) == len(chains) == 1 and found.mentions[0].after_street:
        chains[0].readings = readings_after_street(found.mentions[0], chains[0].readings, home)
        if not chains[0].readings:
            chains = []
    if home and found.has_unknown:
        chains = [in_home_region(chain, home) for chain in chains]
    is_address = found.opens_with_street or (len(chains) == 2 and has_namesake_abroad(chains[0], chains[1], home))
    if is_address and len(chains) == 2 and is_district_of(*chains):
        del chains[0]
    postal = postcode_countries(found.postcodes[-1]) if found.postcodes else frozenset()
    trusted = [(chain, readings) for chain in chains if (readings := trusted_readings(chain, hints, postal))]
    if postal:
        hints = (postal, *hints)
    if found.has_unknown:
        trusted = [(chain, kept) for chain, each in trusted if (kept := among_unknown(chain, each, hints, home))]
        at_home = [chain for chain, each in trusted if any(area.country == home for area in each)]
        trusted = [
            (chain, each) for chain, each in trusted if not at_home or chain in at_home or not touches_unknown(chain)
        ]
    if found.has_unknown and len(trusted) == 1 and not postal and is_coincidence(*trusted[0], hints):
        return []
    if len(trusted) == 1 and chains[-1].mentions[0].after_unknown and text.count(" ") > SENTENCE:
        trusted = [(chain, readings) for chain, readings in trusted if not is_bare_code(chain)]  # "... with a tax ID"
    if len(trusted) > 1 and (found.has_unknown or any(names_town(each) for _, each in trusted)):  # "IT/Lüneburg"
        trusted = [(chain, readings) for chain, readings in trusted if not is_bare_code(chain)]
    clear = [
        (chain, _shared(a.country for a in _contenders(each)))
        for chain, each in trusted[:MOST_NEIGHBOURS]
        if len(trusted) > 1
    ]
    places = []
    for chain, readings in trusted:
        if len(trusted) > 1:
            others = {country for each, country in clear if country and each is not chain}
            if is_outlier(chain, readings, others):
                continue
            readings = _prefer(readings, lambda area: area.country in others, BEYOND_LIST)  # noqa: B023
        if home and all(a.country == home or (a.kind == TOWN and a.population < LARGE_TOWN) for a in readings):
            readings = _prefer(readings, lambda area: area.country == home, math.inf)
        if len(readings) > 1 and found.postcodes:
            readings = _in_postal_area(readings, found.postcodes[-1])
        words = text if len(trusted) == 1 else ", ".join(mention.text for mention in chain.mentions)
        if place := resolve(readings, hints, words):
            places.append(place)
    if not places and found.postcode_country:
        return [Place(country=found.postcode_country, text=text)]
    return places


def _in_postal_area(readings: Readings, postcode: str) -> Readings:
    regions = WORDS.data["postal_regions"]
    return _prefer(
        readings,
        lambda area: (
            postcode[:2] in regions.get(f"{area.country} {len(postcode)}", {}).get(area.region, "").split(", ")
        ),
    )


def _prefer(readings: Readings, wanted: Callable[[Area], bool], unless: float = BEYOND_HINT) -> Readings:
    preferred = {area: weight for area, weight in readings.items() if wanted(area)}
    return preferred if preferred and max(preferred.values()) * unless >= max(readings.values()) else readings


def _contenders(readings: Readings) -> list[Area]:
    """Return the likeliest reading, then those that it does not decisively outweigh."""
    if len(readings) == 1:
        return list(readings)
    best = max(readings, key=readings.__getitem__)
    top = readings[best]
    margin = DECISIVE_CODE if best.match == NameKind.CODE and best.kind == COUNTRY else DECISIVE
    rivals = [
        area
        for area, weight in readings.items()
        if weight * margin > top
        and area is not best
        and (best.kind == TOWN or area.kind != TOWN or area.population >= LARGE_TOWN or weight * 2 > top)
        and best.kilometres_to(area.latitude, area.longitude) > 10
        and ((area.country, area.region) != (best.country, best.region) or weight * DECISIVE_IN_REGION > top)
    ]
    return [best, *rivals]


def _shared(values: Iterable[T]) -> T | None:
    distinct = set(values)
    return distinct.pop() if len(distinct) == 1 else None


def resolve(readings: Readings, hints: Hints, text: str) -> Place | None:
    """Return the place, or as much of it as all the contenders share."""
    for hint in hints:
        if len(readings) > 1:
            readings = _prefer(readings, lambda area: area.country in hint)  # noqa: B023
    areas = _contenders(readings)
    if len(areas) == 1:
        area = areas[0]
        return Place(area.town, area.region, area.country, area.latitude, area.longitude, text)
    named = [area for area in areas if area.match == NameKind.NAME and area.town]
    town = _shared(area.town for area in (named if areas[0] in named and all(a.town for a in areas) else areas))
    country = _shared(area.country for area in areas)
    region = _shared(area.region for area in areas) if country else None
    return Place(town, region, country, text=text) if town or country else None
