"""Joins neighbouring names that describe one place: a town, its county, its region, its country."""

import math
from dataclasses import dataclass
from functools import lru_cache

from jobextract.lexicon import is_unspaced
from jobextract.normalise.place.areas import COUNTRY, COUNTY, REGION, TOWN, Area, NameKind
from jobextract.normalise.place.mentions import Mention
from jobextract.normalise.place.words import CITY_REGIONS, CONVENTIONS

STATE_CODE_COUNTRIES = CONVENTIONS["state_codes"]
CITY_FIRST = CONVENTIONS["city_before_district"]
STATE_CODE_FACTOR = 40
MATCH_FACTORS: dict[int, float] = {NameKind.NAME: 1, NameKind.CODE: 1, NameKind.ALIAS: 0.3, NameKind.UNLIKE: 0.002}
FOREIGN_FACTOR = 0.02
ACCENT_FACTOR = 10
NAME_BEARER = 30_000
AREA_FACTOR = 0.3  # ads name a town more often than a region with as many people
PEOPLE_PER_SQUARE_KM = 3000
NEAR_KM = 60
LARGE_TOWN = 100_000

Readings = dict[Area, float]  # what a chain may mean, with the weight of each


@dataclass(slots=True)
class Chain:
    mentions: list[Mention]
    readings: Readings


@lru_cache(maxsize=8192)
def weigh(areas: tuple[Area, ...]) -> Readings:
    """Return what a name may mean on its own. Of a town and the region named after it, the likelier one stays."""
    # Where a town of some size bears the name, it is hardly meant as another town's name in a foreign tongue.
    taken = any(a.kind == TOWN and a.match == NameKind.NAME and a.population >= NAME_BEARER / 6 for a in areas)
    readings = {a: _weight(a) * (FOREIGN_FACTOR if taken and a.match != NameKind.NAME and a.town else 1) for a in areas}
    for wide in areas:
        if wide.kind == TOWN or wide.match == NameKind.CODE:
            continue
        for other in areas:
            if other.match == NameKind.CODE:
                continue
            if wide.contains(other) or (other.country == wide.country and _is_better_known(other, wide)):
                readings.pop(wide if _stands_for(other, wide) else other, None)
            elif wide.kind == COUNTRY and wide.match == NameKind.NAME and other.population < wide.population:
                readings.pop(other, None)
    return readings


def _weight(area: Area) -> float:
    weight = max(area.population, 500) * MATCH_FACTORS[area.match]
    return weight if area.kind == TOWN else weight * AREA_FACTOR


def _is_better_known(town: Area, wide: Area) -> bool:
    """Return True if a town is large enough to be meant in place of an area of its name that does not hold it."""
    if town.match == NameKind.UNLIKE and wide.match == NameKind.NAME:
        return False
    return town.kind == TOWN and town.population >= (1_000_000 if wide.kind == REGION else NAME_BEARER)


def _stands_for(inner: Area, wide: Area) -> bool:
    if inner.kind != TOWN:
        return False
    share = inner.population / max(wide.population, 1)
    if wide.kind == COUNTRY:
        # A city state, or a capital whose name some language gives to the country: Brasília, Tunis.
        is_capital = wide.match != NameKind.NAME and inner.population > 5 * LARGE_TOWN
        return (share > 0.6 or is_capital) and inner.match == NameKind.NAME
    if wide.kind == COUNTY:
        return share > 0.02 or wide.region is None
    return share > (0.08 if inner.match == NameKind.NAME or wide.match != NameKind.NAME else 0.25)


def names_town(readings: Readings, population: int = 0) -> bool:
    """Return True if the likeliest reading is a town, of at least this size."""
    best = max(readings, key=readings.__getitem__)
    return best.kind == TOWN and best.population >= population


def link_up(mentions: list[Mention]) -> list[Chain]:
    chains: list[Chain] = []
    for index, mention in enumerate(mentions):
        own = weigh(mention.areas)
        if not own:
            continue
        if len(own) > 1 and not mention.text.isascii():  # Büchen is not Buchen
            own = {area: weight * (ACCENT_FACTOR if area.town == mention.text else 1) for area, weight in own.items()}
        last = chains[-1] if chains else None
        if last and mention.link != "list" and (joined := _join(last, mention, own, mentions[index + 1 :][:1])):
            last.mentions.append(mention)
            last.readings = joined
        else:
            chains.append(Chain([mention], own))
    return chains


def _join(chain: Chain, mention: Mention, own: Readings, following: list[Mention]) -> Readings:
    if mention.link == "near":
        return _near(chain.readings, own)
    first = chain.mentions[0]
    readings = chain.readings
    if len(chain.mentions) == 1 and any(area.kind != TOWN for area in mention.areas):
        # "Washington, PA" and "Quebec, QC": a qualifier brings back the towns that the name alone would not mean.
        regions = [area for area in mention.areas if area.kind == REGION]
        revived = {a: _weight(a) for a in first.areas if a.kind == TOWN and any(r.contains(a) for r in regions)}
        readings = revived | readings
    joined = _qualified(readings, first, mention, own)
    if joined:
        return _whole_city(joined, own) or joined
    is_town = names_town(readings)
    if is_town and (city := _whole_city(own, readings)):  # "Shanghai, Pudong"
        return city
    if districts := _same_town(readings, own, mention, following):
        return districts
    if is_town and _is_own_district(readings, mention):
        return readings
    if is_town and len(chain.mentions) == 1 and names_town(readings, LARGE_TOWN // 5) and mention.link == "comma":
        return {}  # "Utrecht, Amersfoort" is a list
    wider = [area for area in (first.areas if len(chain.mentions) == 1 else readings) if area.kind != TOWN]
    inside = {area: weight for area, weight in own.items() if any(wide.contains(area) for wide in wider)}
    if not names_town(own) and any(area.kind == COUNTRY and area.match != NameKind.CODE for area in own):
        return {}  # "United States, Mexico" names no town
    if len(mention.key) <= 3 and any(area.kind == REGION for area in inside):
        return {area: weight for area, weight in inside.items() if area.kind == REGION}
    return inside


def _is_own_district(city: Readings, mention: Mention) -> bool:
    """Return True for a name right after a large East Asian city, where an address goes from wide to narrow."""
    is_city = names_town(city, 5 * LARGE_TOWN) and max(city, key=city.__getitem__).country in CITY_FIRST
    return is_city and is_unspaced(mention.text[0]) and all(a.population < 10 * LARGE_TOWN for a in mention.areas)


def _near(readings: Readings, landmark: Readings) -> Readings:
    """Return the readings near a landmark. With none, the town is unknown and only the landmark tells where it is."""
    close = {a: w for a, w in readings.items() if any(_distance(a, b) < NEAR_KM or b.contains(a) for b in landmark)}
    if close or not names_town(landmark):
        return close
    if names_town(landmark, LARGE_TOWN):
        return landmark
    return {Area(REGION, a.country, a.region, None, None, a.population, None, None): w for a, w in landmark.items()}


def _whole_city(parts: Readings, own: Readings) -> Readings:
    """Return the city for a district of a city that is its own region: "Shibuya, Tokyo", but not New Delhi."""
    for city, weight in own.items():
        name = city.town if city.town in CITY_REGIONS else None
        if name and all(a.town and a.region == city.region and name not in a.town for a in parts):
            return {city: weight}
    return {}


def _qualified(readings: Readings, first: Mention, mention: Mention, own: Readings) -> Readings:
    """Return the readings that lie in an area which `mention` names."""
    wider = [area for area in mention.areas if area.kind != TOWN]
    if not wider:
        return {}
    first_is_country = any(area.kind == COUNTRY and area.match == NameKind.NAME for area in first.areas)
    both_are_countries = first_is_country and any(a.kind == COUNTRY and a.match == NameKind.NAME for a in wider)
    joined: Readings = {}
    nearby: Readings = {}
    for wide in wider:
        is_state_code = wide.kind == REGION and wide.match == NameKind.CODE and wide.country in STATE_CODE_COUNTRIES
        for area, weight in readings.items():
            if area.country != wide.country:
                continue
            if wide.contains(area):
                if is_state_code and area.population >= LARGE_TOWN and area.match == NameKind.NAME and area.town:
                    return {area: weight}  # "Ontario, CA"
                is_list = both_are_countries or (first_is_country and wide.kind == COUNTRY)  # "Canada, Mexico"
                if not (is_list and area.kind == TOWN and area.population < 500_000):
                    joined[area] = max(joined.get(area, 0), weight * (STATE_CODE_FACTOR if is_state_code else 1))
            elif (area.kind, area.region, area.county) == (wide.kind, wide.region, wide.county):  # said twice
                if not any(area.contains(town) for town in own if town.kind == TOWN):
                    nearby.setdefault(area, weight / STATE_CODE_FACTOR)
            elif wide.kind == COUNTY and area.kind == TOWN and wide.region in (None, area.region):
                # County lines move, and not every town's county is known. But "Leeds, Manchester" is a list.
                also_town = any(a.town and a.country == wide.country and a.population >= NAME_BEARER for a in own)
                if (area.county is None or wide.country not in CONVENTIONS["stable_counties"]) and not also_town:
                    nearby[area] = weight
    return joined or nearby


def _same_town(readings: Readings, own: Readings, mention: Mention, following: list[Mention]) -> Readings:
    """Return the city where a district stands beside it: "Wola, Warszawa", "Berlin-Mitte"."""
    in_list = mention.link == "comma" and any(
        m.link != "near" and names_town(weigh(m.areas) or own, LARGE_TOWN) for m in following
    )
    found: Readings = {}
    for city in [area for area in (*own, *readings) if area.population >= LARGE_TOWN and area.kind == TOWN]:
        is_second = city in own
        if in_list or not (is_second or mention.link == "space" or city.country in CITY_FIRST):
            continue
        radius = math.sqrt(city.population / PEOPLE_PER_SQUARE_KM / math.pi)
        for part in readings if is_second else own:
            if part.kind != TOWN or part.country != city.country:
                continue
            small = part.population * 4 < city.population or part.town == city.town
            if part.region == city.region and small and _distance(city, part) < radius:
                found[city] = _weight(city)
    return found


def _distance(one: Area, other: Area) -> float:
    return one.kilometres_to(other.latitude, other.longitude)
