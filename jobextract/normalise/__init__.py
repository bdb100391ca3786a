"""Interprets values as ads write them. Each shared helper is a plain function.

Each takes None, NaN and "" without raising, so it can be mapped over a pandas column.
"""

from typing import TYPE_CHECKING

from jobextract.util.lazy import lazy_exports

if TYPE_CHECKING:
    from jobextract.normalise.company import clean_company as clean_company
    from jobextract.normalise.company import company_id as company_id
    from jobextract.normalise.company import company_key as company_key
    from jobextract.normalise.contacts import remove_contacts as remove_contacts
    from jobextract.normalise.dates import find_deadline as find_deadline
    from jobextract.normalise.dates import parse_date as parse_date
    from jobextract.normalise.dates import parse_datetime as parse_datetime
    from jobextract.normalise.employment import employment_types as employment_types
    from jobextract.normalise.hours import weekly_hours as weekly_hours
    from jobextract.normalise.language import detect_language as detect_language
    from jobextract.normalise.mode import remote_countries as remote_countries
    from jobextract.normalise.mode import work_mode as work_mode
    from jobextract.normalise.pay import annualise as annualise
    from jobextract.normalise.pay import find_salary as find_salary
    from jobextract.normalise.pay import parse_salary as parse_salary
    from jobextract.normalise.pay import to_eur as to_eur
    from jobextract.normalise.place import parse_location as parse_location
    from jobextract.normalise.place import parse_locations as parse_locations
    from jobextract.normalise.text import clean_line as clean_line
    from jobextract.normalise.text import html_to_text as html_to_text
    from jobextract.normalise.title import clean_title as clean_title
    from jobextract.normalise.url import canonical_url as canonical_url

__getattr__, __all__ = lazy_exports(
    __name__,
    {
        "company": ["clean_company", "company_id", "company_key"],
        "contacts": ["remove_contacts"],
        "dates": ["find_deadline", "parse_date", "parse_datetime"],
        "employment": ["employment_types"],
        "hours": ["weekly_hours"],
        "language": ["detect_language"],
        "mode": ["remote_countries", "work_mode"],
        "pay": ["annualise", "find_salary", "parse_salary", "to_eur"],
        "place": ["parse_location", "parse_locations"],
        "text": ["clean_line", "html_to_text"],
        "title": ["clean_title"],
        "url": ["canonical_url"],
    },
)
