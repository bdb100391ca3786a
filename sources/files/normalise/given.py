"""Reads the country, currency and period that the user gives for a file."""

from jobextract.normalise.place import country_code
from jobextract.schema import Context, Found
from jobextract.source import Json


def given_context(options: Json) -> Context:
    """Return what the user says of a file."""
    country, currency, period = country_code(options.get("country")), options.get("currency"), options.get("period")
    return Context(
        country=Found(country, "given by --country") if country else None,
        currency=Found(currency.upper(), "currency not stated: given by --currency") if currency else None,
        period=Found(period, "period not stated: given by --period") if period else None,
    )
