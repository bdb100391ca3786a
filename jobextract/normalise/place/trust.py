"""Judges whether the words bear out a reading of a name, or whether the name is there by chance."""

from collections.abc import Iterable

from jobextract.normalise.place.areas import COUNTRY, REGION, TOWN, Area, NameKind
from jobextract.normalise.place.chains import LARGE_TOWN, STATE_CODE_COUNTRIES, Chain, Readings, names_town
from jobextract.normalise.place.gazetteer import countries, is_ordinary_word
from jobextract.normalise.place.hints import Hints
from jobextract.normalise.place.mentions import Mention
from jobextract.normalise.place.words import CONVENTIONS, common_keys, keys_of

SMALL_TOWN = 15_000
VILLAGE = 3000
HAMLET = 1000
SHORT_ALIAS = 5  # letters


def may_stand_alone(area: Area, hinted: Iterable[str]) -> bool:
    if area.match != NameKind.CODE or area.kind == COUNTRY or area.country in STATE_CODE_COUNTRIES:
        return True
    return area.country in hinted or (area.country in CONVENTIONS["county_codes"] and area.kind != REGION)


def trusted_readings(chain: Chain, hints: Hints, postal: frozenset[str]) -> Readings:
    """Return the readings that the words bear out.

    A name that nothing confirms needs more the less clearly it is written.
    """
    head = chain.mentions[0]
    if len(chain.mentions) > 1 and chain.mentions[1].link != "near":
        return _regions_of(chain.readings) if _is_part_of_a_name(head, chain.readings) else chain.readings
    if head.key in common_keys():
        return {}
    hinted = frozenset().union(*hints)
    loose = head.after_unknown or head.before_unknown
    names_country = any(area.kind == COUNTRY and area.match == NameKind.NAME for area in head.areas)
    postal_home = postal & hints[0] if hints else postal
    fits_postcode = bool(hints) and any(area.country in postal_home for area in chain.readings)
    trusted = {}
    for area, weight in chain.readings.items():
        at_home = area.country in hinted
        if area.kind == COUNTRY and head.key in keys_of("state_codes"):
            good = at_home and area.country in hints[0] and len(hints[0]) == 1
        elif area.kind != TOWN:
            closes_phrase = not head.before_unknown and area.kind == REGION and area.match != NameKind.ALIAS
            clear = area.match == NameKind.NAME and area.population >= LARGE_TOWN and not head.text.islower()
            good = may_stand_alone(area, hinted) and (not loose or clear or closes_phrase)
        elif names_country and area.population < 5 * LARGE_TOWN:
            good = at_home and area.population >= LARGE_TOWN
        elif postal and area.country not in postal and (fits_postcode or area.population < LARGE_TOWN):
            good = bool(hints) and area.country in hints[0]
        elif _is_something_else(head, area, hinted, postal):
            good = False
        elif loose:
            size = LARGE_TOWN if area.match == NameKind.NAME else 4 * LARGE_TOWN
            leads = at_home and not head.after_unknown and area.match == NameKind.NAME
            leads &= not head.hyphenated or area.population >= VILLAGE  # Etten-Leur is not in Etten
            good = (area.population >= size or leads) and not head.text.islower() and len(head.key) > 2
        else:
            plain = area.match == NameKind.NAME or (
                area.match == NameKind.ALIAS and (len(head.key) > 6 or not head.key.isascii())
            )
            good = (
                at_home
                or plain
                or bool(postal and area.match == NameKind.ALIAS)
                or (area.population >= SMALL_TOWN and len(head.key) > 3)
            )
        if good:
            trusted[area] = weight
    return trusted


def touches_unknown(chain: Chain) -> bool:
    """Return True for a lone name that unknown words touch."""
    return len(chain.mentions) == 1 and (chain.mentions[0].after_unknown or chain.mentions[0].before_unknown)


def among_unknown(chain: Chain, readings: Readings, hints: Hints, home: str | None) -> Readings:
    """Return the readings that hold beside unknown words, where one more name may be there by chance.

    A foreign name of a place must stand apart from those words. Outside `home` a place must also be well known.
    """
    head = chain.mentions[0]
    if len(chain.mentions) > 1:
        return readings
    is_loose, hinted = touches_unknown(chain), frozenset([home]) if home else frozenset().union(*hints)
    is_short = len(head.key) < SHORT_ALIAS and head.key.isascii()

    def holds(area: Area) -> bool:
        if area.country in hinted or area.kind == COUNTRY:
            return not home or area.country == home or area.match != NameKind.CODE or head.key in keys_of("home_codes")
        if area.match == NameKind.UNLIKE or (area.match == NameKind.ALIAS and is_short and is_loose):
            return not is_loose and not home
        if home and area.kind == REGION and area.population < 5 * LARGE_TOWN:
            return False
        if is_loose:
            return not home or (area.population >= LARGE_TOWN and area.match == NameKind.NAME)
        return not home or area.match == NameKind.NAME or area.population >= LARGE_TOWN / 2

    return {area: weight for area, weight in readings.items() if holds(area)}


def _is_part_of_a_name(head: Mention, readings: Readings) -> bool:
    """Return True if the words around a small town's name make it another's: "Fort Gordon", "St Julien Vocance"."""
    if head.closes_after not in keys_of("name_starts") and not (
        head.before_unknown and all(area.match != NameKind.NAME for area in readings)
    ):
        return False
    return all(area.kind == TOWN and area.population < SMALL_TOWN for area in readings)


def _regions_of(towns: Readings) -> Readings:
    return {Area(REGION, a.country, a.region, None, None, a.population, None, None): w for a, w in towns.items()}


def _is_something_else(name: Mention, town: Area, hinted: frozenset[str], postal: frozenset[str]) -> bool:
    at_home = town.country in hinted
    if hinted and not at_home and _is_namesake(town, hinted):
        return True
    return _is_noun(name, town) or _is_only_a_word(name, town, at_home, town.country in postal)


def _is_only_a_word(name: Mention, town: Area, at_home: bool, by_postcode: bool) -> bool:
    """Return True for a village called Research, Talent or Büro that has no postcode, hint or size to confirm it."""
    well_known = SMALL_TOWN if town.match == NameKind.NAME else LARGE_TOWN
    if town.population >= well_known or " " in name.text or not is_ordinary_word(name.key):
        return False
    if name.after_unknown or name.before_unknown:
        return True
    if by_postcode or town.country in CONVENTIONS["town_with_state"]:
        return not by_postcode
    return town.population < HAMLET if at_home else town.match != NameKind.NAME or town.population < VILLAGE


def _is_noun(name: Mention, town: Area) -> bool:
    """Return True if the word before makes it an office or a building: "Office of the Secretary", "District Hall"."""
    if town.match == NameKind.NAME:
        return name.closes_after == "the" and town.population < SMALL_TOWN
    return name.closes_after in keys_of("before_nouns") and town.population < LARGE_TOWN


def _is_namesake(town: Area, hinted: frozenset[str]) -> bool:
    """Return True for a small place abroad, which more likely shares its name with one that the gazetteer lacks."""
    if not VILLAGE <= town.population < LARGE_TOWN / 2:
        return town.population < VILLAGE
    known = countries()
    return all(known[code].continent != known[town.country].continent for code in hinted)


def is_outlier(chain: Chain, readings: Readings, others: set[str]) -> bool:
    """Return True for a village in a list of places that all lie in other countries."""
    if len(chain.mentions) > 1 or any(area.country in others for area in readings):
        return False
    if all(area.match != NameKind.NAME and area.kind == TOWN and area.population < LARGE_TOWN for area in readings):
        return True
    return bool(others) and max(readings.values()) < SMALL_TOWN / 2


def is_coincidence(chain: Chain, readings: Readings, hints: Hints) -> bool:
    """Return True for an unconfirmed acronym or village name among unknown words, which is a coincidence."""
    if len(chain.mentions) > 1 or any(area.country in hint for hint in hints for area in readings):
        return False
    size = LARGE_TOWN if chain.mentions[0].text.isupper() else SMALL_TOWN / 2
    return all(area.kind == TOWN and area.population < size for area in readings)


def is_bare_code(chain: Chain) -> bool:
    head = chain.mentions[0]
    return (
        len(chain.mentions) == 1
        and len(head.key) <= 3
        and head.key not in keys_of("home_codes")
        and not names_town(chain.readings)
    )
