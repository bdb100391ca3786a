"""Holds the helpers that several API sources use to put a `Posting` together."""

import re
from collections.abc import Callable, Iterable, Sequence
from html import escape
from typing import Any

from jobextract.schema import Address, Pay, Reply
from jobextract.schema.fields import value_at
from jobextract.util.web import ELEMENT_TAG

_REMOTE = re.compile(r"remote|home|virtual", re.I)
_WIDE = re.compile(r"world|global|international|anywhere|europe|america|asia|\b(?:eu|emea|apac|latam|dach)\b", re.I)


def sections(parts: Iterable[tuple[str | None, str | None]]) -> str | None:
    """Join headings and their texts into one description.

    >>> sections([(None, "<p>Hello</p>"), ("Tasks", "Peel"), ("Perks", "")])
    '<div><p>Hello</p></div><h3>Tasks</h3><div>Peel</div>'
    """
    joined = ""
    for heading, text in parts:
        if text and text.strip():
            joined += f"<h3>{escape(heading, quote=False)}</h3>" if heading else ""
            joined += "<div>" + (text if ELEMENT_TAG.search(text) else text.strip().replace("\n", "<br>")) + "</div>"
    return joined or None


def address_in(place: Any, city: str = "city", region: str = "region", country: str = "country") -> Address:
    """Return the address in an object, whose parts are at these dotted paths."""
    return Address(city=value_at(place, city), region=value_at(place, region), country=value_at(place, country))


def placed(label: str | None, address: Address) -> Sequence[str | Address | None]:
    """Return the ad's own place label, and the address on file if the label names no place.

    A remote ad takes only the address's country.
    """
    if wants_address(label, address.country):
        return [label, address]
    return [label] if _names_area(label, address.country) else [label, Address(country=address.country)]


def wants_address(label: str | None, country: str | None = None) -> bool:
    """Return True if the label names no place, as "Head office" does not, and the job is not remote."""
    return not _REMOTE.search(label or "") and not _names_area(label, country)


def _names_area(label: str | None, country: str | None) -> bool:
    from jobextract.normalise.place import parse_locations

    return bool(label and (_WIDE.search(label) or parse_locations(label, country)))


def pay_range(low: Any, high: Any, currency: str | None, period: str | None) -> Pay | None:
    """Return a `Pay`, or None without an amount. A 0 is no amount, since forms save it for a blank.

    >>> pay_range("0", "0.00", "EUR", "month") is None, pay_range(0, 30, "EUR", "hour").min
    (True, None)
    """
    low, high = (amount if re.search("[1-9]", str(amount)) else None for amount in (low, high))
    return Pay(min=low, max=high, currency=currency, period=period) if low or high else None


def pay_in(
    pay: Any, low: str = "min", high: str = "max", currency: str = "currency", period: str = "period"
) -> Pay | None:
    """Return the pay in an object, whose parts are at these dotted paths."""
    return pay_range(*(value_at(pay, path) for path in (low, high, currency, period)))


def found_in(pattern: str) -> Callable[[Reply], str]:
    """Return a function that gives the pattern's group in a page, and raises if the page lacks it."""

    def read(page: Reply) -> str:
        if not (found := re.search(pattern, page.text())):
            raise ValueError("no board on the page")
        return found[1]

    return read


def slug(words: str | None) -> str:
    """Return the words as a site writes them in its URLs.

    >>> slug(" New York, NY ")
    'new-york-ny'
    """
    return "-".join(re.findall(r"[^\W_]+", (words or "").lower()))


def reference(value: Any) -> str | None:
    """Return a requisition id, or None if the employer filled the field with words.

    >>> reference("R-204"), reference("See opening ID"), reference("0")
    ('R-204', None, None)
    """
    return str(value) if re.search("[1-9]", str(value or "")) else None
