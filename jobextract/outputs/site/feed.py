"""Writes the newest jobs as an Atom feed (RFC 4287)."""

import re
from datetime import UTC, datetime
from xml.etree.ElementTree import Element, SubElement, tostring

from duckdb import DuckDBPyRelation

from jobextract.analysis.names import label

ENTRIES = 100

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_ENTRY = """id, title, company, city, country, salary_raw, salary_is_estimate, coalesce(url, apply_url), attribution,
    coalesce(summary, left(description, 400)), role, coalesce(first_seen::TIMESTAMP, day::TIMESTAMP) AS found, day"""


def atom_feed(facts: DuckDBPyRelation) -> bytes:
    """Return the feed of the jobs found last, without those that have ended."""
    offered = facts.filter("status NOT IN ('closed', 'expired')")
    jobs = offered.select(_ENTRY).order("found DESC NULLS LAST, day DESC NULLS LAST, id").limit(ENTRIES).fetchall()
    updated = (jobs[0][-2] if jobs else None) or datetime.now(UTC)
    feed = Element("feed", xmlns="http://www.w3.org/2005/Atom")
    _add(feed, "id", "urn:jobextract:new-jobs")
    _add(feed, "title", "New jobs")
    _add(feed, "updated", f"{updated:%Y-%m-%dT%H:%M:%SZ}")
    _add(SubElement(feed, "author"), "name", "jobextract")
    SubElement(feed, "link", href="index.html")
    for id, title, company, city, country, pay, is_estimate, url, attribution, text, role, found, _ in jobs:
        entry = SubElement(feed, "entry")
        _add(entry, "id", f"urn:jobextract:job:{id}")
        _add(entry, "title", " at ".join(filter(None, [title, company])))
        _add(entry, "updated", f"{found or updated:%Y-%m-%dT%H:%M:%SZ}")
        is_web_address = url and url.lower().startswith(("http://", "https://"))
        SubElement(entry, "link", href=_NOT_XML.sub("", url) if is_web_address else f"index.html#/jobs?job={id}")
        facts_line = [city, country and label("country", country), pay and pay + " (estimate)" * bool(is_estimate)]
        _add(entry, "summary", "\n\n".join(filter(None, [" · ".join(filter(None, facts_line)), text, attribution])))
        if role:
            SubElement(entry, "category", term=role, label=label("role", role))
        if attribution:
            _add(entry, "rights", attribution)
    document: bytes = tostring(feed, "utf-8", xml_declaration=True)
    return document


def _add(parent: Element, tag: str, text: str) -> None:
    SubElement(parent, tag).text = _NOT_XML.sub("", text)
