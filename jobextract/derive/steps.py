"""Lists the derived fields in order. Each step is a function of a `Row` and its scanned `Ad`."""

from jobextract.schema.steps import Step

TEXTS = "description title title_clean"  # what an `Ad` is scanned from
YEARS = "experience_years_min experience_years_max"
PAY = "salary_raw salary_min salary_max salary_currency salary_annual_eur_min salary_annual_eur_max"

ROLES = Step(
    "derive.roles:fill_roles",
    reads=f"{TEXTS} skills tasks company_industry occupation_raw",
    writes="role other_role is_tech isco_code isco_name esco_code soc_code occupation_confidence",
)
SKILLS = Step("derive.skills:fill_skills", reads=f"{TEXTS} company skills_raw", writes="skills skills_optional")
BY_BATCH = (SKILLS, ROLES)  # they take all rows at once, which is faster, and read the `Ad`'s guess of the occupation
STEPS = (
    SKILLS,
    Step("derive.soft_skills:fill_soft_skills", reads="description", writes="soft_skills soft_skill_categories"),
    Step("derive.benefits:fill_benefits", reads="description", writes="benefits benefit_categories"),
    Step("derive.tasks:fill_tasks", reads="description", writes="tasks"),
    Step("derive.levels:fill_seniority", reads="title title_clean seniority_raw", writes="seniority"),
    Step("derive.experience:fill_experience", reads="description experience_raw", writes=YEARS),
    Step("derive.education:fill_education", reads="description education_raw", writes="education"),
    Step("derive.languages:fill_languages", reads=f"{TEXTS} languages_raw", writes="languages languages_required"),
    Step("derive.licences:fill_licences", reads=TEXTS, writes="licences"),
    Step("derive.visa:fill_visa_sponsorship", reads=f"{TEXTS} visa_sponsorship", writes="visa_sponsorship"),
    Step("derive.quality:fill_description_quality", reads=f"{TEXTS} description_quality", writes="description_quality"),
    Step(
        "derive.flags:fill_flags",
        reads=f"description title company country employment_types seniority flags {YEARS} {PAY}",
        writes="flags",
    ),
    ROLES,
)
WRITTEN = list(dict.fromkeys(column for step in STEPS for column in step.writes))
