"""Describes a job as a schema.org JobPosting, by Google's rules for job search."""

from datetime import date
from html import escape
from typing import Any

from jobextract.analysis.names import label
from jobextract.normalise.text.markup import sanitised
from jobextract.schema import Json
from jobextract.util.web import is_web_address

_EMPLOYMENT_TYPES = {
    "full_time": "FULL_TIME",
    "part_time": "PART_TIME",
    "contract": "CONTRACTOR",
    "freelance": "CONTRACTOR",
    "temporary": "TEMPORARY",
    "casual": "PER_DIEM",
    "internship": "INTERN",
    "volunteer": "VOLUNTEER",
}
_CREDENTIALS = {
    "secondary": "high school",
    "vocational": "professional certificate",
    "associate": "associate degree",
    "bachelor": "bachelor degree",
    "master": "postgraduate degree",
    "doctorate": "postgraduate degree",
}


def job_posting(job: Json, url: str) -> Json | None:
    """Return the markup of a job's page, or None if the job lacks a property that Google requires."""
    places = [_place(place) for place in job["locations"] if place["country"]]
    is_remote = job["work_mode"] == "remote"
    countries = [{"@type": "Country", "name": code} for code in job["remote_countries"] if is_remote]
    is_whole = job["description_quality"] in ("clean", "glued")
    if not (job["title"] and is_whole and job["company"] and job["posted_at"] and (places or countries)):
        return None
    types = dict.fromkeys(_EMPLOYMENT_TYPES.get(name, "OTHER") for name in job["employment_types"])
    years, last_day = job["experience_years_min"], deadline(job)
    experience = _thing("OccupationalExperienceRequirements", monthsOfExperience=round(12 * years)) if years else None
    return {"@context": "https://schema.org"} | _thing(
        "JobPosting",
        url=url,
        title=job["title"],
        description=description_html(job),
        datePosted=job["posted_at"],
        validThrough=last_day and f"{last_day}T23:59:59",
        hiringOrganization=_thing(
            "Organization",
            name=job["company"],
            sameAs=web_address(job["company_website"]),
            logo=web_address(job["company_logo"]),
        ),
        identifier=job["requisition_id"] and _thing("PropertyValue", name=job["company"], value=job["requisition_id"]),
        jobLocation=places,
        jobLocationType="TELECOMMUTE" if is_remote else None,
        applicantLocationRequirements=countries,
        employmentType=list(types),
        baseSalary=_salary(job),
        experienceRequirements=experience,
        educationRequirements=job["education"]
        and _thing("EducationalOccupationalCredential", credentialCategory=_CREDENTIALS[job["education"]]),
        skills=listed_skills(job),
        additionalProperty=[_thing("PropertyValue", name=name, value=value) for name, value in terms(job).items()],
    )


def terms(job: Json) -> dict[str, str]:
    """Return, in words, the stated terms that Google's properties hold only roughly or not at all."""
    least, most = job["experience_years_min"], job["experience_years_max"]
    words = {
        "Work mode": job["work_mode"] and label("work_mode", job["work_mode"]),
        "Employment type": ", ".join(label("employment_types", name) for name in job["employment_types"]),
        "Seniority": job["seniority"] and label("seniority", job["seniority"]),
        "Experience": least is not None and f"{least:g}{f'–{most:g}' if most else '+'} years",
        "Education": job["education"] and label("education", job["education"]),
    }
    return {name: text for name, text in words.items() if text}


def listed_skills(job: Json) -> list[str]:
    """Return the skills if the source listed some apart from the text."""
    return job["skills"] if job["skills_raw"] else []


def description_html(job: Json) -> str:
    """Return the ad's text as HTML."""
    if job["description_html"]:
        return sanitised(job["description_html"])
    paragraphs = escape(job["description"] or "", quote=False).split("\n\n")
    return "".join("<p>{}</p>".format(text.replace("\n", "<br>")) for text in paragraphs)


def states_pay(job: Json) -> bool:
    """Return True if the job has the employer's own figure. A board's estimate is not passed on."""
    is_doubtful = job["salary_is_estimate"] or "implausible_pay" in job["flags"]
    return bool((job["salary_min"] or job["salary_max"]) and job["salary_currency"] and not is_doubtful)


def deadline(job: Json) -> date | None:
    """Return the last day to apply, unless the employer kept listing the job after it: that would withdraw the ad."""
    day: date | None = job["expires_at"]
    return None if day and job["last_seen"] and day < job["last_seen"].date() else day


def web_address(url: str | None) -> str | None:
    return url if url and is_web_address(url) else None


def _salary(job: Json) -> Json | None:
    if not states_pay(job) or job["salary_period"] in (None, "fortnight"):  # for which Google has no unit
        return None
    low, high = job["salary_min"], job["salary_max"]
    amounts = {"value": low} if low == high else {"minValue": low, "maxValue": high}
    value = _thing("QuantitativeValue", **amounts, unitText=job["salary_period"].upper())
    return _thing("MonetaryAmount", currency=job["salary_currency"], value=value)


def _place(place: Json) -> Json:
    parts = {"addressLocality": place["city"], "addressRegion": place["region"], "addressCountry": place["country"]}
    return _thing("Place", address=_thing("PostalAddress", **parts))


def _thing(kind: str, **properties: Any) -> Json:
    return {"@type": kind} | {name: value for name, value in properties.items() if value}
