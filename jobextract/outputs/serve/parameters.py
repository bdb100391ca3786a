"""Each endpoint's parameters."""

from datetime import date
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from jobextract.analysis.selection import TESTS, Selection
from jobextract.schema.values import EmploymentType, Seniority, WorkMode

MOST_VALUES = 100


def _several(description: str) -> Any:
    return Field([], max_length=MOST_VALUES, description=f"{description} Repeat it, or use commas.")


def _split(values: list[str]) -> list[str]:
    return [part.strip().lower() for value in values for part in value.split(",") if part.strip()]


Name = Annotated[str, Field(max_length=2000)]
Commas = BeforeValidator(_split)
Window = Literal["7d", "30d", "90d", "365d"]
Currency = Annotated[str | None, Field(pattern="^[A-Za-z]{3}$")]


class Question(BaseModel):
    """A misspelt parameter is refused: ignoring it would answer another question."""

    model_config = ConfigDict(extra="forbid")

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, given: dict[str, Any]) -> dict[str, Any]:
        """As a form sends the fields left empty."""
        return {name: value for name, value in given.items() if value != ""}

    def selection(self, spellings: dict[str, dict[str, list[str]]]) -> tuple[Selection, dict[str, list[str]]]:
        """The filters in the table's spelling, and by filter the values that no job has."""
        filters = {name: value for name, value in self if name in TESTS}
        unmatched = {}
        for name in filters.keys() & spellings.keys():
            known = spellings[name]
            whole = (value.split(",") if value.strip().casefold() not in known else [value] for value in filters[name])
            typed = [part.strip() for parts in whole for part in parts if part.strip()]
            most = 1 if TESTS[name][1] == "all" else None
            filters[name] = [value for part in typed for value in known.get(part.casefold(), [part])[:most]]
            if unknown := [part for part in typed if part.casefold() not in known]:
                unmatched[name] = unknown
        currency = getattr(self, "currency", None)
        return Selection(**filters, currency=currency and currency.upper()), unmatched


class _OfMarket(Question):
    role: list[Name] = _several("A role's id or name, such as `backend`.")
    country: list[Name] = _several("An ISO code or an English name.")


class _OfKind(_OfMarket):
    city: list[Name] = _several("The English name.")
    seniority: Annotated[list[Seniority], Commas] = _several("The stated level.")


class JobsQuestion(_OfKind):
    q: str = Field("", max_length=200, description="Words that must all be in the ad. The best matches come first.")
    company_id: Annotated[list[Name], Commas] = _several("As in a job's row.")
    region: list[Name] = _several("A state, province or region.")
    work_mode: Annotated[list[WorkMode], Commas] = _several("Where the work is done.")
    employment_type: Annotated[list[EmploymentType], Commas] = _several("Any of these.")
    salary_min: float | None = Field(
        None, ge=0, le=1e15, description="Stated pay in `currency` reaches this much a year."
    )
    currency: Currency = Field(None, description="Of `salary_min`. By default the commonest among the jobs found.")
    posted_after: date | None = Field(None, description="Posted on this day or later.")
    skills: list[Name] = _several("All of these.")
    is_tech: bool | None = Field(None, description="The role is a technology one.")
    without_language: Annotated[list[Annotated[str, Field(pattern="^[a-z]{2}$")]], Commas] = _several(
        "ISO 639-1: the ad neither requires it nor is written in it."
    )
    sponsor: bool | None = Field(None, description="The employer is in a sponsor register and the ad does not refuse.")
    live: bool | None = Field(None, description="Open, or unknown and seen in the last 30 days.")
    page_size: int = Field(20, ge=1, le=200, description="Jobs in a page.")
    cursor: str = Field("", max_length=200, description="`meta.next_cursor` of the page before, with the same filters.")


class TrendsQuestion(_OfMarket):
    window: Window = Field("30d", description="The days that end at the newest ad.")
    limit: int = Field(50, ge=1, le=5000, description="Skills in the reply.")
    order_by: Literal["count", "share", "rank", "month_change", "year_change", "rank_change"] = Field(
        "count", description="The commonest, or the fastest rising, come first."
    )


class SignalsQuestion(Question):
    window: Window = Field("90d", description="The days that end at the newest ad.")


class BenchmarkQuestion(_OfKind):
    currency: Currency = Field(None, description="By default the commonest among the selected jobs.")
