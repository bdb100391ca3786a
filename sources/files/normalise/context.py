"""Works out what a whole table shows of its ads: their country, and the currency and period of their pay."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache

from msgspec.structs import replace

from jobextract.normalise.language import detect_language, language_by_letters
from jobextract.normalise.pay.currencies import currencies, currency_of
from jobextract.normalise.pay.field import read_field
from jobextract.normalise.pay.implied import usual_periods
from jobextract.normalise.place import country_code, parse_location
from jobextract.normalise.place.hints import gather, language_country, url_country
from jobextract.normalise.place.parse import read_places
from jobextract.schema import Context, Found

from ..cells import VALUES
from ..names import is_aside
from ..reading.profile import Profile
from .columns import SECTIONS, Choices
from .shapes import LINK, share

NEARLY_ALL = 0.9
FEWEST_ROWS = 5
FEWEST_PLACES = 8
MANY_ROWS = 20  # in which two places that agree are enough, if no other disagrees
FEWEST_SIGNS = 3
LANGUAGE_SHARE = 0.2  # of the texts; the others may be in English
MARKED_SHARE = 0.15  # of the rows
HAN = re.compile("[\u4e00-\u9fff]")
CAPITALISED = re.compile(r"\b[A-Z][^\W\d]{3,}")
AMOUNTS = ("salary", "salary_min", "salary_max")


def values_of(choices: Choices, *fields: str) -> list[str]:
    return [value for field in fields for choice in choices.get(field, []) for value in choice.column.values]


def table_country(profile: Profile, choices: Choices) -> Found[str] | None:
    """Return the country of nearly all of a table's ads, with the reason. A mixed table has none."""
    if profile.rows < FEWEST_ROWS:
        return None
    places = values_of(choices, "other_location" if "other_location" in choices else "location", "city", "region")
    for code, reason in _candidates(profile, choices, places):
        if code and _is_borne_out(code, [*places, *values_of(choices, "country")]):
            return Found(code, f"that of the file's {reason}")
    return None


def with_pay(context: Context, amounts: list[str]) -> Context:
    """Add the currency and the periods that a table's amounts show."""
    country = context.country.value if context.country else None
    code = _nearly_all(_currencies(amounts, country), FEWEST_SIGNS)
    if code and not context.currency and (local := currency_of(country)) and code != local.code:
        context = replace(context, currency=Found(code, "currency not stated: that of the file's other amounts"))
    return replace(context, periods=usual_periods(amounts, country, context))


def usual_host_country(choices: Choices) -> str | None:
    return _nearly_all(map(url_country, values_of(choices, "url")), FEWEST_ROWS)


def _candidates(profile: Profile, choices: Choices, places: list[str]) -> Iterator[tuple[str | None, str]]:
    """Yield the country that each kind of evidence points to, the most telling first."""
    for field in ("country", "market"):
        yield _nearly_all(map(country_code, values_of(choices, field)), 1), "country column"
    found = Counter(place.country for value in places if (place := parse_location(value)) and place.country)
    least = min(2, len(places)) if len(found) == 1 and profile.rows >= MANY_ROWS else FEWEST_PLACES
    yield next((code for code, count in found.most_common(1) if count >= least), None), "places"
    hosts = list(map(url_country, values_of(choices, "url") or _other_links(profile, choices)))
    yield _nearly_all(hosts, max(FEWEST_ROWS, len(hosts) // 2)), "web addresses"
    currency = currencies().get(_nearly_all(_currencies(values_of(choices, *AMOUNTS), None), FEWEST_SIGNS) or "")
    names = values_of(choices, "title", "company", "other_company")
    if currency and currency.code == "CNY" and _is_traditional([*names, *values_of(choices, *SECTIONS)]):
        currency = currencies()["TWD"]  # both write 元
    is_national = currency and currency.code not in ("USD", "EUR") and currency.countries
    yield currency.countries[0] if currency and is_national else None, "currency"
    yield language_country(_local_language(choices)), "language"
    yield language_country(language_by_letters([*names, *values_of(choices, *SECTIONS)], FEWEST_SIGNS)), "spelling"
    yield ("CN" if sum(map(_is_simplified_chinese, names)) >= max(FEWEST_SIGNS, len(names) / 2) else None), "script"
    yield _marked_country(profile), "legal forms and terms"
    words = (word for name in names for word in CAPITALISED.findall(name))
    yield _nearly_all(map(country_code, words), FEWEST_SIGNS), "titles and employers"


def _other_links(profile: Profile, choices: Choices) -> list[str]:
    """Return the addresses in the first column of links that is not about the employer."""
    about_employer = [
        choice.column for field in ("company_website", "company_logo") for choice in choices.get(field, [])
    ]
    links = (column for column in profile.columns if column not in about_employer and share(column, LINK.match) > 0.5)
    return next((column.values for column in links if not is_aside(column.name)), [])


def _marked_country(profile: Profile) -> str | None:
    """Return the one country whose own legal forms or terms of employment many of the rows have."""
    rows: Counter[str] = Counter()
    for code, marks in _national_marks().items():
        rows[code] = round(sum(share(column, marks.search) * column.filled for column in profile.columns))
    return _nearly_all(rows.elements(), max(FEWEST_SIGNS, round(MARKED_SHARE * profile.rows)))


@cache
def _national_marks() -> dict[str, re.Pattern[str]]:
    marks = VALUES.table("national_marks")
    return {code: marks.regex(rf"(?<![A-Za-z]){{{code}}}(?![A-Za-z])", re.I) for code in marks.data}


def _is_borne_out(home: str, places: list[str]) -> bool:
    """Return True if hardly any of the places lie abroad, as a reader in `home` would take them."""
    hints = gather(home, None, None, None)
    found = [place.country for value in places for place in read_places([value], hints, home)[:1] if place.country]
    abroad = len(found) - found.count(home)
    return abroad <= max((1 - NEARLY_ALL) * len(found), len(found) >= FEWEST_ROWS)


def _nearly_all(votes: Iterable[str | None], least: int) -> str | None:
    """Return what nearly all the votes are for, if it has at least so many."""
    counts = Counter(filter(None, votes))
    return next(
        (best for best, count in counts.most_common(1) if count >= max(least, NEARLY_ALL * counts.total())), None
    )


def _currencies(amounts: list[str], country: str | None) -> Iterator[str | None]:
    return (salary.currency for amount in amounts if (salary := read_field(amount, country).salary))


def _is_simplified_chinese(text: str) -> bool:
    """Return True if a text has a character of the mainland's script that neither Taiwan's nor Japan's has."""
    mainland = (character for character in HAN.findall(text) if character.encode("gb2312", "ignore"))
    return any(not each.encode("big5", "ignore") and not each.encode("shift_jis", "ignore") for each in mainland)


def _is_traditional(texts: list[str]) -> bool:
    """Return True if more of the characters are only in Taiwan's script than only in the mainland's."""
    characters = HAN.findall("".join(texts))
    return sum(bool(each.encode("big5", "ignore")) - bool(each.encode("gb2312", "ignore")) for each in characters) > 0


def _local_language(choices: Choices) -> str | None:
    """Return the one language besides English that many of the texts are in, else that of the titles."""
    texts = values_of(choices, *SECTIONS) or [" ".join(values_of(choices, "title"))]
    languages = list(filter(None, map(detect_language, texts)))
    return _nearly_all((code for code in languages if code != "en"), max(1, round(LANGUAGE_SHARE * len(languages))))
