"""Defines every filter once. The command's options, the API's parameters and the manual's table are made from this."""

from collections.abc import Sequence
from datetime import date
from typing import Annotated as Of
from typing import Literal, NamedTuple, TypedDict, get_type_hints

Values = str | Sequence[str] | None
Flag = bool | None
Time = str | date | None

# any, all, none: how many of the given values a job must have. is: a truth value. since, before: the ends of a range.
Kind = Literal["any", "all", "none", "is", "since", "before", "at_least", "currency", "sql"]
VALUE_KINDS = ("any", "all", "none")


class Filter(NamedTuple):
    """How one filter tests a column of `facts`, and its help text."""

    column: str
    kind: Kind
    help: str


class Filters(TypedDict, total=False):
    """The keywords that choose jobs. A job must pass all of them, and an unknown value passes none."""

    role: Of[Values, Filter("role", "any", "Any of these roles: backend, data scientist.")]
    skills: Of[Values, Filter("skills", "all", "All of these skills: SQL, k8s.")]
    country: Of[Values, Filter("country", "any", "Any of these countries: DE, Austria.")]
    region: Of[Values, Filter("region", "any", "Any of these states, provinces or regions.")]
    city: Of[Values, Filter("city", "any", "Any of these cities, as the job's first place.")]
    company_id: Of[Values, Filter("company_id", "any", "Any of these employers, by id or name.")]
    seniority: Of[Values, Filter("seniority", "any", "Any of these levels: intern, junior.")]
    work_mode: Of[Values, Filter("work_mode", "any", "Any of onsite, hybrid and remote.")]
    employment_type: Of[Values, Filter("employment_types", "any", "Any of these types: full_time, contract.")]
    experience: Of[Values, Filter("experience", "any", "Asks for 0, 1-2, 3-4, 5-7 or 8+ years of experience.")]
    persona: Of[Values, Filter("personas", "any", "Suits any of junior, senior, remote and career_changer.")]
    without_language: Of[
        Values, Filter("languages_needed", "none", "Neither requires nor is written in these languages: nl, German.")
    ]
    source: Of[Values, Filter("sources", "any", "Has an ad from any of these sources: greenhouse, files.")]
    status: Of[Values, Filter("status", "any", "Any of open, closed, expired and unknown.")]
    live: Of[Flag, Filter("live", "is", "Is open, or of unknown status and seen in the last 30 days.")]
    is_tech: Of[Flag, Filter("is_tech", "is", "Has a technology role.")]
    tech: Of[Flag, Filter("is_tech", "is", "Has a technology role; the short name.")]
    sponsor: Of[Flag, Filter("sponsor", "is", "The employer is on a sponsor register, and the ad does not say no.")]
    posted_after: Of[Time, Filter("posted_at", "since", "Posted on this day or later: 2026-03-31, or 7d or 2w ago.")]
    posted_before: Of[Time, Filter("posted_at", "before", "Posted before this day.")]
    new_since: Of[Time, Filter("found_at", "since", "First seen at this time or later: 2026-03-31, or 12h or 7d ago.")]
    new_before: Of[Time, Filter("found_at", "before", "First seen before this time.")]
    salary_min: Of[float | None, Filter("top_pay", "at_least", "Stated yearly pay reaches this, in the currency.")]
    currency: Of[str | None, Filter("salary_currency", "currency", "Pay is compared in this, or else the commonest.")]
    where: Of[str | None, Filter("", "sql", "Meets this SQL condition: salary_max > 50000.")]


FILTERS: dict[str, Filter] = {
    name: hint.__metadata__[0] for name, hint in get_type_hints(Filters, include_extras=True).items()
}
