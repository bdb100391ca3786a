"""Lists every chart as a title, a statistic and a Vega-Lite specification."""

from msgspec import Struct

from jobextract.analysis import marks
from jobextract.analysis.map import places
from jobextract.analysis.marks import Spec
from jobextract.analysis.names import NAMES
from jobextract.analysis.statistics import (
    FIRM_SAMPLE,
    Histogram,
    Pay,
    Premium,
    Share,
    Statistic,
    Trend,
)
from jobextract.query.facts import PERSONAS

VERDICTS = {
    "too few": "Too few jobs or employers to tell.",
    "not comparable": f"Not comparable: no repeated search found {FIRM_SAMPLE} of these jobs in each of two periods.",
    "choose a country": "Choose a country: the ads that can be compared over time cover too few of these countries.",
}


class Chart(Struct):
    title: str
    statistic: Statistic
    picture: Spec
    about: str = ""  # how to read it


def _bars(title: str, by: str, top: int | None = 10, about: str = "") -> Chart:
    return Chart(title, Share(by=by, top=top), marks.bars(by), about)


def _by_role(title: str, by: str, top: int = 14) -> Chart:
    statistic = Share(by=by, top=top, within="role", top_within=12)
    return Chart(title, statistic, marks.heatmap(by, "role"), "Per cent of each role's jobs.")


def _split(title: str, by: str, within: str) -> Chart:
    return Chart(title, Share(by=by, within=within, top_within=10), marks.stacked(by))


def _pay(title: str, by: str, top: int = 10) -> Chart:
    return Chart(title, Pay(by=by, top=top), marks.ranges(by), _RANGES)


def _trend(title: str, by: str) -> Chart:
    return Chart(title, Trend(by=by), marks.lines(by), "The share of each period's jobs.")


_RANGES = "The median, the middle half, and the 10th to 90th percentile."
_UNIT_GROUPS = "ISCO-08 unit groups. A job with a shorter code counts as unknown."
_REQUIRED = "Required first, then nice to have."

TOPICS: dict[str, dict[str, Chart]] = {
    "overview": {
        "top_roles": _bars("Most advertised roles", "role"),
        "leading_skills": _bars("Leading skills", "skills"),
        "jobs_over_time": Chart(
            "Jobs by month posted",
            Share(by="month"),
            marks.months(),
            "A taller bar may only mean that more ads were collected.",
        ),
        "roles_over_time": _trend("Roles over time", "role"),
        "employment_types": _bars("Kinds of employment", "employment_types"),
        "sources": _bars("Sources", "sources"),
    },
    "occupations": {
        "isco_major_groups": _bars("ISCO major groups", "isco_major"),
        "top_occupations": _bars("Most advertised occupations", "isco_unit", 15, _UNIT_GROUPS),
        "pay_by_occupation": _pay("Pay by occupation", "isco_unit"),
        "top_soc_occupations": _bars("Most advertised occupations in the US SOC", "soc_code", 15),
    },
    "skills": {
        "top_skills": _bars("Most wanted skills", "skills", 15, "Required or not."),
        "required_skills": Chart(
            "Required or nice to have",
            Share(by="skills", top=15, part="skills_optional"),
            marks.split_bars(part_is_required=False),
            _REQUIRED,
        ),
        "skills_by_role": _by_role("Skills by role", "skills", 18),
        "skills_together": Chart(
            "Skills that go together",
            Share(by="skills", top=14, within="skills", top_within=14),
            marks.heatmap("skills", "skills"),
            "Of the jobs that name the skill on the left, the per cent that also name the one above.",
        ),
        "skills_over_time": _trend("Skills over time", "skills"),
        "top_soft_skills": _bars("Most wanted soft skills", "soft_skills"),
        "soft_skills_by_role": _by_role("Soft skills by role", "soft_skills"),
    },
    "salary": {
        "pay_distribution": Chart(
            "What jobs pay",
            Histogram(),
            marks.histogram(),
            "Midpoints of stated ranges. The last band has no upper end.",
        ),
        "pay_by_level": _pay("Pay by level", "seniority"),
        "pay_by_role": _pay("Pay by role", "role", 12),
        "estimated_pay_by_role": Chart(
            "Job boards' estimates of pay by role",
            Pay(by="role", top=12, estimates=True),
            marks.ranges(),
            "Guesses by job boards, not what employers state. No other chart includes them.",
        ),
        "pay_by_country": _pay("Pay by country", "country"),
        "pay_by_city": _pay("Pay by city", "place"),
        "pay_by_experience": _pay("Pay by experience asked for", "experience"),
        "pay_disclosure": _bars("How many ads give pay", "pay_disclosure"),
        "skill_premium": Chart(
            "The premium of a skill",
            Premium(by="skills"),
            marks.premiums(),
            "Against jobs alike in occupation, level, place, year and data set. It shows no cause. Grey may be chance.",
        ),
        "pay_by_skill": _pay("Pay by skill", "skills", 12),
        "pay_by_skill_pair": Chart("Pay by skill pair", Pay(by="skills", pairs=30, top=12), marks.ranges(), _RANGES),
    },
    "location": {
        "map": Chart(
            "Where the jobs are",
            Share(by="place", top=1000),
            places(),
            "A circle grows with a city's jobs. At most 1,000 cities are shown.",
        ),
        "top_cities": _bars("Cities", "place"),
        "top_regions": _bars("Regions", "regions"),
        "top_countries": _bars("Countries", "country"),
        "cities_by_role": _by_role("Cities by role", "place"),
    },
    "remote": {
        "work_modes": _bars("On site, hybrid or remote", "work_mode"),
        "pay_by_work_mode": _pay("Pay by work mode", "work_mode"),
        "work_mode_by_role": _split("Work mode by role", "work_mode", "role"),
        "work_mode_by_city": _split("Work mode by city", "work_mode", "place"),
        "work_mode_over_time": _trend("Work mode over time", "work_mode"),
        "remote_countries": _bars("Where remote workers may live", "remote_countries", 8),
    },
    "seniority": {
        "levels": _bars("Levels", "seniority"),
        "experience": _bars("Experience asked for", "experience", about="The low end of what an ad asks."),
        "levels_by_role": _split("Levels by role", "seniority", "role"),
        "skills_by_level": Chart(
            "Skills by level",
            Share(by="skills", top=16, within="seniority"),
            marks.heatmap("skills", "seniority"),
            "Per cent of each level's jobs.",
        ),
    },
    "benefits": {
        "top_benefits": _bars("Most offered benefits", "benefits"),
        "benefit_categories": _bars("Kinds of benefit", "benefit_categories"),
        "benefits_by_role": _by_role("Benefits by role", "benefits"),
    },
    "languages": {
        "languages_asked": Chart(
            "Languages asked for",
            Share(by="languages_named", top=8, part="languages_required"),
            marks.split_bars(part_is_required=True),
            _REQUIRED,
        ),
        "ad_languages": _bars("Languages the ads are written in", "language", 8),
        "cefr_levels": _bars("Language levels asked for (CEFR)", "cefr_levels"),
        "language_levels": _bars("Most requested language and level", "language_levels", 6),
        "languages_by_role": _by_role("Required languages by role", "languages_required", 8),
    },
    "education": {
        "education": _bars("Education asked for", "education", about="The lowest that an ad accepts."),
        "pay_by_education": _pay("Pay by education", "education"),
        "education_by_role": _by_role("Education by role", "education"),
    },
    "companies": {
        "top_companies": _bars("Who hires most", "company_id"),
        "pay_by_company": _pay("Pay by employer", "company_id"),
        "industries": _bars("Industries", "industry", 8),
        "visa_sponsorship": _bars("What ads say of visas", "visa_sponsorship"),
    },
    "personas": {
        f"roadmap_{persona}": Chart(
            f"Skills roadmap: {NAMES['personas'][persona].lower()}",
            Share(by="skills", top=10, where={"persona": persona}),
            marks.roadmap(),
            "What these jobs name most comes first.",
        )
        for persona in PERSONAS
    },
}

CHARTS = {name: chart for charts in TOPICS.values() for name, chart in charts.items()}
