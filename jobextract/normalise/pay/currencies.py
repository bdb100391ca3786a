"""Tells which currency a sign means, and what pay is ordinary in it."""

from datetime import date
from functools import cache, lru_cache
from typing import NamedTuple, cast

from jobextract.lexicon import read_words, split_list
from jobextract.schema import Period

DOLLARS = {"$", "＄", "dollar", "dollars"}  # too widely shared to name a currency without a country
CUSTOMS = read_words(__file__, "customs.toml")
MONTHLY_TIMES, MONTHLY_EUROS = 11, 160_000  # a higher amount may be for a year, in any market
SKILLED_EUROS = 12_000
CODES_THAT_ARE_WORDS = {"TRY", "PEN", "COP", "MAD", "RUB", "RON", "DOP", "ARS", "NAD"}


class Currency(NamedTuple):
    code: str
    countries: list[str]
    per_euro: float
    ordinary_euros: float
    periods: list[Period]
    signs: list[str]


class Market(NamedTuple):
    """Holds an ordinary year's pay in one currency. The two figures differ where the job's country has another."""

    low: float
    high: float
    skilled: float  # skilled jobs in a low-wage market pay many times the ordinary
    periods: list[Period]
    monthly_up_to: float  # where ads quote months, the highest year's pay that an amount is assumed to be a month of
    per_euro: float


@cache
def currencies() -> dict[str, Currency]:
    table = {}
    rows = read_words(__file__, "currencies.toml").data
    for code, (countries, per_euro, ordinary, quoted, signs) in rows.items():
        periods = cast(list[Period], [*split_list(quoted), "month", "year"])
        all_signs = [code if code in CODES_THAT_ARE_WORDS else code.lower(), *split_list(signs)]
        table[code] = Currency(code, split_list(countries), per_euro, ordinary, periods, all_signs)
    return table


@cache
def currency_of(country: str | None) -> Currency | None:
    return next((currency for currency in currencies().values() if country in currency.countries), None)


@cache
def code_of(sign: str, country: str | None) -> str | None:
    """Return the ISO code that a sign from the table, or a code, has in a country.

    >>> code_of("$", "NZ"), code_of("$", "VN"), code_of("$", None), code_of("kr", "DE")
    ('NZD', 'USD', None, None)
    """
    if sign in currencies():
        return sign
    if (local := currency_of(country)) and f"{sign}?" in local.signs:
        return local.code
    if sign in DOLLARS and not country:
        return None
    return next((currency.code for currency in currencies().values() if sign in currency.signs), None)


@lru_cache(maxsize=1024)
def rare_code(text: str, country: str | None) -> str | None:
    """Return the code of a currency that the table lacks, from its code or from a sign that price-parser knows.

    >>> rare_code("GEL", None), rare_code("₼", "AZ"), rare_code("₼", None), rare_code("FTE", "AZ")
    ('GEL', 'AZN', None, None)
    """
    from babel.numbers import get_territory_currencies, is_currency
    from price_parser import Price

    if text.isascii():
        return text if text != "XXX" and country in (None, text[:2]) and is_currency(text) else None  # XXX is "none"
    if not country or currency_of(country) or (Price.fromstring(f"1 {text}.").currency or "").rstrip(".") != text:
        return None
    own = get_territory_currencies(country, date.min, date.max)
    return own[-1] if own else None


@cache
def market(code: str | None, country: str | None) -> Market | None:
    """Return the ordinary pay in a currency, or without one in the country's own."""
    local = currency_of(country)
    currency = currencies().get(code) if code else local
    if not currency:
        return None
    elsewhere = currencies()["INR"] if country else currency  # a country that the table lacks may pay little
    levels = [each.ordinary_euros * currency.per_euro for each in (currency, local or elsewhere)]
    if lower := CUSTOMS.data["lower_pay"].get(country):
        levels.append(lower * currency.per_euro)
    skilled = max(*levels, SKILLED_EUROS * currency.per_euro)
    monthly = min(MONTHLY_TIMES * max(levels), MONTHLY_EUROS * currency.per_euro)
    if currency.code in CUSTOMS["yearly"]:  # dollars, too, are for a month where the local currency is
        monthly = 1.5 * max(levels) if local and local.code not in CUSTOMS["yearly"] else 0
    return Market(min(levels), max(levels), skilled, currency.periods, monthly, currency.per_euro)
