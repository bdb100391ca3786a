"""Defines what a user can say about files."""

import codecs
from datetime import datetime
from typing import Annotated as Doc
from typing import get_args

from jobextract.schema import Period
from jobextract.source import Json, Settings

from .names import fields

# The table's own names for fields that are named otherwise here.
ALIASES = {
    "source_id": "id",
    "posted_at": "posted",
    "expires_at": "expires",
    "location_raw": "location",
    "salary_raw": "salary",
    "employment_types": "employment_type",
    "remote_countries": "remote_in",
}


class FileSettings(Settings, kw_only=True):
    column: Doc[dict[str, str], "Take this column, by name or number, for a field: title=Stelle."] = {}
    dataset: Doc[
        str | None, "The data set that the ads belong to.  [default: one for all tables with the same columns]"
    ] = None
    country: Doc[str | None, "The country of the ads that name none: DE, Austria."] = None
    currency: Doc[str | None, "The currency of amounts that name none: EUR."] = None
    period: Doc[str | None, "The period of amounts that name none: hour, day, week, fortnight, month or year."] = None
    fetched_at: Doc[str | None, "When the ads were scraped, if the rows do not say: 2026-03-31."] = None
    pay_is_estimate: Doc[bool | None, "The pay figures are a board's guesses, or they are not."] = None
    day_first: Doc[bool | None, "03/04/2026 is the 3rd of April, or the 4th of March."] = None
    markup_only: Doc[bool | None, "Of pages, read only schema.org markup. Faster, but half of all ads have none."] = (
        None
    )
    encoding: Doc[str | None, "The encoding of text tables, if it is guessed wrongly: cp1250."] = None

    def __post_init__(self) -> None:
        for field in self.column:
            if ALIASES.get(field, field) not in fields():
                raise ValueError(f"`column` cannot set {field!r}. It can set: {', '.join(fields())}")
        self._check_context()
        try:
            if self.fetched_at:
                datetime.fromisoformat(self.fetched_at)
        except ValueError:
            raise ValueError("`fetched_at` must be a date such as 2026-03-31, with or without a time") from None
        try:
            if self.encoding:
                "".encode(codecs.lookup(self.encoding).name)
        except LookupError:
            raise ValueError(f"`encoding` must be one such as utf-8 or cp1252, not {self.encoding!r}") from None

    def _check_context(self) -> None:
        if self.period is not None and self.period not in get_args(Period):
            raise ValueError(f"`period` must be one of {', '.join(get_args(Period))}, not {self.period!r}")
        if self.dataset is not None and not (self.dataset.strip() and self.dataset.isprintable()):
            raise ValueError("`dataset` must be a name on one line, such as spring-survey")
        if self.currency is not None:
            from babel.numbers import is_currency

            if not is_currency(self.currency.upper()):
                raise ValueError(f"`currency` must be an ISO code such as EUR, not {self.currency!r}")
        if self.country is not None:
            from jobextract.normalise.place import country_code

            if not country_code(self.country):
                raise ValueError(f"`country` must be a country's name or code, such as DE, not {self.country!r}")


def merged_options(earlier: Json, later: Json) -> Json:
    merged = earlier | later
    if "column" in merged:
        merged["column"] = (earlier.get("column") or {}) | later.get("column", {})
    return merged
