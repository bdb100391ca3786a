"""Collects what an ad and its source say about the country, apart from the place itself."""

import re
from functools import cache, lru_cache

from jobextract.normalise.place.areas import COUNTRY
from jobextract.normalise.place.gazetteer import areas_named, countries
from jobextract.normalise.place.words import CONVENTIONS, WORDS, keys_of, name_key
from jobextract.normalise.words import as_text

Hints = tuple[frozenset[str], ...]  # sets of countries, the most telling first

HOST = re.compile(r"(?i:https?://|(?=www\.))([\w.-]{1,253})")
# Earned in many countries besides those whose money it is.
WORLD_CURRENCY = "USD"
NATIONAL_BOARDS = dict(WORDS.table("national_boards").entries())
LANGUAGE_COUNTRIES = WORDS.table("languages").lists()


def country_code(name: object) -> str | None:
    """Return the ISO alpha-2 code of a country's name, in any common language, or of its code.

    >>> country_code("Deutschland"), country_code("uk"), country_code("NLD"), country_code("Europe")
    ('DE', 'GB', 'NL', None)
    """
    return _country_named(as_text(name))


@lru_cache(maxsize=1024)
def _country_named(text: str) -> str | None:
    if not 1 < len(text) < 100 or text.upper() == "N/A":
        return None
    areas = areas_named(name_key(text))
    named = [area for area in areas if area.kind == COUNTRY]
    if named:
        return min(named, key=lambda area: area.match).country
    regions = (area for area in areas if not (area.town or area.county))
    return next((area.country for area in regions if area.country in CONVENTIONS["regions_are_countries"]), None)


def url_country(url: object) -> str | None:
    """Return the country that an address's host belongs to.

    >>> url_country("https://jobs.example.com.co/1"), url_country("https://uk.example.com/1"), url_country("https://x.io")
    ('CO', 'GB', None)
    """
    return _host_country(host[1].lower()) if (host := HOST.match(as_text(url))) else None


@lru_cache(maxsize=1024)
def may_be_abroad(place: str) -> bool:
    """Return True if a place's words reach beyond one country, or exclude one.

    >>> [may_be_abroad(place) for place in ("Remote, Europe", "Anywhere", "Outside Spain", "Head office")]
    [True, True, True, False]
    """
    return bool(_wider_words().search(place))


@cache
def _wider_words() -> re.Pattern[str]:
    return WORDS.regex(r"(?i)(?<![a-z])(?:{abroad}|{continents}|{excluding}|{beyond})(?![a-z])")


def language_country(language: str | None) -> str | None:
    """Return the country that nearly all ads in a language come from, if there is one."""
    return LANGUAGE_COUNTRIES[language][0] if language in WORDS["national_languages"] else None


def gather(country: object, url: object, currency: object, language: object) -> Hints:
    if country is url is currency is language is None:
        return ()
    host = HOST.match(as_text(url))
    return _gather(as_text(country), host[1].lower() if host else "", as_text(currency), as_text(language))


@lru_cache(maxsize=1024)
def _gather(country: str, host: str, currency: str, language: str) -> Hints:
    money = currency.upper() if currency.upper() != WORLD_CURRENCY else ""
    found = (
        [code] if (code := country_code(country)) else [],
        [code] if (code := _host_country(host)) else [],
        _countries_of(money) if money else [],
        LANGUAGE_COUNTRIES.get(language[:2].lower(), []),
    )
    return tuple(frozenset(codes) for codes in found if codes)


@lru_cache(maxsize=256)
def _countries_of(currency: str) -> list[str]:
    return [country.code for country in countries().values() if country.currency == currency]


@lru_cache(maxsize=1024)
def _host_country(host: str) -> str | None:
    """Return the country of a domain, or of a board's national host such as uk.example.com."""
    labels = host.split(".")
    if board := NATIONAL_BOARDS.get(".".join(labels[-2:])):
        return board
    if len(labels[-1]) == 2:
        is_national = len(labels) > 2 and labels[-2] in keys_of("national_domains")
        return country_code(labels[-1]) if is_national or labels[-1] not in keys_of("generic_domains") else None
    if labels[-1] in keys_of("us_domains"):
        return "US"
    national = len(labels) == 3 and len(labels[0]) == 2 and labels[0] not in keys_of("not_national_hosts")
    return country_code(labels[0]) if national else None
