"""Removes contact details from the columns that quote a source's field, and from the evidence."""

from msgspec.structs import replace

from jobextract.extract.addresses import address_without_contacts, has_email
from jobextract.normalise.contacts import REMOVED, field_without_contacts
from jobextract.normalise.contacts.links import public_address
from jobextract.schema import Posting, Row


def remove_contacts_from(row: Row, posting: Posting) -> None:
    """Clean the addresses, ids and pay field. This runs last, once the id is made."""
    for column in ("url", "url_raw", "apply_url", "company_website", "company_logo"):
        if address := getattr(row, column):
            setattr(row, column, public_address(address))
    if row.url_raw and not row.url and "/" not in row.url_raw and REMOVED in field_without_contacts(row.url_raw):
        row.url_raw = None  # "tel:", or directions in place of an address
    row.fetched_from = row.fetched_from and address_without_contacts(row.fetched_from)
    for column in ("source_id", "requisition_id"):
        if (stated := getattr(row, column)) and has_email(stated):
            setattr(row, column, None)
    row.salary_raw = row.salary_raw and _pay_without_contacts(row.salary_raw)


def clean_evidence(row: Row, posting: Posting) -> None:
    for at, entry in enumerate(row.evidence):
        text = (_pay_without_contacts if entry.field.startswith("salary") else field_without_contacts)(entry.text)
        if text != entry.text:
            row.evidence[at] = replace(entry, text=text)


def _pay_without_contacts(text: str) -> str:
    """Clean a pay field, in which a bare number is an amount unless it begins with a zero."""
    return field_without_contacts(text, "" if text.lstrip("(").startswith("0") else "salary: ")
