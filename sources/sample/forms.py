"""Renders a vacancy as a career site, a job board and a scraper's table would each publish it."""

import json
import re
from datetime import date, timedelta
from html import escape

from .vacancies import Vacancy

PAGE = '<!DOCTYPE html>\n<html lang="{}"><head><meta charset="utf-8"><title>{}</title>{}</head><body>{}</body></html>\n'


def career_site(vacancy: Vacancy) -> str:
    return f"https://{re.sub('[^a-z]', '', vacancy.company.split()[0].lower())}.example"


def json_ld_page(vacancy: Vacancy, url: str) -> str:
    ad = {
        "@context": "https://schema.org",
        "@type": "JobPosting",
        "title": vacancy.title,
        "url": url,
        "description": _html(vacancy),
        "datePosted": str(vacancy.posted),
        "validThrough": str(_deadline(vacancy)),
        "employmentType": vacancy.employment_type,
        "industry": vacancy.industry,
        "hiringOrganization": {"@type": "Organization", "name": vacancy.company, "sameAs": career_site(vacancy)},
        "jobLocation": {"address": {"addressLocality": vacancy.city, "addressCountry": vacancy.country}},
    }
    if vacancy.is_remote:
        ad |= {"jobLocationType": "TELECOMMUTE", "applicantLocationRequirements": {"name": vacancy.country}}
    if vacancy.pay:
        low, high, currency, period = vacancy.pay
        ad["baseSalary"] = {"currency": currency, "value": {"minValue": low, "maxValue": high, "unitText": period}}
    script = f'<script type="application/ld+json">{json.dumps(ad, ensure_ascii=False)}</script>'
    title = escape(vacancy.title)
    return PAGE.format(vacancy.language, title, script, f"<h1>{title}</h1>{_html(vacancy)}")


def microdata_page(vacancy: Vacancy, url: str) -> str:
    address = _item("address", "PostalAddress", _meta(addressLocality=vacancy.city, addressCountry=vacancy.country))
    parts = [
        f'<h1 itemprop="title">{escape(vacancy.title)}</h1>',
        _item("hiringOrganization", "Organization", f'<p itemprop="name">{escape(vacancy.company)}</p>'),
        _item("jobLocation", "Place", address),
        _meta(url=url, datePosted=vacancy.posted, validThrough=_deadline(vacancy)),
        _meta(employmentType=vacancy.employment_type, industry=vacancy.industry),
        f'<div itemprop="description">{_html(vacancy)}</div>',
    ]
    if vacancy.pay:
        low, high, currency, period = vacancy.pay
        value = _item("value", "QuantitativeValue", _meta(minValue=low, maxValue=high, unitText=period))
        parts.append(_item("baseSalary", "MonetaryAmount", _meta(currency=currency) + value))
    body = f'<main itemscope itemtype="https://schema.org/JobPosting">{"".join(parts)}</main>'
    return PAGE.format(vacancy.language, escape(vacancy.title), "", body)


def table_row(vacancy: Vacancy, url: str, scraped: date) -> dict[str, str]:
    lists = (f"**{heading}**\n\n" + "\n".join(f"* {item}" for item in items) for heading, items in vacancy.sections)
    return {
        "Job Title": vacancy.title,
        "Employer": vacancy.company,
        "Location": f"{vacancy.city}, {vacancy.country}",
        "Salary": "{:,} - {:,} {} per {}".format(*vacancy.pay[:3], vacancy.pay[3].lower()) if vacancy.pay else "N/A",
        "Job Type": vacancy.employment_type.replace("_", "-").capitalize(),
        "Posted": str(vacancy.posted),
        "Scraped": str(scraped),
        "Link": url,
        "Description": "\n\n".join([vacancy.opening, *lists, *vacancy.closing]),
    }


def _deadline(vacancy: Vacancy) -> date:
    return vacancy.posted + timedelta(days=vacancy.days_open)


def _html(vacancy: Vacancy) -> str:
    lists = (
        f"<h3>{escape(heading)}</h3><ul>{''.join(f'<li>{escape(item)}</li>' for item in items)}</ul>"
        for heading, items in vacancy.sections
    )
    return "".join([f"<p>{escape(vacancy.opening)}</p>", *lists, *(f"<p>{escape(end)}</p>" for end in vacancy.closing)])


def _item(name: str, kind: str, content: str) -> str:
    return f'<div itemprop="{name}" itemscope itemtype="https://schema.org/{kind}">{content}</div>'


def _meta(**values: object) -> str:
    return "".join(f'<meta itemprop="{name}" content="{escape(str(value))}">' for name, value in values.items())
