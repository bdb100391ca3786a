"""Collects the local names, translations and codes of countries, regions and counties, for the gazetteer's index."""

import gettext
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import msgspec
from rapidfuzz import fuzz, process

from jobextract.lexicon import WordLists, is_unspaced, read_words, split_list
from jobextract.normalise.place.areas import COUNTY, REGION, Area, NameKind, package_folder
from jobextract.normalise.place.words import CONVENTIONS, name_key

Names = dict[str, int]  # key to NameKind
RegionCodes = dict[tuple[str, str], str]  # by country and region

TITLES = re.compile(
    r"(?i)^(?:(?:metropolitan |royal |city and )?(?:state|city|county|borough|district|province|provincia|provincie"
    r"|région|región|regione|département|città metropolitana|canton|kanton|estado|comunidad|emirate)"
    r"(?: autonoma)? (?:of |d[eiu] |del |dell' ?)?|the |sir |województwo |tỉnh |จังหวัด)"
    r"| (?:po?r?o?vince|region|county borough|county|district|governorate|prefecture|oblast|voivodeship|state"
    r"|department|municipality|sheng|shi|län|kraj)$|(?<=..)[県府省市]$"
)
REMARK = re.compile(r", .*| ?[\[(].*")
AND = re.compile(" (?:and|und|et|y|e|i|og|och) ")  # people write "Castilla-León" for Castilla y León


def _translations(domain: str, languages: Iterable[str]) -> list[gettext.NullTranslations]:
    folder = package_folder("pycountry") / "locales"
    return [gettext.translation(domain, folder, [language], fallback=True) for language in languages]


def _standard(part: str) -> list[dict[str, str]]:
    content = (package_folder("pycountry") / f"databases/iso{part}.json").read_bytes()
    return msgspec.json.decode(content, type=dict[str, list[dict[str, str]]])[part]


def _keys(names: Iterable[str]) -> list[str]:
    """Return the keys of these names, with and without titles such as "Province of" and an "and"."""
    plain = dict.fromkeys(REMARK.sub("", name) for name in dict.fromkeys(names))
    forms = (dict.fromkeys((name, TITLES.sub("", name), AND.sub(" ", name))) for name in plain)
    return [name_key(form) for each in forms for form in each]


def _own(written: str) -> Names:
    """Return the keys of a list in names.toml. Two capitals are a code, which counts only where it stands as one."""
    names = split_list(written)
    return {
        name_key(name): int(NameKind.CODE if len(name) <= 2 and name.isupper() else NameKind.NAME) for name in names
    }


def country_names(countries: dict[str, Any], own: WordLists) -> dict[str, Names]:
    from babel import Locale

    territories = [Locale.parse(language).territories for language in own["country_languages"]]
    official = {entry["alpha_2"]: entry for entry in _standard("3166-1")}
    found = {}
    for code, country in countries.items():
        entry = official.get(code, {})
        foreign = [names[code] for names in territories if code in names]
        english = [country["name"], foreign[0] if foreign else ""]
        english += [entry.get(form, "") for form in ("name", "official_name", "common_name")]
        found[code] = (
            dict.fromkeys(map(name_key, [*foreign, AND.sub(" ", country["name"])]), NameKind.ALIAS.value)
            | dict.fromkeys(map(name_key, english), NameKind.NAME.value)
            | dict.fromkeys((code.lower(), country["iso3"].lower()), NameKind.CODE.value)
            | _own(own.data["countries"].get(code, ""))
        )
    return found


def division_names(areas: list[Area], own: WordLists, codes: RegionCodes) -> Iterator[tuple[Area, Names]]:
    """Yield GeoNames' regions and counties, each with the names and code of the ISO division that it resembles.

    `codes` is filled with the regions' ISO codes.
    """
    names: dict[Area, Names] = {}
    by_key: defaultdict[tuple[str, int], dict[str, Area]] = defaultdict(dict)
    for area in areas:
        name = area.county or area.region or ""
        if area.kind == COUNTY and area.country in own["whole_county_names"]:
            names[area] = {name_key(name): NameKind.NAME.value}
            continue
        names[area] = dict.fromkeys(_keys([name]), NameKind.NAME.value)
        names[area] |= _own(own.data["divisions"].get(area.country, {}).get(name, ""))
        by_key[area.country, area.kind] |= dict.fromkeys(names[area], area)

    tied = read_words(__file__, "regions.toml").lists()
    regions = {(area.country, area.region): area for area in areas if area.kind == REGION}
    translations = _translations("iso3166-2", own["division_languages"])
    entries, suffixes, with_counties = _standard("3166-2"), own.table("suffixes").lists(), own["with_counties"]
    in_standard: defaultdict[str, set[str]] = defaultdict(set)
    for entry in entries:
        in_standard[entry["code"][:2]].update(_keys([entry["name"]]))
    alike: defaultdict[Area, list[dict[str, str]]] = defaultdict(list)
    for entry in entries:
        country, code = entry["code"].split("-")
        local = _keys([entry["name"], *re.findall(r"\[(\D+?)(?: [A-Z]{2}-\w+)?\]", entry["name"])])
        keys = local + _keys(language.gettext(entry["name"]) for language in translations)
        kind = COUNTY if "parent" in entry and country in with_counties else REGION
        region, *more = tied.get(entry["code"], [""])
        local += map(name_key, more)
        if match := regions.get((country, region)) or _resembling(keys, by_key[country, kind], in_standard[country]):
            known = dict.fromkeys(keys, NameKind.ALIAS.value) | dict.fromkeys(local, NameKind.NAME.value)
            is_used = code.isalpha() and len(code) > 1 and country not in own["unused_region_codes"]
            if is_used or (kind == COUNTY and country in CONVENTIONS["county_codes"]):
                known[code.lower()] = NameKind.CODE.value
            for suffix in suffixes.get(country, ()):
                known |= {key + suffix: NameKind.NAME.value for key in keys if is_unspaced(key[:1])}
            names[match] = known | names[match]
            if match.kind == REGION:
                alike[match].append(entry)
        elif "parent" not in entry and country not in with_counties:  # merged, split or spelt beyond recognition
            area = Area(COUNTY, country, None, entry["name"], None, own.data["unmatched_population"], None, None)
            names[area] = dict.fromkeys(local, NameKind.NAME.value)
    yield from names.items()
    for area, found in alike.items():
        if len(top := [entry for entry in found if "parent" not in entry] or found) == 1:
            codes[area.country, area.region or ""] = top[0]["code"]
    codes |= {(code[:2], region): code for code, (region, *_) in tied.items()}
    codes |= {(code[:2], region): code for region, code in own.table("split_regions").entries()}

    for country in own.data["districts"]:
        for name, region in own.table("districts").table(country).entries():
            yield (
                Area(COUNTY, country, region or None, name, None, own.data["district_population"], None, None),
                _own(name),
            )


def _resembling(keys: list[str], areas: dict[str, Area], taken: set[str]) -> Area | None:
    for key in keys:
        if key in areas:
            return areas[key]
    spoken_for = {areas[key] for key in taken if key in areas}
    for key in keys[:2]:  # the local name, with and without its title
        alike = [other for other, area in areas.items() if area not in spoken_for]  # An Giang is not Hà Giang
        if close := process.extractOne(key, alike, scorer=fuzz.ratio, score_cutoff=85):
            return areas[close[0]]
    return None
