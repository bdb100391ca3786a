"""Small steps that several API sources share in putting a `Posting` together."""

import re
from collections.abc import Iterable, Sequence
from html import escape
from typing import Any

from jobextract.schema import Address, Pay
from jobextract.schema.fields import value_at

_MARKUP = re.compile(r"</?[a-zA-Z][^<>]*>")
_REMOTE = re.compile(r"remote|home|virtual", re.I)
_WIDE = re.compile(r"world|global|international|anywhere|europe|america|asia|\b(?:eu|emea|apac|latam|dach)\b", re.I)


def sections(parts: Iterable[tuple[str | None, str | None]]) -> str | None:
    """One description from headings and their texts.

    >>> sections([(None, "<p>Hello</p>"), ("Tasks", "Peel"), ("Perks", "")])
    '<div><p>Hello</p></div><h3>Tasks</h3><div>Peel</div>'
    """
    joined = ""
    for heading, text in parts:
        if text and text.strip():
            joined += f"<h3>{escape(heading, quote=False)}</h3>" if heading else ""
            joined += "<div>" + (text if _MARKUP.search(text) else text.strip().replace("\n", "<br>")) + "</div>"
    return joined or None


def address_in(place: Any, city: str = "city", region: str = "region", country: str = "country") -> Address:
    """The address in an object, whose parts are at these dotted paths."""
    return Address(city=value_at(place, city), region=value_at(place, region), country=value_at(place, country))


def placed(label: str | None, address: Address) -> Sequence[str | Address | None]:
    """The place that the ad shows, and the address on file if that says nothing. A remote ad takes only its country."""
    if wants_address(label, address.country):
        return [label, address]
    return [label] if _names_area(label, address.country) else [label, Address(country=address.country)]


def wants_address(label: str | None, country: str | None = None) -> bool:
    """Whether the ad shows only a name such as "Head office"."""
    return not _REMOTE.search(label or "") and not _names_area(label, country)


def _names_area(label: str | None, country: str | None) -> bool:
    from jobextract.normalise.place import parse_locations

    return bool(label and (_WIDE.search(label) or parse_locations(label, country)))


def pay_range(low: Any, high: Any, currency: str | None, period: str | None) -> Pay | None:
    """Forms save 0 for an amount that was left out.

    >>> pay_range("0", "0.00", "EUR", "month") is None, pay_range(0, 30, "EUR", "hour").min
    (True, None)
    """
    low, high = (amount if re.search("[1-9]", str(amount)) else None for amount in (low, high))
    return Pay(min=low, max=high, currency=currency, period=period) if low or high else None


def pay_in(
    pay: Any, low: str = "min", high: str = "max", currency: str = "currency", period: str = "period"
) -> Pay | None:
    """The pay in an object, whose parts are at these dotted paths."""
    return pay_range(*(value_at(pay, path) for path in (low, high, currency, period)))


def slug(words: str | None) -> str:
    """What the user typed, as a site writes it in its addresses.

    >>> slug(" New York, NY ")
    'new-york-ny'
    """
    return "-".join(re.findall(r"[^\W_]+", (words or "").lower()))


def reference(value: Any) -> str | None:
    """A requisition id, unless the employer filled the field with words.

    >>> reference("R-204"), reference("See opening ID"), reference("0")
    ('R-204', None, None)
    """
    return str(value) if re.search("[1-9]", str(value or "")) else None
