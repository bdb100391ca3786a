"""Reads the contents of each reference file: sponsors, wages, exchange rates or boards."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from contextlib import suppress
from datetime import date, datetime

from msgspec import Struct

from jobextract.reference.rates import read_rates
from jobextract.reference.table_reader import Row, find_rows
from jobextract.util.errors import BadInput

NAME = r"(?:organi[sz]ation|organisatie|employer|company|sponsor)(?:petitioner)?(?:name)?|name|naam"
PERCENTILES = {"p10": "apct10", "p25": "apct25", "p50": "amedian", "p75": "apct75", "p90": "apct90"}
WHOLE_NUMBER = re.compile(r"\$? ?(\d{1,3}(?:[,. ']\d{3})+|\d{1,12})(?:[.,]\d\d?)?(?: ?(?:\$|USD))?")
WITH_EXPONENT = re.compile(r"\d(?:[.,]\d+)?[Ee]\+?0?\d")
LICENCE_ENDED = re.compile(r"revoked|suspended|surrendered|expired|inactive", re.IGNORECASE)
UPDATED = re.compile(r"last updated on (\d\d? [A-Z][a-z]+ \d{4})")


class Sponsor(Struct, frozen=True, array_like=True, gc=False):
    name: str
    number: str | None = None
    note: str = ""  # what the entry amounts to: routes, or petitions
    approved: int = 0  # petitions


class Wages(Struct, frozen=True):
    """An occupation's annual wages in US dollars. A percentile is None where BLS withholds it, as it does high ones."""

    title: str
    soc_code: str
    year: int | None
    p10: int | None
    p25: int | None
    p50: int | None
    p75: int | None
    p90: int | None


class Board(Struct, frozen=True, gc=False):
    employer: str
    system: str
    url: str


class Contents(Struct):
    boards: list[Board] = []
    sponsors: list[Sponsor] = []
    wages: list[Wages] = []
    rate_days: list[str] = []
    date: str | None = None  # as far as the file itself says: a day, or a year
    years: list[int] = []  # of petitions


def read_contents(name: str, data: bytes) -> Contents:
    contents = READERS[name](data)
    if not (contents.sponsors or contents.wages or contents.rate_days or contents.boards):
        raise BadInput("empty_file", "its table has no entries. Check that it is the right file.")
    return contents


def _ind(data: bytes) -> Contents:
    fields = {"name": NAME, "number": r"kvk.*|.*chamberofcommerce.*"}
    caption, rows = find_rows(data, fields, {"name": "Organisation", "number": "KVK number"})
    sponsors = (
        Sponsor(name.replace('""', '"'), _kvk(_cell(row, "number")), "recognised sponsor")
        for row in rows
        if (name := _cell(row, "name"))
    )
    contents = Contents(sponsors=list(dict.fromkeys(sponsors)))
    if updated := UPDATED.search(" ".join(caption.split())):
        with suppress(ValueError):
            contents.date = datetime.strptime(updated[1], "%d %B %Y").date().isoformat()  # noqa: DTZ007
    return contents


def _kvk(cell: str) -> str | None:
    """Return a KvK number with eight digits, also where a spreadsheet has dropped the leading zeros."""
    if WITH_EXPONENT.fullmatch(cell):
        raise BadInput("bad_number", f"a spreadsheet has rounded the KvK number {cell}. Save that column as text.")
    number = _whole_number(cell.lstrip("'=").strip('"'))
    return f"{number:08}" if number else None


def _uk(data: bytes) -> Contents:
    """Read the usual layout, or that of June 2026, which has other headings, a licence number and a status."""
    fields = {
        "name": NAME,
        "rating": r"(?:type|tier)(?:and)?rating",
        "route": r"routes?|subtier|migrantclassification",
        "number": r"(?:sponsor)?licencenumber",
        "status": r"(?:sponsor)?status",
    }
    _, rows = find_rows(data, fields, {"name": "Organisation Name", "route": "Route"})
    routes: dict[tuple[str, str | None], dict[str, None]] = defaultdict(dict)
    for row in rows:
        if (name := _cell(row, "name")) and not LICENCE_ENDED.search(_cell(row, "status")):
            route = _cell(row, "route") + " (B rating)" * ("B rating" in _cell(row, "rating"))
            routes[name, _cell(row, "number") or None][route] = None
    return Contents(sponsors=[Sponsor(*key, f"licensed for {', '.join(its)}") for key, its in routes.items()])


def _h1b(data: bytes) -> Contents:
    fields = {"name": NAME, "year": r"fiscalyear", "approved": r".*approvals?"}
    _, rows = find_rows(data, fields, {"name": "Employer", "year": "Fiscal Year", "approved": "Initial Approvals"})
    approved = Counter[tuple[str, int]]()
    for row in rows:
        if (name := _cell(row, "name")) and (year := _whole_number(_cell(row, "year"))):
            approved[name, year] += sum(_figure(cell, name) or 0 for cell in row["approved"])
    years = sorted({year for _, year in approved})
    sponsors = [Sponsor(name, None, f"{count:,} approved in {year}", count) for (name, year), count in approved.items()]
    return Contents(sponsors=sponsors, years=years, date=str(years[-1]) if years else None)


def _oews(data: bytes) -> Contents:
    fields = {"code": "occcode", "title": "occtitle", "area": "area", "industry": "naics", **PERCENTILES}
    caption, rows = find_rows(data, fields, {"code": "OCC_CODE", "title": "OCC_TITLE", "p50": "A_MEDIAN"})
    wages = {}
    for row in rows:
        is_national = _whole_number(_cell(row, "area")) in (None, 99) and not _cell(row, "industry").strip("0.")
        if is_national and re.fullmatch(r"\d\d-\d{4}", code := _cell(row, "code")):
            figures = {field: _figure(_cell(row, field), code) for field in PERCENTILES}
            wages[code] = Wages(_cell(row, "title"), code, None, **figures)
    return Contents(wages=list(wages.values()), date=date_in_name(caption))


def _ecb(data: bytes) -> Contents:
    days = sorted(map(str, read_rates(data)))
    return Contents(rate_days=days, date=max(days, default=None))


def date_in_name(name: str) -> str | None:
    """Return the day or survey year in a file's name.

    >>> date_in_name("2026-07-24_Workers.csv"), date_in_name("national_M2024_dl.xlsx"), date_in_name("2026-19-01")
    ('2026-07-24', '2024', None)
    """
    if day := re.search(r"(?<!\d)(20\d\d)[-_.]?(\d\d)[-_.]?(\d\d)(?!\d)", name):
        with suppress(ValueError):
            return date(*map(int, day.groups())).isoformat()
    year = re.search(r"(?:_M20|oesm)(\d\d)(?!\d)", name)
    return year and f"20{year[1]}"


def _cell(row: Row, field: str) -> str:
    return row[field][0] if row[field] else ""


def _figure(cell: str, row_name: str) -> int | None:
    """Return a cell's number, or None for a blank or a withheld figure: "#", "*", ">=239,200"."""
    if cell.startswith((">", "≥")) or not any(map(str.isdigit, cell)):
        return None
    if (figure := _whole_number(cell)) is None:
        raise BadInput("bad_number", f"{cell[:40]!r}, in the row of {row_name[:80]}, is no plain number. Fix it.")
    return figure


def _whole_number(cell: str) -> int | None:
    if WITH_EXPONENT.fullmatch(cell):
        return round(float(cell.replace(",", ".")))
    found = WHOLE_NUMBER.fullmatch(cell)
    return int(re.sub(r"\D", "", found[1])) if found else None


def _boards(data: bytes) -> Contents:
    _, rows = find_rows(
        data, {"name": NAME, "system": "ats|service", "url": "url"}, {"name": "name", "system": "ats", "url": "url"}
    )
    boards = (Board(_cell(row, "name"), _cell(row, "system"), _cell(row, "url")) for row in rows)
    return Contents(boards=[board for board in boards if board.employer and board.url])


READERS: dict[str, Callable[[bytes], Contents]] = {
    "nl-ind": _ind,
    "uk-sponsors": _uk,
    "us-h1b": _h1b,
    "bls-oews": _oews,
    "ecb": _ecb,
    "boards": _boards,
}
