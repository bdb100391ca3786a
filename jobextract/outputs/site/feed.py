"""Writes the newest jobs as an Atom feed (RFC 4287)."""

import re
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any
from urllib.parse import urlencode
from xml.etree.ElementTree import Element, SubElement, tostring

from duckdb import DuckDBPyRelation

from jobextract.analysis.names import label
from jobextract.outputs.site.job_data import NEWEST_FIRST
from jobextract.util.web import is_web_address

ENTRIES = 100

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_ENTRY = """id, title, company, city, country, salary_raw, salary_is_estimate, coalesce(url, apply_url), attribution,
    coalesce(summary, left(description, 400)), role, found_at::TIMESTAMP"""


def found_last(facts: DuckDBPyRelation, then_by: str) -> DuckDBPyRelation:
    """Return the jobs of a feed: those found last, without those that have ended."""
    offered = facts.filter("status NOT IN ('closed', 'expired')")
    return offered.order(f"found_at DESC NULLS LAST, {then_by}").limit(ENTRIES)


def atom_feed(facts: DuckDBPyRelation, search: Mapping[str, Any] | None = None) -> bytes:
    """Return the feed of these jobs. `search` has the parameters that chose them, which name the feed."""
    asked = {name: str(value).lower() if isinstance(value, bool) else value for name, value in (search or {}).items()}
    asked = {name: value for name, value in asked.items() if value != ""}
    query = urlencode(asked, doseq=True)
    jobs = found_last(facts, NEWEST_FIRST).select(_ENTRY).fetchall()
    updated = (jobs[0][-1] if jobs else None) or datetime.now(UTC)
    feed = Element("feed", xmlns="http://www.w3.org/2005/Atom")
    _add(feed, "id", f"urn:jobextract:new-jobs:{query}".rstrip(":"))
    _add(feed, "title", ": ".join(filter(None, ["New jobs", ", ".join(map(_phrase, asked.items()))])))
    _add(feed, "updated", f"{updated:%Y-%m-%dT%H:%M:%SZ}")
    _add(SubElement(feed, "author"), "name", "jobextract")
    SubElement(feed, "link", href=f"index.html#/jobs?{query}".rstrip("?"))
    for id, title, company, city, country, pay, is_estimate, url, attribution, text, role, found in jobs:
        entry = SubElement(feed, "entry")
        _add(entry, "id", f"urn:jobextract:job:{id}")
        _add(entry, "title", " at ".join(filter(None, [title, company])))
        _add(entry, "updated", f"{found or updated:%Y-%m-%dT%H:%M:%SZ}")
        link = _NOT_XML.sub("", url) if url and is_web_address(url) else f"index.html#/jobs?job={id}"
        SubElement(entry, "link", href=link)
        facts_line = [city, country and label("country", country), pay and pay + " (estimate)" * bool(is_estimate)]
        _add(entry, "summary", "\n\n".join(filter(None, [" · ".join(filter(None, facts_line)), text, attribution])))
        if role:
            SubElement(entry, "category", term=role, label=label("role", role))
        if attribution:
            _add(entry, "rights", attribution)
    document: bytes = tostring(feed, "utf-8", xml_declaration=True)
    return document


def _phrase(parameter: tuple[str, Any]) -> str:
    name, value = parameter
    text = " or ".join(value) if isinstance(value, list) else str(value)
    return text if name == "q" else f"{name.replace('_', ' ')} {text}"


def _add(parent: Element, tag: str, text: str) -> None:
    SubElement(parent, tag).text = _NOT_XML.sub("", text)
