"""Lists the groups of columns that a merge takes together, with evidence and flags, from the best row that has them."""

from msgspec import Struct

from jobextract.schema import Row


class Part(Struct, frozen=True):
    """Columns that move together, and SQL that ranks a row's values for them as integers. Higher wins.

    Among a posting's versions since its latest whole one, only `grade` counts, then the latest.
    Among a job's postings `grade` and `better` count, then see `assemble`, and `tie` last.
    """

    columns: tuple[str, ...]
    grade: str
    better: str = "0"
    tie: str = "0"
    words: tuple[str, ...] = ()  # further names under which evidence and flags refer to it


def _part(columns: str, grade: str | None = None, better: str = "0", tie: str = "0", words: str = "") -> Part:
    names = tuple(columns.split())
    return Part(names, grade or f"{names[0]} IS NOT NULL", better, tie, tuple(words.split()))


PARTS = (
    _part(
        "source dataset source_id board url url_raw fetched_from fetched_at raw_file raw_position", "url IS NOT NULL"
    ),
    _part("title title_clean title_en", tie="names_employer", words="several_roles"),
    _part("role other_role is_tech", "(role IS NOT NULL)::INT + (other_role IS NOT NULL OR role IS NOT NULL)::INT"),
    _part(
        "isco_code isco_name esco_code soc_code occupation_confidence occupation_raw",
        "coalesce(isco_code, soc_code, occupation_raw) IS NOT NULL",
        better="coalesce(occupation_confidence = 1, false)::INT * 5 + coalesce(len(isco_code), 0)",
        words="occupation",
    ),
    _part(
        "description description_html language description_quality summary tasks skills skills_optional skills_raw "
        "soft_skills soft_skill_categories benefits benefit_categories",
        "CASE WHEN text_shingles = 0 THEN 0 WHEN description_quality IN ('wall', 'missing') THEN 1 "
        "WHEN description_quality = 'truncated' THEN 2 ELSE 3 END",
        better="(text_shingles >= 60)::INT + (description_quality = 'clean')::INT",
        tie="text_shingles",
        words="cut_off derive text",
    ),
    _part("company company_id", better="NOT list_contains(flags, 'agency')", tie="names_employer", words="agency"),
    _part(
        "location_raw city region region_code country latitude longitude locations",
        "location_raw IS NOT NULL OR country IS NOT NULL",
        better="(city IS NOT NULL)::INT * 4 + (region IS NOT NULL)::INT * 2 + (country IS NOT NULL)::INT",
        words="location place",
    ),
    _part(
        " ".join(name for name in Row.__struct_fields__ if name.startswith("salary_")),
        "CASE WHEN coalesce(salary_min, salary_max) IS NULL THEN (salary_raw IS NOT NULL)::INT "
        "WHEN salary_is_estimate THEN 2 ELSE 3 END",
        better="salary_annual_min IS NOT NULL OR salary_annual_max IS NOT NULL",
        words="salary pay",
    ),
    _part("work_mode remote_countries"),
    _part("employment_types", "len(employment_types) > 0"),
    _part(
        "hours_per_week_min hours_per_week_max",
        "coalesce(hours_per_week_min, hours_per_week_max) IS NOT NULL",
        words="hours",
    ),
    _part("licences", "len(licences) > 0"),
    _part("posted_at", better="DATE '2100-01-01' - posted_at", words="posted"),  # a job dates from its first ad
    _part("expires_at", better="expires_at - DATE '1970-01-01'", words="expires deadline"),
    _part("seniority seniority_raw", "(seniority IS NOT NULL)::INT * 2 + (seniority_raw IS NOT NULL)::INT"),
    _part(
        "experience_years_min experience_years_max experience_raw",
        "(coalesce(experience_years_min, experience_years_max) IS NOT NULL)::INT * 2 "
        "+ (experience_raw IS NOT NULL)::INT",
        words="experience years",
    ),
    _part("education education_raw", "(education IS NOT NULL)::INT * 2 + (education_raw IS NOT NULL)::INT"),
    _part("languages languages_required languages_raw", "len(languages) > 0"),
    _part("extra", "cardinality(extra) > 0"),
    _part("sponsor_matches", "0"),
    *map(_part, ("apply_url", "requisition_id", "attribution", "visa_sponsorship visa_confidence")),
    *(_part(f"company_{fact}") for fact in ("website", "logo", "industry", "size", "stage")),
)

PART_OF = {name: number for number, part in enumerate(PARTS) for name in (*part.columns, *part.words)}


def part_of(name: str) -> int:
    """Return the number of the part that an evidence field or a flag is about, else 0."""
    words = name.split("_")
    return next((PART_OF[key] for key in (name, "_".join(words[:2]), *words) if key in PART_OF), 0)
