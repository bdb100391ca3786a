"""Fills the columns that hold the source's own words: title, description, employer and addresses."""

import re
from functools import lru_cache

from msgspec.structs import replace

from jobextract.normalise.company import clean_company, company_id
from jobextract.normalise.contacts import REMOVED, field_without_contacts, html_without_contacts, without_contacts
from jobextract.normalise.language import detect_language
from jobextract.normalise.text import clean_line, text_and_html
from jobextract.normalise.text.characters import encodable
from jobextract.normalise.url import canonical_url, web_address
from jobextract.normalise.words import as_text, as_texts, cached_by_text
from jobextract.schema import Found, Posting, Row
from jobextract.util import limits
from jobextract.util.errors import SetAside

QUOTED_CHARS = 60
SHORTEST_CONTACT = 6


def fill_identity(row: Row, posting: Posting) -> None:
    """Fill the title and the address, or set the ad aside. This runs whichever columns are asked for."""
    row.title = _line(posting.title)
    if not row.title:
        raise SetAside("missing_title")
    if (length := len(as_text(posting.description))) > limits.TEXT_CHARS:
        raise SetAside("text_too_long", f"a text of {length:,} characters; the limit is {limits.TEXT_CHARS:,}")
    row.url_raw = encodable(as_text(posting.url)) or None
    row.url = canonical_url(posting.url, row.fetched_from)
    row.flags.extend(posting.flags)


def fill_company(row: Row, posting: Posting) -> None:
    row.company = _line(clean_company(posting.company))
    row.company_id = company_id(row.company)


def fill_employer(row: Row, posting: Posting) -> None:
    row.company_website = canonical_url(posting.company_website)
    row.company_logo = web_address(posting.company_logo, row.fetched_from)
    row.company_industry = _line(posting.company_industry)
    row.company_size = _line(posting.company_size)
    row.company_stage = _line(posting.company_stage)


def fill_own_fields(row: Row, posting: Posting) -> None:
    row.apply_url = canonical_url(posting.apply_url, row.fetched_from)
    row.occupation_raw = _line(posting.occupation)
    row.seniority_raw = _line(posting.seniority)
    row.experience_raw = _passage(posting.experience)
    row.education_raw = _passage(posting.education)
    row.languages_raw = _passage(posting.languages)
    row.skills_raw = _passage(", ".join(as_texts(posting.skills)))
    row.extra = {name: kept for name, cell in posting.extra.items() if (kept := _cell(name, cell))}


def read_description(row: Row, posting: Posting) -> None:
    """Fill in the text and its HTML, still with their contact details. The next two steps remove those."""
    text, html = _text_and_html(as_text(posting.description))
    row.description, row.description_html = (text, html) if text else (None, None)


def clean_html(row: Row, posting: Posting) -> None:
    if row.description and row.description_html:
        row.description_html = _html_without_contacts(row.description_html, row.description)


def clean_description(row: Row, posting: Posting) -> None:
    row.description = row.description and without_contacts(row.description)


def mark_excerpt(row: Row, posting: Posting) -> None:
    if posting.description_is_excerpt and row.description:
        row.description_quality = "truncated"


def fill_language(row: Row, posting: Posting) -> None:
    row.language = detect_language(row.description)


def credit_model(row: Row, posting: Posting) -> None:
    if posting.by_model:
        row.evidence = [replace(entry, method="model") for entry in row.evidence]


_text_and_html = cached_by_text(text_and_html)
_html_without_contacts = cached_by_text(html_without_contacts)


def _line(value: object) -> str | None:
    if value is None or not (line := clean_line(as_text(value)[: limits.LINE_CHARS])):
        return None
    return " ".join(field_without_contacts(line).replace(REMOVED, "").split()) or None


def _passage(value: str | None) -> str | None:
    return (without_contacts(_text_and_html(as_text(value)[: limits.TEXT_CHARS])[0]) or None) if value else None


def _cell(name: str, cell: str) -> str | None:
    """Return an unused cell without contacts. Its column's name is the cue for a bare number."""
    text = encodable(as_text(cell))
    if len(text) < SHORTEST_CONTACT:
        return text
    clean = field_without_contacts if len(text) <= limits.LINE_CHARS else field_without_contacts.__wrapped__
    kept = clean(text, _as_label(name))
    return None if kept == REMOVED else kept


@lru_cache(maxsize=1024)
def _as_label(column: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[\W\d_]+", " ", column).strip() + ": "


def cite_tiers(row: Row, posting: Posting) -> None:
    if not (posting.tier or posting.tiers):
        return
    opening = row.description and " ".join(row.description[:QUOTED_CHARS].split())
    for field, words in (("title", row.title), ("company", row.company), ("description", opening)):
        if words and (tier := posting.tiers.get(field, posting.tier)):
            row.cite(field, Found(words, words, "structured"), tier)
