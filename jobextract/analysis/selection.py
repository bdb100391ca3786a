"""The filters, each a test of one column of `facts`."""

from typing import Any, Literal

from msgspec import Struct, structs

from jobextract.analysis.facts import LISTS
from jobextract.workspace.database import quoted

Values = str | list[str]
Test = Literal["any", "all", "none", "is"]

TESTS: dict[str, tuple[str, Test]] = {
    "role": ("role", "any"),
    "country": ("country", "any"),
    "region": ("region", "any"),
    "city": ("city", "any"),
    "seniority": ("seniority", "any"),
    "work_mode": ("work_mode", "any"),
    "employment_type": ("employment_types", "any"),
    "company_id": ("company_id", "any"),
    "experience": ("experience", "any"),
    "persona": ("personas", "any"),
    "skills": ("skills", "all"),
    "without_language": ("languages_needed", "none"),
    "sponsor": ("sponsor", "is"),
    "is_tech": ("is_tech", "is"),
    "live": ("live", "is"),
}


class Selection(Struct, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    """Which jobs count. Values are exactly the table's; a job whose value is unknown passes no test of it.

    >>> Selection(country=["DE", "AT"], skills="SQL").condition()
    "country IN ('DE', 'AT') AND list_contains(skills, 'SQL')"
    """

    role: Values = []
    country: Values = []
    region: Values = []
    city: Values = []
    seniority: Values = []
    work_mode: Values = []
    employment_type: Values = []
    company_id: Values = []
    experience: Values = []
    persona: Values = []
    skills: Values = []
    without_language: Values = []
    sponsor: bool | None = None
    is_tech: bool | None = None
    live: bool | None = None
    currency: str | None = None  # chooses no jobs, only whose pay is compared; by default the commonest

    def condition(self) -> str:
        """SQL over `facts`."""
        given = {name: value for name, value in structs.asdict(self).items() if value not in (None, "", [])}
        return " AND ".join(_sql(*TESTS[name], value) for name, value in given.items() if name in TESTS) or "true"


def literals(values: list[str]) -> str:
    return ", ".join(quoted(value.replace("\0", "\ufffd")) for value in values)  # SQL text ends at a NUL


def _sql(column: str, test: Test, value: Any) -> str:
    if test == "is":
        return f"{column} = {bool(value)}"
    values = [value] if isinstance(value, str) else value
    if column not in LISTS:
        return f"{column} IN ({literals(values)})"
    if test == "all":  # list_has_all takes nine times as long
        return " AND ".join(f"list_contains({column}, {literals([each])})" for each in values)
    return f"{'NOT ' if test == 'none' else ''}list_has_any({column}, [{literals(values)}])"
