"""Adds derived columns to `jobs`, so that filters and statistics share each rule about one job."""

from duckdb import DuckDBPyRelation

# A registered employer may still refuse to sponsor one job.
MAY_SPONSOR = "(len(sponsor_matches) > 0 AND visa_sponsorship IS DISTINCT FROM 'not_offered')"
EXPERIENCE_BANDS = {"0": 1, "1-2": 3, "3-4": 5, "5-7": 8, "8+": 1000}  # and the years at which the next one begins

ISCO_LEVELS = ("isco_major", "isco_submajor", "isco_minor", "isco_unit")
# Whose pay is an allowance or a student's wage, and so no part of pay figures unless a filter asks for them.
INTERNSHIPS = {
    "seniority": ["intern"],
    "employment_type": ["internship", "apprenticeship", "working_student", "volunteer"],
}

_IS_INTERNSHIP = " OR ".join(  # several times faster than list_has_any
    [f"seniority IN {INTERNSHIPS['seniority']}"]
    + [f"list_contains(employment_types, '{kind}')" for kind in INTERNSHIPS["employment_type"]]
)
_IS_SLIP = "(list_contains(flags, 'implausible_pay') OR list_contains(flags, 'pay_period_implausible'))"
_IS_USABLE = f"salary_currency IS NOT NULL AND {_IS_SLIP} IS NOT true"
_IS_STATED = f"{_IS_USABLE} AND salary_is_estimate IS NOT true"
_MIDPOINT = "(salary_annual_min + salary_annual_max) / 2"  # null for a one-sided figure
_DAY = "coalesce(posted_at, (first_seen AT TIME ZONE 'UTC')::DATE)"
_FULL_TEXT = "coalesce(description_quality IN ('clean', 'glued'), false)"

# The languages that the word lists cover. In any other, an ad's silence is only the rules' own.
_WORDING = "en de nl fr"
_REQUIREMENTS = f"{_WORDING} es sv pl"
_WORK_MODE = f"{_REQUIREMENTS} pt it"
_EDUCATION = f"{_REQUIREMENTS} pt it tr id vi ru uk ar zh ja ko th"


def _is_in(languages: str) -> str:
    return f"(language IS NULL OR language IN {tuple(languages.split())})"


def _is_read(languages: str) -> str:
    return f"({_FULL_TEXT} AND {_is_in(languages)})"


def place_key(prefix: str = "") -> str:
    """Return SQL for what tells a city from its namesakes: "Cambridge, Massachusetts, US"."""
    return f"CASE WHEN {prefix}city IS NOT NULL THEN concat_ws(', ', {prefix}city, {prefix}region, {prefix}country) END"


def of_every_place(first: str, each: str) -> str:
    """Return SQL for a list with a value for each of a job's places, which `each` reads from `spot`."""
    several = f"list_distinct([{each} FOR spot IN locations])"
    return f"CASE WHEN len(locations) > 1 THEN {several} WHEN {first} IS NULL THEN [] ELSE [{first}] END"


def _isco_level(digits: int) -> str:
    return f"CASE WHEN len(isco_code) >= {digits} THEN left(isco_code, {digits}) END"


PERSONAS = {
    "junior": "seniority IN ('intern', 'junior') OR (seniority IS NULL AND experience_years_min <= 1)",
    "senior": "seniority IN ('senior', 'lead') OR (seniority IS NULL AND experience_years_min >= 5)",
    "remote": "work_mode = 'remote'",
    "career_changer": f"""{_is_read(_REQUIREMENTS)}
        AND coalesce(seniority, 'junior') = 'junior'
        AND list_has_any(employment_types, ['internship', 'working_student', 'apprenticeship', 'volunteer']) IS NOT true
        AND coalesce(experience_years_min <= 1, seniority IS NOT NULL)
        AND coalesce(education, 'secondary') IN ('secondary', 'vocational')""",
}

FACTS = {
    "skills_read": _FULL_TEXT,  # tools have one name in every language
    "wording_read": _is_read(_WORDING),
    "requirements_read": _is_read(_REQUIREMENTS),
    "education_read": _is_read(_EDUCATION),
    "work_mode_read": _is_read(_WORK_MODE),
    "level_read": _is_in(_REQUIREMENTS),  # a level is stated in the title
    # The cluster of an interval. Ads that name no employer share one if they have one title, and its number is odd.
    "employer": "CASE WHEN company_id IS NULL THEN hash(lower(title)) | 1 ELSE hash(company_id) >> 1 << 1 END",
    "weight": "1.0::DOUBLE",  # `Market.weighted` replaces these two
    "stratum": "0",
    "is_internship": f"coalesce({_IS_INTERNSHIP}, false)",
    "pay": f"CASE WHEN {_IS_STATED} THEN {_MIDPOINT} END",
    "top_pay": f"CASE WHEN {_IS_STATED} THEN coalesce(salary_annual_max, salary_annual_min) END",
    "top_pay_eur": f"CASE WHEN {_IS_STATED} THEN coalesce(salary_annual_eur_max, salary_annual_eur_min) END",
    "estimated_pay": f"CASE WHEN {_IS_USABLE} AND salary_is_estimate THEN {_MIDPOINT} END",
    "pay_eur": "(salary_annual_eur_min + salary_annual_eur_max) / 2",
    "pay_problem": f"""CASE
        WHEN coalesce(salary_min, salary_max) IS NULL THEN 'no_pay'
        WHEN {_IS_SLIP} OR {_MIDPOINT} <= 0 THEN 'implausible'
        WHEN salary_min IS NULL OR salary_max IS NULL THEN 'one_sided'
        WHEN salary_currency IS NULL THEN 'no_currency'
        WHEN {_MIDPOINT} IS NULL THEN 'not_yearly' END""",
    "pay_disclosure": """CASE
        WHEN coalesce(salary_min, salary_max) IS NULL THEN 'none'
        WHEN salary_is_estimate THEN 'estimate'
        WHEN salary_min IS NULL OR salary_max IS NULL THEN 'one_sided'
        ELSE 'stated' END""",
    "isco_groups": "[left(isco_code, digits) FOR digits IN [1, 2, 3, 4] IF digits <= len(isco_code)]",
    **{name: _isco_level(digits) for digits, name in enumerate(ISCO_LEVELS, 1)},
    "day": _DAY,
    "found_at": "coalesce(first_seen, posted_at::TIMESTAMPTZ)",
    "month": f"strftime({_DAY}, '%Y-%m')",
    "quarter": f"year({_DAY}) || '-Q' || quarter({_DAY})",
    "year": f"year({_DAY})::VARCHAR",
    "agency": "coalesce(list_contains(flags, 'agency'), false)",
    "sponsor": f"coalesce({MAY_SPONSOR}, false)",
    "visa": f"coalesce({MAY_SPONSOR} OR visa_sponsorship = 'offered', false)",
    "languages_named": "list_distinct([need.code FOR need IN languages])",
    "cefr_levels": "list_distinct([need.level FOR need IN languages])",
    "language_levels": "list_distinct([need.code || ' ' || need.level FOR need IN languages])",
    # Null where nobody can tell, so that "does not need Dutch" leaves the job out.
    "languages_needed": f"""CASE WHEN {_FULL_TEXT} AND language IS NOT NULL
        THEN list_distinct(list_append(languages_required, language)) END""",
    "experience": "CASE {} END".format(
        " ".join(f"WHEN experience_years_min < {end} THEN '{band}'" for band, end in EXPERIENCE_BANDS.items())
    ),
    "place": of_every_place(place_key(), place_key("spot.")),
    "cities": of_every_place("city", "spot.city"),
    "regions": of_every_place("region", "spot.region"),
    "industry": "lower(trim(company_industry))",
    "personas": "list_filter([{}], lambda name: name IS NOT NULL)".format(
        ", ".join(f"CASE WHEN {rule} THEN '{name}' END" for name, rule in PERSONAS.items())
    ),
}

LISTS = frozenset(
    {"sources", "employment_types", "remote_countries", "skills", "skills_optional", "languages_required"}
    | {"soft_skills", "soft_skill_categories", "benefits", "benefit_categories", "licences"}
    | {"place", "cities", "regions"}
    | {"languages_named", "cefr_levels", "language_levels", "languages_needed", "personas", "isco_groups"}
)

# What only an ad's text can tell. Silence there is an answer, so a share divides by the jobs that have this fact.
FROM_TEXT = {
    column: fact
    for fact, columns in {
        "skills_read": "skills skills_optional skill_categories",
        "wording_read": "soft_skills soft_skill_categories benefits benefit_categories visa_sponsorship flags",
        "requirements_read": """languages_named languages_required cefr_levels language_levels experience licences
            personas""",
        "education_read": "education employment_types",
        "work_mode_read": "work_mode",
        "level_read": "seniority",
    }.items()
    for column in columns.split()
}
# Of those, the columns whose shares have a row for the ads that are silent.
OFTEN_UNSTATED = ("work_mode", "seniority", "employment_types", "education", "experience", "visa_sponsorship")

# What statistics read beside the columns that they group by.
MEASURED = (
    *dict.fromkeys(FROM_TEXT.values()),
    *"employer weight stratum dataset role country day month year is_internship salary_currency".split(),
    *"salary_is_estimate pay estimated_pay pay_eur pay_problem".split(),
)


def facts(jobs: DuckDBPyRelation) -> DuckDBPyRelation:
    """Return `jobs` with the columns of `FACTS` added. DuckDB computes only those that a query uses."""
    return jobs.select(", ".join(["*", *(f'{rule} AS "{name}"' for name, rule in FACTS.items())]))
