"""Corrects chains of names that were linked wrongly, such as a district before its city."""

from collections.abc import Collection

from jobextract.normalise.place.areas import COUNTRY, REGION, TOWN, Area, NameKind
from jobextract.normalise.place.chains import LARGE_TOWN, STATE_CODE_COUNTRIES, Chain, Readings, names_town
from jobextract.normalise.place.mentions import Mention
from jobextract.normalise.place.trust import may_stand_alone


def without_misreadings(chains: list[Chain]) -> list[Chain]:
    """Drop the chains that are no place of their own."""
    kept: list[Chain] = []
    for chain in chains:
        head = chain.mentions[0]
        if not kept or head.link == "list":
            kept.append(chain)
            continue
        last = kept[-1]
        if not names_town(chain.readings) and (inside := _inside(last.readings, chain.readings)):
            kept[-1] = Chain(last.mentions + chain.mentions, inside)  # a name in between was dropped
        elif _is_unknown_town_in(last, chain, len(chains)):
            known = {area: weight for area, weight in chain.readings.items() if area.kind != TOWN}
            kept[-1] = Chain(last.mentions[-1:] + chain.mentions, known)
        elif head.link == "space" and len(chain.mentions) > 1 and len(last.mentions) == 1:
            # "Sydney Olympic Village NSW": the qualifier is the first name's too.
            inside = _inside(last.readings, chain.mentions[-1].areas)
            kept[-1] = Chain(last.mentions + chain.mentions[1:], inside) if inside else chain
        elif head.link == "space" and names_town(chain.readings, LARGE_TOWN) and not head.after_unknown:
            if names_town(last.readings, LARGE_TOWN) or len(last.mentions) > 1:
                kept.append(chain)
            else:
                kept[-1] = chain
        elif head.link == "space" and _closes_with_region(chain) and not names_town(last.readings, LARGE_TOWN):
            kept[-1] = chain
        elif head.link != "space" and not _is_stray_code(head, chain):
            kept.append(chain)
        elif head.link == "space" and _are_unrelated_towns(last, chain):
            last.mentions[-1].before_unknown = True
    return kept


def in_home_region(chain: Chain, home: str) -> Chain:
    """Read a code as a region at home, if only part of a name speaks for a country: "Belo Horiz... - MG" in Brazil."""
    first, last = chain.mentions[0], chain.mentions[-1]
    regions = [area for area in last.areas if (area.kind, area.match, area.country) == (REGION, NameKind.CODE, home)]
    is_doubtful = first.before_unknown or first.after_unknown
    if regions and is_doubtful and all(area.country != home for area in chain.readings):
        return Chain([last], {area: float(area.population) for area in regions})
    return chain


def readings_after_street(name: Mention, readings: Readings, home: str | None) -> Readings:
    """Return what the one name after a street means. So short an address is for locals, and gives a town."""
    towns = [area for area in name.areas if area.kind == TOWN and area.match == NameKind.NAME]
    if local := {town: float(town.population + 1) for town in towns if town.country == home}:
        return local
    named = {area.country for area in readings if area.kind == COUNTRY}
    has_namesake = any(town.population >= LARGE_TOWN and town.country not in named for town in towns)
    return {} if named and has_namesake and home not in named else readings


def has_namesake_abroad(first: Chain, second: Chain, home: str | None) -> bool:
    """Return True if a name before a city at home and its country is known only abroad: "Heliopolis, Cairo, Egypt"."""
    is_at_home = len(second.mentions) > 1 and all(area.country == home for area in second.readings)
    return is_at_home and all(area.kind == TOWN and area.country != home for area in first.readings)


def is_district_of(first: Chain, second: Chain) -> bool:
    """Return True if the first place is a district of the second, as in "Oliwa, Gdańsk" after a street."""
    return (
        len(first.mentions) == 1
        and second.mentions[0].link == "comma"
        and names_town(second.readings, LARGE_TOWN)
        and not names_town(first.readings, LARGE_TOWN)
    )


def _are_unrelated_towns(first: Chain, second: Chain) -> bool:
    """Return True for two words that name towns in different countries, and so are just words: "Front Desk"."""
    areas = second.mentions[0].areas
    apart = {area.country for area in first.readings}.isdisjoint(area.country for area in areas)
    return apart and all(area.kind == TOWN for area in areas) and not names_town(first.readings, LARGE_TOWN)


def _inside(readings: Readings, wider: Collection[Area]) -> Readings:
    return {area: weight for area, weight in readings.items() if area.town and any(w.contains(area) for w in wider)}


def _is_unknown_town_in(town: Chain, area: Chain, count: int) -> bool:
    """Return True if `area` says where `town` lies, though the gazetteer knows that name only elsewhere."""
    head = area.mentions[0]
    if len(town.mentions) > 1 or head.after_unknown or head.before_unknown:
        return False
    if names_town(area.readings) and not (len(head.key) == 2 and len(area.mentions) == 1 and head.key.isascii()):
        return False
    wider = [
        each for each in area.readings if each.kind != TOWN and (len(area.mentions) > 1 or may_stand_alone(each, ()))
    ]
    is_code = any(each.match == NameKind.CODE for each in head.areas) or (head.text.isupper() and len(head.key) == 3)
    if not wider or not (names_town(town.readings) or (is_code and len(town.mentions[0].key) > 3)):
        return False
    if not names_town(town.readings, LARGE_TOWN):
        return True
    best = max(town.readings, key=town.readings.__getitem__)
    if is_code:
        return best.population < 1_000_000 or best.country in STATE_CODE_COUNTRIES or count > 2 or len(head.key) == 2
    return count == 2 and all(each.country != best.country for each in wider) and best.population < 2_000_000


def _closes_with_region(chain: Chain) -> bool:
    head = chain.mentions[0]
    return not head.before_unknown and head.text.isupper() and any(area.kind == REGION for area in chain.readings)


def _is_stray_code(head: Mention, chain: Chain) -> bool:
    return len(chain.mentions) == 1 and all(area.match == NameKind.CODE and area.kind != COUNTRY for area in head.areas)
