"""Fills the place and work-mode columns."""

import re
from functools import cache

from msgspec.structs import replace

from jobextract.normalise.contacts import field_without_contacts
from jobextract.normalise.language import detect_language
from jobextract.normalise.mode import remote_countries, work_mode
from jobextract.normalise.mode.read import labelled_mode
from jobextract.normalise.place.gazetteer import region_code
from jobextract.normalise.place.hints import Hints, country_code, gather, may_be_abroad
from jobextract.normalise.place.parse import items_of, read_places, written
from jobextract.normalise.place.words import WORDS
from jobextract.normalise.words import as_text, as_texts
from jobextract.schema import Address, Evidence, Found, Method, Pay, Place, Posting, Row, WorkMode
from jobextract.util.limits import LINE_CHARS

CURRENCY_SIGNS = {"£": "GBP", "€": "EUR", "₹": "INR", "zł": "PLN", "CHF": "CHF"}
MOST_LABELLED_LINES = 3
ADDRESS_PARTS = {"city": "", "region": "", "country": "", "postcode": "code: "}  # with what a number in it is


def fill_place(row: Row, posting: Posting) -> None:
    items = list(map(_without_contacts, items_of(posting.location)))
    stated = [text for item in items if (text := written(item))]
    method: Method = "structured" if any(isinstance(item, Address) for item in items) else "rule"
    home = posting.context.country.value if posting.context.country else None
    hints: Hints = ()
    if not (items and all(isinstance(item, Address) and country_code(item.country) for item in items)):
        site, language = row.url or row.fetched_from, detect_language(row.description)
        hints = gather(home or posting.country_hint, site, _currency(posting.salary), language)
    row.locations = read_places(items, hints, home)
    if not stated and not row.locations and row.description:
        for line in labelled_places(row.description):
            if places := read_places([line], hints, home):
                row.locations, stated, method = places, [line], "rule"
                break
    row.location_raw = "; ".join(dict.fromkeys(stated))[:LINE_CHARS] or None
    if row.locations:
        first, note = row.locations[0], posting.tiers.get("location", posting.tier)
        row.city, row.region, row.country = first.city, first.region, first.country
        row.region_code = region_code(first.country, first.region) if first.country and first.region else None
        row.latitude, row.longitude = first.latitude, first.longitude
        for field, value in (("city", first.city), ("region", first.region), ("country", first.country)):
            if value:
                row.evidence.append(Evidence(field, value, first.text, method, note))


def fill_mode(row: Row, posting: Posting) -> None:
    mode, countries = _mode_and_countries(row, posting)
    if mode is None:
        return
    row.work_mode = mode.value
    row.cite("work_mode", mode, posting.tiers.get("work_mode", posting.tier) if mode.method == "structured" else None)
    for country in countries:
        row.remote_countries.append(country.value)
        row.cite("remote_countries", country)


def _mode_and_countries(row: Row, posting: Posting) -> tuple[Found[WorkMode] | None, list[Found[str]]]:
    """Return the work mode and, for remote work, the countries where applicants may live."""
    places = (row.location_raw or "").split("; ")
    mode = (
        labelled_mode(posting.work_mode)
        or labelled_mode(posting.employment_type)
        or work_mode(None, row.description, row.title, places, posting.remote_guess)
    )
    is_remote = mode and mode.value == "remote"
    return mode, remote_countries(as_texts(posting.remote_in), row.description, places) if is_remote else []


def fill_country(row: Row, posting: Posting) -> None:
    """Give an ad without a place the only country of its remote work, else that of its file or board."""
    if row.locations:
        return
    _, remote_in = _mode_and_countries(row, posting)  # not from the row, so that `country` needs no other ad's mode
    if len(remote_in) == 1:
        [stated] = remote_in
        row.country, row.locations = stated.value, [Place(country=stated.value, text=stated.text)]
        row.cite("country", stated)
    home = posting.context.country
    if not home or remote_in or may_be_abroad(row.location_raw or ""):
        return
    if (currency := _currency(posting.salary)) and any(home.value not in hint for hint in gather("", "", currency, "")):
        return
    row.country, row.locations = home.value, [Place(country=home.value, text=row.location_raw or "")]
    row.evidence.append(Evidence("country", home.value, row.location_raw or "", "inferred", home.text))


def _without_contacts(item: str | Address) -> str | Address:
    """Clean a place before it is split into parts, which would leave pieces of a number in their evidence."""
    if isinstance(item, str):
        return field_without_contacts(item)
    for name, label in ADDRESS_PARTS.items():
        if (part := as_text(getattr(item, name))) and (kept := field_without_contacts(part, label)) != part:
            item = replace(item, **{name: kept})
    return item


def _currency(salary: str | Pay | None) -> str | None:
    if isinstance(salary, Pay):
        return salary.currency
    text = as_text(salary)
    return next((code for sign, code in CURRENCY_SIGNS.items() if sign in text), None)


@cache
def _labelled_line() -> re.Pattern[str]:
    return WORDS.regex(
        r"(?i)\n[^\w\n]{0,6}(?:{labels}(?:\(s\))?[ *]{0,3}[:：】\n]|📍)[\s*]{0,6}([^\n]{2,120})(?![^\n])"
    )


def labelled_places(text: str) -> list[str]:
    """Return the first few lines that have a label for the place, without the label.

    >>> labelled_places("Baker wanted\\nLocation: Leeds\\nHours: early")
    ['Leeds']
    """
    return [line.strip() for line in _labelled_line().findall("\n" + text)[:MOST_LABELLED_LINES]]
