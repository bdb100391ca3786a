"""Holds the small helpers for web addresses and HTML that several packages need."""

import re
from html import escape
from urllib.parse import urlsplit

ELEMENT_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")


def is_web_address(text: str) -> bool:
    return text.lower().startswith(("http://", "https://"))


def host_name(url: str | None) -> str:
    """Return a URL's host in lower case, or "" if it has none or is malformed."""
    try:
        return urlsplit(url or "").hostname or ""
    except ValueError:
        return ""


def as_paragraphs(text: str) -> str:
    """Return plain text as HTML, with a paragraph for each line.

    >>> as_paragraphs("Peel & chop\\n\\nWash up")
    '<p>Peel &amp; chop</p><p>Wash up</p>'
    """
    return "".join(f"<p>{escape(line, quote=False)}</p>" for line in text.splitlines() if line.strip())
