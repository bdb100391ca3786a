"""Converts a table's rows to postings."""

import hashlib
import os
import re
from datetime import datetime
from functools import lru_cache

import msgspec
from msgspec.structs import replace

from jobextract.normalise.dates import parse_datetime
from jobextract.normalise.place.hints import url_country
from jobextract.schema import Posting
from jobextract.source import Json
from jobextract.util.errors import Skip

from ..cells import VALUES, flat_texts
from ..names import is_personal
from ..reading.profile import Profile
from ..settings import ALIASES
from . import notes, shapes, times
from .columns import JOINED, Choices, choose_columns
from .context import table_country, usual_host_country, with_pay
from .employers import EmployerReader
from .gaps import fill_gaps
from .given import given_context
from .links import link_key
from .pay import PayReader
from .places import places
from .reader import Cells, RowReader
from .repeats import Repeats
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
        choices = fill_gaps(profile, choices, {ALIASES.get(field, field) for field in chosen})
        self.reader = RowReader(choices)
        self.dataset = options.get("dataset") or _dataset(profile)
        context = given_context(options)
        context = replace(context, country=context.country or table_country(profile, choices))
        self.country = context.country.value if context.country else None
        self.hosts = {None, self.country, usual_host_country(choices)}
        self.repeats = Repeats(choices)
        self.employers = EmployerReader(self.reader, choices, "company" in chosen)
        self.text = TextReader(choices, joins_descriptions="description" in chosen)
        self.pay = PayReader(self.reader, choices, profile, options.get("pay_is_estimate"), self.country)
        self.context = with_pay(context, self.pay.amounts)
        self.text_fields = [field for field in TEXT_FIELDS if field in choices]
        is_export = any(column.name == "occupation_confidence" for column in profile.columns)  # of our model's codes
        self.scheme = None if is_export else next(iter(self.reader.names.get("occupation", ())), None)
        self.has_mode_marks = "hybrid" in choices or "remote_share" in choices
        self.counts_months = any(choice.meaning.unit for choice in choices.get("experience", [])[:1])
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
        self.not_extra = used | {column.name for column in top if any(map(is_personal, [column.name, *column.labels]))}
        self.lower_header = profile.lower_header
        self.notes = self._notes(choices, profile, bool(self.fetched_at))

    def posting(self, row: Json, id_is_taken: bool, url_is_taken: bool) -> Posting:
        reader = self.reader
        cells = reader.cells(row)
        if not cells:
            raise Skip("empty_row")
        if self.lower_header and [text for cell in row.values() if (text := str(cell).strip())] == self.lower_header:
            raise Skip("repeated_header")
        posting = Posting(**{field: reader.text(cells, field) for field in self.text_fields})  # type: ignore[arg-type]
        if not posting.company and TOTAL.fullmatch((posting.title or "").rstrip(":")):
            raise Skip("total_row")
        if posting.company and is_no_employer(posting.company):
            posting.company = None
        posting.source_id = (reader.text(cells, "id") or "").removesuffix(".0") or None
        posting.location = places(reader, cells)
        # Ids hash the title, employer and place as their own columns give them. Corrections come afterwards.
        posting.identity = link_key(posting, url_is_taken) or self._identity(posting, cells, id_is_taken)
        own = self.repeats.remove_from(cells) if self.repeats.names else cells
        posting.description = self.text.read(own)
        posting.description_is_excerpt = self.text.is_excerpt(own)
        self.employers.correct(posting, cells)
        if "other_location" in reader.names:
            posting.location = places(reader, cells, "other_location")
        posting.dataset, posting.country_hint, posting.context = self.dataset, self.country, self.context
        if self.country and url_country(posting.url) not in self.hosts:  # as in a later part of a joined file
            posting.context = replace(self.context, country=None)
        posting.remote_guess = reader.flag(cells, "remote")
        if self.has_mode_marks and not posting.work_mode:
            posting.work_mode = self._marked_mode(cells)
        if self.counts_months and isinstance(posting.experience, str) and posting.experience.isdecimal():
            posting.experience += " months"
        if posting.seniority:
            posting.seniority = LEVELS.get(posting.seniority, posting.seniority)
        if self.scheme and (code := reader.text(cells, "occupation")):
            posting.occupation = f"{self.scheme}: {code}"
        posting.remote_in = reader.texts(cells, "remote_in")
        posting.employment_type = [_type_label(label) for label in reader.texts(cells, "employment_type")]
        posting.skills = reader.texts(own, "skills")
        posting.salary, posting.salary_is_estimate = self.pay.read(cells)
        posting.posted = posting.posted or times.days_ago(reader.text(cells, "days_ago"))
        posting.day_first = self._is_day_first(posting.posted, posting.expires)
        posting.fetched_at = self._scrape_time(reader.text(cells, "fetched_at")) or self.fetched_at
        posting.extra = {name: _extra(cell) for name, cell in cells.items() if name not in self.not_extra}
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

    def _notes(self, choices: Choices, profile: Profile, has_scrape_time: bool) -> list[str]:
        found = [notes.columns_note(choices, profile)]
        found.append(notes.context_note(self.context, self.dataset, self.pay.amounts, self.pay.unit))
        if why := self.pay.why_estimated:
            found.append(
                f"{why}, so they are taken as the board's estimates. If they are the employers' own, pass "
                "--no-pay-is-estimate."
            )
        if self.repeats.names:
            found.append(
                f"unrelated employers' ads share the same words in {' and '.join(map(repr, self.repeats.names))}, so "
                "those are taken as the site's and left out."
            )
        if self.text.has_only_excerpts:
            found.append(
                f"many of the texts in {' and '.join(map(repr, self.text.longest_excerpts))} are cut short, so "
                "shares of skills and the like leave those ads out. Whole texts would give more."
            )
        return [
            *found,
            *notes.unusable_notes(choices, self.country),
            *notes.date_notes(choices, self.day_first, has_scrape_time),
        ]


def _dataset(profile: Profile) -> str:
    """Return a name that all tables with the same columns share, in any order and with or without row numbers."""
    names = {column.path[0] for column in profile.columns if not (column.is_late or shapes.is_counter(column))}
    return "table-" + hashlib.sha256("\n".join(sorted(names)).encode(errors="replace")).hexdigest()[:8]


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
