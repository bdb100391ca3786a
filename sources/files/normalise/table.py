"""Converts a table's rows to postings."""

import os
import re
from datetime import datetime
from functools import lru_cache

import msgspec

from jobextract.normalise.dates import parse_datetime
from jobextract.schema import Posting
from jobextract.source import Json
from jobextract.util.errors import Skip

from ..cells import VALUES, flat_texts
from ..names import DOUBTFUL, is_personal
from ..reading.profile import Profile
from . import shapes, times
from .columns import JOINED, Choices, choose_columns
from .links import link_key
from .pay import PayReader
from .places import places, table_country
from .reader import Cells, RowReader
from .shapes import is_no_employer
from .text import TextReader

TEXT_FIELDS = (
    *("title", "url", "apply_url", "requisition_id", "company", "company_website", "company_logo", "company_industry"),
    *("company_size", "company_stage", "work_mode", "seniority", "experience", "education", "languages", "posted"),
    "expires",
)
HOURS = {"F": "full-time", "P": "part-time", "FT": "full-time", "PT": "part-time", "CT": "contract", "FL": "freelance"}
GLUED = re.compile(r"(?<=[a-z]{3})(?=[A-Z][a-z])(?!Time|Term)")
LEVELS = {"EN": "entry level", "MI": "mid level", "SE": "senior", "EX": "executive"}
TOTAL = VALUES.regex(r"(?:grand |sub)?totals?|{totals}|\(\d+ rows\)", re.I)

_parse_datetime = lru_cache(maxsize=64)(parse_datetime)


class Table:
    """Holds all that is decided once for a table. `options` are the user's, from the config and from the import."""

    def __init__(self, profile: Profile, options: Json, path: str) -> None:
        chosen = options.get("column", {})
        choices = choose_columns(profile, chosen, profile.options.get("column", {}))
        self.reader = RowReader(choices)
        self.text = TextReader(choices, joins_descriptions="description" in chosen)
        self.pay = PayReader(self.reader, choices, profile, options.get("pay_is_estimate"))
        self.text_fields = [field for field in TEXT_FIELDS if field in choices]
        self.has_mode_marks = "hybrid" in choices or "remote_share" in choices
        self.counts_months = any(choice.meaning.unit for choice in choices.get("experience", [])[:1])
        self.country = table_country(choices)
        self.day_first = profile.day_first
        if options.get("day_first") is not None:
            self.day_first = dict.fromkeys("./-", bool(options["day_first"]))
        self.fetched_at = parse_datetime(options.get("fetched_at")) or times.date_in_name(path, profile.part)
        sheet = "" if path.endswith(f"/{profile.part}") else profile.part or ""
        self.scope = f"{os.path.abspath(path)}\n{sheet}"  # noqa: PTH100 - not through links

        top = [column for column in profile.columns if len(column.path) == 1]
        counters = {column.name for column in top if shapes.is_counter(column)}
        self.not_of_the_ad = counters | {*self.reader.names.get("fetched_at", ())}
        used = {
            name for field, names in self.reader.names.items() for name in (names if field in JOINED else names[:1])
        }
        used |= {*self.text.descriptions, *self.reader.nested, *counters}
        self.not_extra = used | {column.name for column in top if is_personal(column.name)}
        self.notes = self._notes(choices, profile)

    def posting(self, row: Json, id_is_taken: bool, url_is_taken: bool) -> Posting:
        reader = self.reader
        cells = reader.cells(row)
        if not cells:
            raise Skip("empty_row")
        posting = Posting(**{field: reader.text(cells, field) for field in self.text_fields})  # type: ignore[arg-type]
        if not posting.company and TOTAL.fullmatch((posting.title or "").rstrip(":")):
            raise Skip("total_row")
        if posting.company and is_no_employer(posting.company):
            posting.company = None
        posting.source_id = (reader.text(cells, "id") or "").removesuffix(".0") or None
        posting.description = self.text.read(cells)
        posting.location = places(reader, cells)
        posting.country_hint = self.country
        posting.remote_guess = reader.flag(cells, "remote")
        if self.has_mode_marks and not posting.work_mode:
            posting.work_mode = self._marked_mode(cells)
        if self.counts_months and isinstance(posting.experience, str) and posting.experience.isdecimal():
            posting.experience += " months"
        if posting.seniority:
            posting.seniority = LEVELS.get(posting.seniority, posting.seniority)
        posting.remote_in = reader.texts(cells, "remote_in")
        posting.employment_type = [_type_label(label) for label in reader.texts(cells, "employment_type")]
        posting.skills = reader.texts(cells, "skills")
        posting.salary, posting.salary_is_estimate = self.pay.read(cells)
        posting.posted = posting.posted or times.days_ago(reader.text(cells, "days_ago"))
        posting.day_first = self._is_day_first(posting.posted, posting.expires)
        posting.fetched_at = self._scrape_time(reader.text(cells, "fetched_at")) or self.fetched_at
        posting.extra = {name: _extra(cell) for name, cell in cells.items() if name not in self.not_extra}
        posting.identity = link_key(posting, url_is_taken) or self._identity(posting, cells, id_is_taken)
        return posting

    def _marked_mode(self, cells: Cells) -> str | None:
        if self.reader.flag(cells, "hybrid"):
            return "hybrid"
        return shapes.SHARES.get((self.reader.text(cells, "remote_share") or "").lower())

    def _is_day_first(self, *dates: object) -> bool | None:
        if self.day_first:
            for separator in filter(None, map(times.separator, dates)):
                return self.day_first.get(separator)
        return None

    def _scrape_time(self, written: str | None) -> datetime | None:
        return _parse_datetime(written, self._is_day_first(written)) if written else None

    def _identity(self, posting: Posting, cells: Cells, id_is_taken: bool) -> str:
        """Return what the row's id is made from if it has no address: its id within this file, else its cells."""
        if posting.source_id and not id_is_taken:  # a later copy may number other ads alike
            return f"{self.scope}\n{posting.source_id}\n{posting.title}\n{posting.company}"
        left_out = self.not_of_the_ad
        own = (cell for name, cell in cells.items() if name not in left_out and name not in self.reader.nested)
        return "\n".join([self.scope if posting.source_id else "", *sorted(flat_texts(list(own)))])

    def _notes(self, choices: Choices, profile: Profile) -> list[str]:
        taken = ", ".join(
            f"{field}={(' + ' if field in JOINED else ' or ').join(choice.column.name for choice in found)}"
            + " (by its values)" * (found[0].meaning.tier == DOUBTFUL)
            for field in sorted(choices, key=lambda field: field != "title")
            if (found := [choice for choice in choices[field] if choice.column.filled])
        )
        notes = [f"{'columns' if profile.has_header else 'no header; columns'}: {taken}"]
        if self.pay.looks_estimated:
            notes.append(
                "nearly every row has a pay figure that its text does not state, so they are taken as the board's "
                "estimates. If they are the employers' own, pass --no-pay-is-estimate."
            )
        dates = [v for f in ("posted", "expires", "fetched_at") for c in choices.get(f, []) for v in c.column.values]
        if unsure := next(
            (v for v in dates if (mark := times.separator(v)) in ("/", "-") and mark not in self.day_first), None
        ):
            notes.append(
                f"nothing shows whether {unsure!r} has the day or the month first, so each ad's country decides, or it "
                "gets no date. Say which with --day-first or --no-day-first."
            )
        is_relative = "days_ago" in choices or any(value.endswith(" ago") for value in map(str.lower, dates))
        if is_relative and not self.fetched_at and "fetched_at" not in choices:
            notes.append("dates such as '3 days ago' need the day of the scrape. Give it with --fetched-at.")
        return notes


@lru_cache(maxsize=256)
def _type_label(label: str) -> str:
    """Return the employment type's label, with the badges that a scraper ran together set apart: "Full timeRemote"."""
    return GLUED.sub(", ", label) if " " in label else HOURS.get(label, label)


def _extra(cell: object) -> str:
    if type(cell) is str:
        return cell
    if isinstance(cell, dict | list):
        return msgspec.json.encode(_impersonal(cell, 0), enc_hook=str).decode()
    return "".join(flat_texts(cell))


def _impersonal(value: object, depth: int) -> object:
    if depth > 8:
        return None
    if isinstance(value, dict):
        return {str(key): _impersonal(item, depth + 1) for key, item in value.items() if not is_personal(str(key))}
    if isinstance(value, list):
        return [_impersonal(item, depth + 1) for item in value]
    return value.encode(errors="ignore").decode() if isinstance(value, str) else value
