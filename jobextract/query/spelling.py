"""Turns filters as people type them into the table's own values: "Deutschland" into DE, "k8s" into Kubernetes."""

import re
import sys
from collections.abc import Iterator, Mapping
from datetime import UTC, date, datetime, timedelta
from typing import Annotated, Any, cast, get_args

import msgspec
from duckdb import DuckDBPyRelation

from jobextract.lexicon import fold
from jobextract.query.facts import EXPERIENCE_BANDS, LISTS, PERSONAS
from jobextract.query.filters import FILTERS, VALUE_KINDS, Filters
from jobextract.schema.values import EmploymentType, Seniority, Status, WorkMode
from jobextract.util.errors import UsageError
from jobextract.util.progress import log
from jobextract.util.wording import did_you_mean

Unmatched = dict[str, list[str]]  # by filter, the typed values that no job has

FEW = 12  # a warning lists a column's values if there are at most so many
TIME_AGO = re.compile(r"(\d{1,5}) ?([hdw])")
HOURS = {"h": 1, "d": 24, "w": 7 * 24}
TYPES: dict[str, Any] = dict.fromkeys(VALUE_KINDS, str | list[str]) | {
    "is": bool,
    "at_least": Annotated[float, msgspec.Meta(ge=0, le=sys.float_info.max)],
    "currency": Annotated[str, msgspec.Meta(pattern=r"^[A-Za-z]{3}\Z")],
}
EXPECTED = {
    "is": "Give true or false",
    "at_least": "Give a number of 0 or more, such as 50000",
    "currency": "Give a code of three letters, such as EUR",
}
CHOICES = {
    "seniority": get_args(Seniority),
    "work_mode": get_args(WorkMode),
    "employment_type": get_args(EmploymentType),
    "status": get_args(Status),
    "experience": tuple(EXPERIENCE_BANDS),
    "persona": tuple(PERSONAS),
}
# The filters with a fixed set of values, outside which a value is an error, and the hint for each.
FIXED_SETS = {name: f"Give any of {', '.join(choices)}." for name, choices in CHOICES.items()} | {
    "country": "Give a name, or an ISO code such as DE.",
    "without_language": "Give an English name, or an ISO code such as nl.",
}


class FilterError(UsageError):
    """A filter's name or value cannot be read."""

    def __init__(self, name: str, cause: str) -> None:
        super().__init__(f"{name}: {cause}")
        self.name = name


class Speller:
    """Spells filters for one table, and caches its distinct values. Threads may share it, each with its own `facts`."""

    def __init__(self, vocabulary_folder: str | None = None) -> None:
        self._vocabulary = vocabulary_folder
        self._values: dict[str, dict[str, list[str]]] = {}

    def spell(self, typed: Mapping[str, Any], facts: DuckDBPyRelation) -> tuple[Filters, Unmatched]:
        """Return the filters in the table's spelling, without the empty ones, and the values that no job has."""
        filters, unmatched = checked_filters(typed), Unmatched()
        for name, texts in filters.items():
            if FILTERS[name].kind in VALUE_KINDS:
                filters[name], unknown = self._spell_values(name, texts, self._distinct(name, facts))
                if unknown:
                    unmatched[name] = unknown
        return cast(Filters, {name: value for name, value in filters.items() if value != []}), unmatched

    def spell_and_warn(self, typed: Mapping[str, Any], facts: DuckDBPyRelation) -> Filters:
        """Return the filters in the table's spelling, and log a warning for each value that no job has."""
        filters, unmatched = self.spell(typed, facts)
        for name, values in unmatched.items():
            known = sorted(spellings[0] for spellings in self._distinct(name, facts).values())
            listed = f" It holds: {', '.join(known)}." if 0 < len(known) <= FEW else ""
            for value in values:
                log.warning("No job has %r in `%s`.%s", value, name, did_you_mean(value, known) or listed)
        return filters

    def _spell_values(self, name: str, texts: list[str], known: dict[str, list[str]]) -> tuple[list[str], list[str]]:
        values, unknown = [], []
        parts = (part.strip() for text in texts for part in ([text] if _key(text) in known else text.split(",")))
        for part in dict.fromkeys(filter(None, parts)):
            found = known.get(_key(part))
            meanings = [] if found else [meaning for meaning in self._meanings(name, part) if meaning]
            found = found or next((known[key] for key in map(_key, meanings) if key in known), None)
            if found:
                values += [part] if part in found else found[:1] if FILTERS[name].kind == "all" else found
                continue
            if name in FIXED_SETS and not meanings:
                raise FilterError(name, f"{part!r:.60} is not known. {FIXED_SETS[name]}")
            values.append(meanings[0] if name in FIXED_SETS else part)
            if FILTERS[name].kind != "none":  # having no job to leave out is no mistake
                unknown.append(part)
        return values, unknown

    def _distinct(self, name: str, facts: DuckDBPyRelation) -> dict[str, list[str]]:
        """Return the values of the filter's column by their key, the commonest spelling first."""
        if name not in self._values:
            column = FILTERS[name].column
            values = facts.select(f"unnest({column}) AS value" if column in LISTS else f"{column} AS value")
            counted = values.filter("value != ''").aggregate("value, count(*) AS jobs").order("jobs DESC, value")
            known: dict[str, list[str]] = {}
            for value, _ in counted.fetchall():
                known.setdefault(_key(value), []).append(value)
            self._values[name] = known
        return self._values[name]

    def _meanings(self, name: str, text: str) -> Iterator[str | None]:
        """Yield what the text could stand for, by the rules that fill the filter's column from an ad."""
        from jobextract import derive, normalise

        words, vocabulary = text.replace("_", " "), self._vocabulary
        yield from (choice for choice in CHOICES.get(name, ()) if _key(choice) == _key(text))
        if name == "country":
            from jobextract.normalise.place import country_code

            yield country_code(text) or country_code(text.upper())
        elif name in ("city", "region") and (place := normalise.parse_location(text)):
            yield getattr(place, name) if name == "city" or place.city in (None, place.region) else None
        elif name == "company_id":
            yield normalise.company_id(text)
        elif name == "role":
            yield from (role.id for role in derive.list_roles(vocabulary) if _key(role.name) == _key(text))
            yield from (found.value for found in [derive.find_role(words, None, vocabulary)] if found)
        elif name == "skills":
            yield from (found.value for found in derive.find_skills(text, None, vocabulary) if found.text == text)
        elif name == "seniority":
            yield from (found.value for found in [derive.find_seniority(words, words, vocabulary)] if found)
        elif name == "work_mode":
            yield from (found.value for found in [normalise.work_mode(label=words)] if found)
        elif name == "employment_type":
            yield from (found.value for found in normalise.employment_types(words))
        elif name == "without_language":
            from babel import Locale

            languages = Locale("en").languages.items()
            yield from (code for code, label in languages if len(code) == 2 and _key(text) in (code, _key(label)))


def checked_filters(typed: Mapping[str, Any]) -> dict[str, Any]:
    """Check each filter's name and type, and drop the empty ones. This needs no table."""
    filters = {}
    for name, given in typed.items():
        if name not in FILTERS:
            hint = did_you_mean(name, FILTERS) or f" The filters are: {', '.join(FILTERS)}."
            raise FilterError(name, f"There is no such filter.{hint}")
        if given is None or (isinstance(given, str) and not given.strip()):
            continue
        kind = FILTERS[name].kind
        try:
            value = msgspec.convert(
                str(given) if isinstance(given, date) else given, TYPES.get(kind, str), strict=False
            )
        except msgspec.ValidationError as error:
            raise FilterError(name, f"{given!r:.60} cannot be read. {EXPECTED.get(kind, error)}.") from None
        if kind in VALUE_KINDS:
            value = [value] if isinstance(value, str) else value
        elif kind in ("since", "before"):
            moment = _moment(name, value.strip())
            value = moment.date() if FILTERS[name].column == "posted_at" else moment
        filters[name] = value.upper() if kind == "currency" else value
    return filters


def time_span(text: str) -> timedelta | None:
    """Read a span such as 12h, 7d or 2w."""
    found = TIME_AGO.fullmatch(text.strip().lower())
    return timedelta(hours=int(found[1]) * HOURS[found[2]]) if found else None


def _moment(name: str, text: str) -> datetime:
    try:
        if (ago := time_span(text)) is not None:
            return datetime.now(UTC) - ago
        moment = datetime.fromisoformat(text)
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        raise FilterError(name, f"{text!r:.60} is no date. Write 2026-03-31, or a time ago: 12h, 7d or 2w.") from None


def _key(value: str) -> str:
    """Drop case, accents and separators. C, C# and C++ stay apart."""
    return re.sub(r"[\s_-]", "", fold(value))
