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
    """A filter: its test of a column of `facts`, and its help text."""

    column: str
    kind: Kind
    help: str


class Filters(TypedDict, total=False):
    """The keywords that choose jobs. A job must pass all of them, and an unknown value passes none."""

    role: Of[Values, Filter("role", "any", "Only these roles: backend, data scientist.")]
    isco: Of[Values, Filter("isco_groups", "any", "Only these ISCO-08 groups, at any level: 2512, 25.")]
    esco: Of[Values, Filter("esco_code", "any", "Only these ESCO occupations: 2512.4.")]
    soc: Of[Values, Filter("soc_code", "any", "Only these US SOC occupations: 15-1252.")]
    skills: Of[Values, Filter("skills", "all", "Only jobs that name all these skills: SQL, k8s.")]
    country: Of[Values, Filter("country", "any", "Only these countries: DE, Austria.")]
    region: Of[Values, Filter("regions", "any", "Only jobs with a place in these states, provinces or regions.")]
    city: Of[Values, Filter("cities", "any", "Only jobs with a place in a city of these names.")]
    place: Of[Values, Filter("place", "any", "Only these cities, not their namesakes: Cambridge, England, GB.")]
    company_id: Of[Values, Filter("company_id", "any", "Only these employers, by id or name.")]
    seniority: Of[Values, Filter("seniority", "any", "Only these levels: intern, junior.")]
    work_mode: Of[Values, Filter("work_mode", "any", "Only onsite, hybrid or remote jobs.")]
    employment_type: Of[Values, Filter("employment_types", "any", "Only these types: full_time, contract.")]
    experience: Of[Values, Filter("experience", "any", "Only jobs that ask for 0, 1-2, 3-4, 5-7 or 8+ years.")]
    persona: Of[Values, Filter("personas", "any", "Only jobs for a junior, senior, remote or career_changer.")]
    without_language: Of[
        Values, Filter("languages_needed", "none", "Only jobs that neither require nor are written in: nl, German.")
    ]
    source: Of[Values, Filter("sources", "any", "Only jobs with an ad from these sources: greenhouse, files.")]
    dataset: Of[Values, Filter("dataset", "any", "Only jobs of these data sets, as the `dataset` column names them.")]
    without_source: Of[Values, Filter("sources", "none", "Only jobs with no ad from these sources: adzuna, files.")]
    status: Of[Values, Filter("status", "any", "Only open, closed, expired or unknown jobs.")]
    live: Of[Flag, Filter("live", "is", "Only open jobs, and those of unknown status seen in the last 30 days.")]
    is_tech: Of[Flag, Filter("is_tech", "is", "Only technology roles, or only the others.")]
    tech: Of[Flag, Filter("is_tech", "is", "Only technology roles.")]
    sponsor: Of[Flag, Filter("sponsor", "is", "Only employers on a sponsor register, unless the ad says no.")]
    visa: Of[Flag, Filter("visa", "is", "Only ads that offer a visa, and the jobs of a registered sponsor.")]
    agency: Of[Flag, Filter("agency", "is", "Only ads placed by an agency, or only the others.")]
    posted_after: Of[Time, Filter("posted_at", "since", "Only jobs posted on this day or later: 2026-03-31, 7d.")]
    posted_before: Of[Time, Filter("posted_at", "before", "Only jobs posted before this day.")]
    new_since: Of[Time, Filter("found_at", "since", "Only jobs first seen since: 2026-03-31, 12h, 7d or 2w.")]
    new_before: Of[Time, Filter("found_at", "before", "Only jobs first seen before this time.")]
    salary_min: Of[float | None, Filter("top_pay", "at_least", "Only jobs whose stated yearly pay reaches this.")]
    currency: Of[str | None, Filter("salary_currency", "currency", "The currency of pay figures and of salary_min.")]
    where: Of[str | None, Filter("", "sql", "Only rows that meet this SQL condition: salary_max > 50000.")]


FILTERS: dict[str, Filter] = {
    name: hint.__metadata__[0] for name, hint in get_type_hints(Filters, include_extras=True).items()
}
