"""Reads the ECB's files of euro reference rates: the history as CSV or zip, and its XML files."""

import math
from collections.abc import Iterable, Iterator
from datetime import UTC, date, datetime, timedelta

from jobextract.normalise.pay.currencies import currencies
from jobextract.reference.table_reader import find_rows
from jobextract.util.errors import BadInput

CLOCK_MARGIN = timedelta(days=1)
Quotes = tuple[str, Iterable[tuple[str, str]]]  # a day and its currencies' rates, as written


def read_rates(data: bytes, after: date = date.min) -> dict[date, dict[str, float]]:
    """Return the units of each currency to the euro, for each day later than `after`."""
    is_xml = b"<gesmes:Envelope" in data[:200]
    return {
        day: {code: _rate(cell, code, day) for code, cell in quotes if cell not in ("", "N/A")}
        for written, quotes in (_xml_days(data) if is_xml else _table_days(data))
        if (day := _day(written)) > after
    }


def _xml_days(data: bytes) -> Iterator[Quotes]:
    from lxml import etree

    try:
        root = etree.fromstring(data, etree.XMLParser(resolve_entities=False))
    except etree.XMLSyntaxError as error:
        raise BadInput("cut_off_file", "its XML is cut off or damaged. Get the whole file.") from error
    for day in root.iterfind(".//{*}Cube[@time]"):
        yield day.get("time"), ((quote.get("currency"), quote.get("rate", "")) for quote in day.iterfind("{*}Cube"))


def _table_days(data: bytes) -> Iterator[Quotes]:
    fields = {"day": "date"} | {code: code.lower() for code in currencies()}
    for row in find_rows(data, fields, {"day": "Date", "USD": "USD"})[1]:
        yield row.pop("day")[0], ((code, cells[0]) for code, cells in row.items() if cells)


def _day(written: str) -> date:
    try:
        day = date.fromisoformat(written[:10])
    except ValueError as error:
        raise BadInput("bad_date", f"{written[:40]!r} is no day like 2026-05-28. Use the bank's own file.") from error
    if day > datetime.now(UTC).date() + CLOCK_MARGIN:
        raise BadInput("bad_date", f"it has rates for {day}, which is in the future. Check the file and the clock.")
    return day


def _rate(written: str, code: str, day: date) -> float:
    try:
        rate = float(written.replace(",", "."))
    except ValueError:
        rate = 0
    if not 0 < rate < math.inf:
        raise BadInput("bad_number", f"{written[:40]!r}, for {code} on {day}, is no rate. Use the bank's own file.")
    return rate
