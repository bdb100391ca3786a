"""Declares the tables' columns. The Parquet schema and docs/columns.md come from these classes."""

from datetime import date, datetime
from typing import Annotated as Doc
from typing import Any, Literal

from msgspec import Struct

from jobextract.schema.values import (
    DescriptionQuality,
    Education,
    EmploymentType,
    Evidence,
    Found,
    LanguageNeed,
    Period,
    Place,
    Seniority,
    SponsorMatch,
    Status,
    VisaSponsorship,
    WorkMode,
)

Text = str | None
Number = float | None
Change = Literal["new", "edited", "closed", "reopened", "merged", "removed"]


class Row(Struct, kw_only=True):
    """The columns that `postings` and `jobs` share."""

    id: Doc[str, "Stable id. A job has that of its first-imported posting."] = ""
    source: Doc[str, "The source that gave the ad."] = ""
    dataset: Doc[Text, "The collection that the ad belongs to: for a table see `--dataset`, else the source."] = None
    source_id: Doc[Text, "The source's own id for the ad."] = None
    board: Doc[Text, "The board within the source, where ids hold only within one."] = None
    requisition_id: Doc[Text, "The employer's own reference for the vacancy."] = None
    url: Doc[Text, "The ad's canonical address, without tracking parameters."] = None
    url_raw: Doc[Text, "The ad's address as received, without contact details."] = None
    apply_url: Doc[Text, "Where to apply."] = None
    fetched_from: Doc[Text, "The WARC record's target URI; else the file's path."] = None
    fetched_at: Doc[datetime | None, "When this version was first fetched or scraped, never when imported."] = None

    title: Doc[Text, "The title as written."] = None
    title_clean: Doc[Text, "The title without gender marks, place, pay and words such as Urgent."] = None
    title_en: Doc[Text, "A model's English form of the title; only after `enrich`."] = None
    description: Doc[Text, "Plain text with paragraphs and list items; contact details removed."] = None
    description_html: Doc[Text, "Sanitised HTML for display; null if the source gave plain text."] = None
    language: Doc[Text, "The text's language, ISO 639-1; null if too short to tell."] = None
    attribution: Doc[Text, "The credit that the source's terms ask for."] = None
    extra: Doc[dict[str, str], "A table's unused columns."] = {}

    company: Doc[Text, "The employer as written."] = None
    company_id: Doc[Text, "The same for every spelling of the employer's name."] = None
    company_website: Doc[Text, "The employer's site, where stated."] = None
    company_logo: Doc[Text, "The address of the employer's logo, where stated."] = None
    company_industry: Doc[Text, "The employer's industry, in the source's words."] = None
    company_size: Doc[Text, "The employer's size, in the source's words."] = None
    company_stage: Doc[Text, "The employer's funding stage, in the source's words."] = None

    posted_at: Doc[date | None, "The day of first publication."] = None
    expires_at: Doc[date | None, "The stated deadline."] = None
    first_seen: Doc[datetime | None, "The earliest fetch or listing that held the ad."] = None
    last_seen: Doc[datetime | None, "The latest fetch or listing that held the ad."] = None
    closed_at: Doc[datetime | None, "When a whole listing first lacked it, or its page was gone or said so."] = None
    status: Doc[Status, "Whether the vacancy is still offered."] = "unknown"
    live: Doc[bool | None, "Open, or unknown and seen in the last 30 days."] = None

    location_raw: Doc[Text, "The place as written."] = None
    city: Doc[Text, "The first place's city, by its English name."] = None
    region: Doc[Text, "The first place's state, province or region."] = None
    region_code: Doc[Text, "That region's code, ISO 3166-2: `DE-BY`."] = None
    country: Doc[Text, "The first place's country, ISO 3166-1 alpha-2."] = None
    latitude: Doc[Number, "Of the first place."] = None
    longitude: Doc[Number, "Of the first place."] = None
    locations: Doc[list[Place], "Every place."] = []
    work_mode: Doc[WorkMode | None, "Where the work is done."] = None
    remote_countries: Doc[list[str], "Where applicants for a remote job may live."] = []

    salary_raw: Doc[Text, "The pay as written, kept even where it could not be read."] = None
    salary_min: Doc[Number, 'As stated. One figure fills both bounds, "from" only this one.'] = None
    salary_max: Doc[Number, 'As stated. "Up to" fills only this one.'] = None
    salary_currency: Doc[Text, "ISO 4217."] = None
    salary_period: Doc[Period | None, "What the figures are paid for."] = None
    salary_annual_min: Doc[Number, "`salary_min` for a full-time year."] = None
    salary_annual_max: Doc[Number, "`salary_max` for a full-time year."] = None
    salary_annual_eur_min: Doc[Number, "`salary_annual_min` in euros at the posting date's rate."] = None
    salary_annual_eur_max: Doc[Number, "`salary_annual_max` in euros at the posting date's rate."] = None
    salary_is_estimate: Doc[bool | None, "The figures are a board's guess; null without figures."] = None

    employment_types: Doc[list[EmploymentType], "The stated kinds of engagement."] = []
    hours_per_week_min: Doc[Number, 'As stated. One figure fills both bounds, "from" only this one.'] = None
    hours_per_week_max: Doc[Number, 'As stated. "Up to" fills only this one.'] = None

    role: Doc[Text, "The kind of work, from a fixed list."] = None
    other_role: Doc[Text, "The cleaned title, where no role fits."] = None
    is_tech: Doc[bool | None, "The role is a technology one."] = None
    isco_code: Doc[Text, "The ISCO-08 group: four digits, or fewer where only those are sure."] = None
    isco_name: Doc[Text, "That group's official English name."] = None
    esco_code: Doc[Text, "The ESCO occupation within that group, such as 2512.4."] = None
    soc_code: Doc[Text, "The occupation in the US SOC 2018, such as 15-1252."] = None
    occupation_confidence: Doc[Number, "The chance that `isco_code` is right, 0 to 1. A stated code has 1."] = None
    occupation_raw: Doc[Text, "The source's own code or category for the occupation."] = None
    seniority: Doc[Seniority | None, "The stated level."] = None
    seniority_raw: Doc[Text, "The source's own label for the level."] = None
    experience_years_min: Doc[Number, "The low end of the overall experience asked for."] = None
    experience_years_max: Doc[Number, "Its high end."] = None
    experience_raw: Doc[Text, "The source's own field for experience."] = None
    education: Doc[Education | None, "The lowest education that the ad accepts."] = None
    education_raw: Doc[Text, "The source's own field for education."] = None
    languages: Doc[list[LanguageNeed], "The languages asked for, with their CEFR level."] = []
    languages_required: Doc[list[str], "The codes of the required ones."] = []
    languages_raw: Doc[Text, "The source's own field for languages."] = None
    licences: Doc[list[str], "The licences, professional registrations and clearances asked for."] = []
    skills: Doc[list[str], "Every skill that the ad names."] = []
    skills_optional: Doc[list[str], "The nice-to-have ones among them."] = []
    skills_raw: Doc[Text, "The source's own field for skills."] = None
    soft_skills: Doc[list[str], "The personal qualities asked for."] = []
    soft_skill_categories: Doc[list[str], "Their categories."] = []
    benefits: Doc[list[str], "The benefits offered."] = []
    benefit_categories: Doc[list[str], "Their categories."] = []
    tasks: Doc[list[str], "Up to ten items from the ad's duties."] = []
    summary: Doc[Text, "A model's summary; only after `enrich`."] = None
    visa_sponsorship: Doc[VisaSponsorship | None, "What the text says of visa sponsorship."] = None
    visa_confidence: Doc[Number, "A model's own confidence, 0 to 1, where it gave `visa_sponsorship`."] = None

    sponsor_matches: Doc[list[SponsorMatch], "The employer's entries in sponsor registers, best first."] = []

    evidence: Doc[list[Evidence], "The ad's own words behind each interpreted value."] = []
    flags: Doc[list[str], "What looks wrong or was left out."] = []
    description_quality: Doc[DescriptionQuality | None, "Whether the text is whole and usable."] = None
    raw_file: Doc[Text, "The workspace's raw file that holds the ad."] = None
    raw_position: Doc[int | None, "The record's position in that file."] = None

    def cite(self, field: str, found: Found[Any], note: str | None = None) -> None:
        """Record the words behind one of this row's values."""
        self.evidence.append(Evidence(field, str(found.value), found.text, found.method, note))


class PostingRow(Row, kw_only=True):
    """`postings`: a row per ad."""

    job_id: Doc[Text, "The job that this posting belongs to."] = None
    merge_reason: Doc[Text, "Why it belongs to that job."] = None


class JobRow(Row, kw_only=True):
    """`jobs`: a row per vacancy."""

    sources: Doc[list[str], "The sources of the job's postings."] = []
    urls: Doc[list[str], "Every address as received, for joining back to your own rows."] = []
    posting_ids: Doc[list[str], "The job's postings."] = []
    ad_group_id: Doc[Text, "Shared by the jobs of one ad that runs in several places."] = None
    updated_at: Doc[datetime | None, "The time of the job's latest row in `changes`."] = None


class CompanyRow(Struct, kw_only=True):
    """`companies`: a row per employer."""

    company_id: Doc[str, "As in `jobs`."]
    name: Doc[str, "The commonest spelling."]
    spellings: Doc[list[str], "Every spelling seen."]
    website: Doc[Text, "As last stated."]
    logo: Doc[Text, "As last stated."]
    industry: Doc[Text, "As last stated."]
    size: Doc[Text, "As last stated."]
    stage: Doc[Text, "As last stated."]
    countries: Doc[list[str], "Where its jobs are."]
    jobs: Doc[int, "Its jobs, ended ones included."]
    live_jobs: Doc[int, "Those that are live."]


class ChangeRow(Struct, kw_only=True):
    """`changes`: a row for each change to a job, in order. Rows are only ever added."""

    sequence: Doc[int, "1, 2, 3 and so on. Keep the last that you have read as your cursor."]
    at: Doc[datetime, "The time of the merge that found the change."]
    job_id: Doc[str, "The job. After `merged` or `removed`, the id is no longer in `jobs`."]
    change: Doc[Change, "What happened. `closed` includes a deadline that has passed."]
    fields: Doc[list[str], "The columns that have another value; empty for `new`, `merged` and `removed`."]


class SkillRow(Struct, kw_only=True):
    """`skills`: a row for each skill of the vocabulary, your own included."""

    name: Doc[str, "As in the `skills` column of `jobs`."]
    category: Doc[str, "Such as Databases or Trades."]
    aliases: Doc[list[str], "Its other spellings and translations. A `*` stands for the rest of a word."]
    umbrella: Doc[bool, "True for a whole field, such as Programming. Statistics leave these out."]


TABLES: dict[str, type[Struct]] = {
    "jobs": JobRow,
    "postings": PostingRow,
    "companies": CompanyRow,
    "changes": ChangeRow,
    "skills": SkillRow,
}
