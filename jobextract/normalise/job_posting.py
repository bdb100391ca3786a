"""Converts a schema.org JobPosting to a `Posting`. Any property may be text, an object or a list of either."""

import re
from html import unescape
from typing import Any

from jobextract.extract.feeds import as_list
from jobextract.normalise.job_posting_parts import areas, first, pay, place_among, places, sole_town, text, texts
from jobextract.normalise.language import detect_language
from jobextract.normalise.place.hints import LANGUAGE_COUNTRIES, gather, language_country, url_country
from jobextract.normalise.url import address_key, canonical_url
from jobextract.schema import Context, Fields, Found, Posting
from jobextract.util.web import ELEMENT_TAG, as_paragraphs, host_name

# Properties that some sites keep apart from the description, and the heading that each gets in it.
SECTIONS = {
    "responsibilities": "Responsibilities",
    "qualifications": "Qualifications",
    "experienceRequirements": "Experience",
    "jobBenefits": "Benefits",
}
FIELD_OF = {
    "title": "title",
    "description": "description",
    "hiringOrganization": "company",
    "datePosted": "posted",
    "validThrough": "expires",
    "jobLocation": "location",
    "jobLocationType": "work_mode",
    "baseSalary": "salary",
    "employmentType": "employment_type",
    "_closed": "closed_notice",
}
WRITTEN_BREAK = re.compile(r"\\(?<![\\'`]\\)(?:r\\)?n")
ONE_NAME = re.compile(r"[一-鿿]{2,4}|[A-ZÀ-ɏА-Я][^\W\d]+(?:-\w+| \w{1,2})?")  # "Aarhus N", but not "Anna Roth"
IN_PATH = re.compile(r":\\(?<=\b[A-Z]:\\)")
SOCIAL_SITE = re.compile(r"(?:linkedin|facebook|twitter|instagram)\.com")
NOT_PLAIN = re.compile(r"<[^<>]*>?|&lt;.*?(?:&gt;|$)|&#?\w+;|[\n&'\"•*]")


def read_job_posting(ad: Fields) -> Posting:
    title = text(ad.get("title")) or text(ad.get("name"))
    employer = first(ad.get("hiringOrganization"))
    details = employer if isinstance(employer, dict) else {}
    company = text(employer) or text(details.get("legalName"))
    url = ad.get("_address") if "_address" in ad.data else text(ad.get("url")) or ad.fetched_from
    stated_pay, estimate = pay(ad.get("baseSalary"), ad.get("salaryCurrency")), pay(ad.get("estimatedSalary"), None)
    named = _named_values(ad.get("additionalProperty"))
    posting = Posting(
        title=title,
        source_id=_identifier(ad.get("identifier"), company, details),
        url=url,
        apply_url=text(ad.get("_apply_url")),
        requisition_id=text(ad.get("_requisition")),
        description=_description(ad),
        company=company,
        company_website=_website(details, url),
        company_logo=_link(details.get("logo")),
        company_industry=", ".join(texts(ad.get("industry"))) or None,
        posted=text(ad.get("datePosted")),
        expires=text(ad.get("validThrough")),
        location=places(ad.get("jobLocation"), company),
        work_mode=named.get("work mode", []) + texts(ad.get("jobLocationType")),
        remote_in=areas(ad.get("applicantLocationRequirements")),
        salary=stated_pay or estimate,
        salary_is_estimate=bool(estimate and not stated_pay),
        employment_type=named.get("employment type") or texts(ad.get("employmentType")),
        occupation=_occupation(ad.get("occupationalCategory")),
        seniority=text(ad.get("_seniority") or named.get("seniority")),
        experience=text(named.get("experience")) or _experience(ad.get("experienceRequirements")),
        education=text(named.get("education")) or _education(ad.get("educationRequirements")),
        languages=text(ad.get("_languages")),
        skills=texts(ad.get("skills")),
        closed_notice=text(ad.get("_closed")),
        country_hint=_market(url),
        tier=ad.get("_tier"),
        tiers={FIELD_OF[key]: tier for key, tier in (ad.get("_tiers") or {}).items() if key in FIELD_OF},
    )
    subheadings, mentioned, towns = (ad.get(key) or [] for key in ("_subheadings", "_places", "_towns"))
    _read_subheadings(posting, subheadings, mentioned)
    if posting.tier == "visible" and not posting.location:
        _place_by_site(posting, [*filter(ONE_NAME.fullmatch, subheadings + mentioned)], towns)
    if "_address" in ad.data:
        posting.identity = _identity(posting, is_shared=bool(ad.get("_shared_address")))
    return posting


def _named_values(value: Any) -> dict[str, list[str]]:
    """Return each `PropertyValue` by its name. They say what JobPosting has no words for, such as hybrid work."""
    items = (item for item in as_list(value) if isinstance(item, dict))
    return {(text(item.get("name")) or "").lower(): texts(item.get("value")) for item in items}


def _occupation(value: Any) -> str | None:
    """Return the stated categories as text, a `CategoryCode` as its scheme's name and then its code."""
    stated = [
        " ".join([*texts(one.get("inCodeSet")), *texts(one.get("codeValue") or one)])
        if isinstance(one, dict)
        else text(one)
        for one in as_list(value)
    ]
    return ", ".join(filter(None, stated)) or None


def _identity(posting: Posting, is_shared: bool) -> str:
    """Return what the ad's id is made from.

    `identifier` alone will not do: sites number alike, and some give all their ads the employer's id.
    """
    address = address_key(canonical_url(posting.url) or "")
    if not is_shared:
        return address
    where = re.findall(r"'([^']+)'", repr(posting.location))
    parts = [address, posting.source_id, posting.title, posting.company, *where]
    if not address and not posting.company:  # a saved fragment, which could be from any site
        parts.append(posting.description)
    return "\n".join(str(part or "") for part in parts)


def _identifier(value: Any, company: str | None, employer: dict[str, Any]) -> str | None:
    value = first(value)
    found = text(value.get("value")) if isinstance(value, dict) else text(value)
    if not found or found == company:
        return None
    links = " ".join(texts(employer.get("sameAs")) + texts(employer.get("url")))
    return None if found in links and found in re.split(r"[/.=\s]", links) else found


def _description(ad: Fields) -> str | None:
    whole = "\n\n".join(texts(ad.get("description")))
    if "\\" in whole and not IN_PATH.search(whole):  # escaped twice
        whole = WRITTEN_BREAK.sub("\n", whole)
    for key, heading in SECTIONS.items():
        if not (part := ad.get(key)):
            continue
        if items := isinstance(part, list) and [item for item in part if isinstance(item, str)]:
            part = "".join(f"<li>{item}</li>" for item in items)
        if isinstance(part, str) and len(part) > 60 and not _is_within(part, whole):
            whole = f"{_as_html(whole)}<h3>{heading}</h3>{f'<ul>{part}</ul>' if items else _as_html(part)}"
    return whole or None


def _is_within(part: str, whole: str) -> bool:
    """Return True if `whole` holds the longest run of plain words in `part`. Their markup may differ."""
    return max(NOT_PLAIN.split(part[:400]), key=len).strip()[:50] in whole


def _as_html(words: str) -> str:
    """Return the text as HTML, so that it can be joined to other parts."""
    if ELEMENT_TAG.search(words):
        return words
    if ELEMENT_TAG.search(once := unescape(words)):
        return once
    return as_paragraphs(once)


def _experience(value: Any) -> str | None:
    value = first(value)
    if not isinstance(value, dict):
        return text(value)
    months = text(value.get("monthsOfExperience"))
    return f"{months} months" if months else text(value.get("description"))


def _education(value: Any) -> str | None:
    items = value if isinstance(value, list) else [value]
    names = (text(item.get("credentialCategory") or item) if isinstance(item, dict) else text(item) for item in items)
    return ", ".join(filter(None, names)) or None


def _link(value: Any) -> str | None:
    value = first(value)
    return text(value.get("url") or value.get("contentUrl")) if isinstance(value, dict) else text(value)


def _website(employer: dict[str, Any], page: str | None) -> str | None:
    """Return the employer's own site, and not its profile on the board, which most boards link to."""
    for link in texts(employer.get("url")) + texts(employer.get("sameAs")):
        is_profile = (
            link.rstrip("/").count("/") > 2 and host_name(link).split(".")[-2:] == host_name(page).split(".")[-2:]
        )
        if not is_profile and not SOCIAL_SITE.search(link) and host_name(link):
            return link
    return None


def _market(url: str | None) -> str | None:
    """Return the country of the site's domain, which also settles a dollar sign or the order of a date."""
    return next((min(codes) for codes in gather(None, url, None, None)), None)


def _read_subheadings(posting: Posting, phrases: list[str], mentioned: list[str]) -> None:
    """Fill in a missing place or type from unlabelled phrases under the title, or from places `mentioned`."""
    if not phrases and not mentioned:
        return
    from jobextract.normalise.employment import employment_types

    phrases, mentioned = ([one for one in some if one != posting.company] for some in (phrases, mentioned))
    if not posting.location and (place := place_among(phrases + mentioned, posting.country_hint)):
        posting.location, posting.tiers["location"] = place, "visible"
    if not posting.employment_type:
        labels = [phrase for phrase in phrases if len(phrase.split()) <= 5 and employment_types(None, phrase)]
        if labels:
            posting.employment_type, posting.tiers["employment_type"] = labels, "visible"


def _place_by_site(posting: Posting, phrases: list[str], mentioned: list[str]) -> None:
    """Take the ad's only town in the countries of the site's domain or language, or else their only country."""
    by_domain, language = url_country(posting.url), detect_language(ELEMENT_TAG.sub(" ", str(posting.description)))
    spoken_in = LANGUAGE_COUNTRIES.get(language or "", [])  # none for English, whose words are often towns too
    countries, phrases = [by_domain] if by_domain else spoken_in, [one for one in phrases if one != posting.company]
    if countries and (town := sole_town(phrases, countries) or (spoken_in and sole_town(mentioned, countries))):
        posting.location, posting.tiers["location"] = town, "visible"
    elif country := by_domain or language_country(language):
        reason = "the country of the site's domain" if by_domain else "the country of the page's language"
        posting.context = Context(country=Found(country, reason))
