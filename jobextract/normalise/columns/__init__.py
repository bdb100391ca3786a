"""Fills the table's columns from what a source states. Each step is a function of a `Row` and its `Posting`."""

from jobextract.schema.steps import Step

PLACE = "locations location_raw city region region_code country latitude longitude"
PAY = "salary_min salary_max salary_currency salary_period salary_is_estimate salary_raw"
HOURS = "hours_per_week_min hours_per_week_max"

# These follow `text.fill_identity`, which gives every ad its title and address.
# Text comes first, so that no rule sees contact details. Small steps are quicker than large ones: see batches.py.
STEPS = (
    Step("normalise.columns.text:fill_company", writes="company company_id"),
    Step(
        "normalise.columns.text:fill_employer",
        writes="company_website company_logo company_industry company_size company_stage",
    ),
    Step(
        "normalise.columns.text:fill_own_fields",
        writes="apply_url occupation_raw seniority_raw experience_raw education_raw languages_raw skills_raw extra",
    ),
    Step("normalise.columns.text:read_description", writes="description description_html"),
    Step("normalise.columns.text:clean_html", reads="description description_html", writes="description_html"),
    Step("normalise.columns.text:clean_description", reads="description", writes="description"),
    Step("normalise.columns.text:mark_excerpt", reads="description", writes="description_quality"),
    Step("normalise.columns.text:cite_tiers", reads="company description"),
    Step("normalise.columns.text:fill_language", reads="description", writes="language"),
    Step("normalise.columns.place:fill_place", reads="description", writes=PLACE),
    Step("normalise.columns.place:fill_mode", reads="description location_raw", writes="work_mode remote_countries"),
    Step(
        "normalise.columns.place:fill_country", reads="description location_raw locations", writes="country locations"
    ),
    Step(
        "normalise.columns.dates:fill",
        reads="description country",
        writes="posted_at expires_at status closed_at flags",
    ),
    Step("normalise.columns.terms:fill_title", reads="locations", writes="title_clean"),
    Step("normalise.columns.terms:fill_terms", reads="description", writes="employment_types visa_sponsorship"),
    Step("normalise.columns.terms:fill_hours", reads="description employment_types", writes=HOURS),
    Step("normalise.columns.pay:fill", reads="description country posted_at", writes=f"{PAY} flags"),
    Step(
        "normalise.columns.pay:fill_yearly",
        reads=f"description country posted_at employment_types {HOURS} {PAY}",
        writes="salary_annual_min salary_annual_max salary_annual_eur_min salary_annual_eur_max",
    ),
    Step("normalise.columns.contacts:clean_evidence"),
    Step("normalise.columns.text:credit_model"),
)
