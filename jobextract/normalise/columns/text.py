"""The columns that hold the source's own words: title, description, employer and addresses."""

from jobextract import limits
from jobextract.errors import SetAside
from jobextract.normalise.company import clean_company, company_id
from jobextract.normalise.contacts import remove_contacts
from jobextract.normalise.language import detect_language
from jobextract.normalise.text import clean_line, html_to_text
from jobextract.normalise.url import canonical_url
from jobextract.normalise.words import as_text, as_texts
from jobextract.schema import Posting, Row


def fill(row: Row, posting: Posting) -> None:
    row.title = clean_line(posting.title)
    if not row.title:
        raise SetAside("missing_title")
    if len(as_text(posting.description)) > limits.TEXT_CHARS:
        raise SetAside("text_too_long")
    row.description = remove_contacts(html_to_text(posting.description))
    row.language = detect_language(row.description)
    row.url, row.url_raw = canonical_url(posting.url, row.fetched_from), posting.url
    row.apply_url = canonical_url(posting.apply_url, row.fetched_from)
    row.company = clean_company(posting.company)
    row.company_id = company_id(row.company)
    row.extra = dict(posting.extra)
    row.seniority_raw, row.experience_raw, row.education_raw = posting.seniority, posting.experience, posting.education
    row.languages_raw, row.skills_raw = posting.languages, ", ".join(as_texts(posting.skills)) or None
    row.flags.extend(posting.flags)
