"""Markup as plain text."""

import html
import re

from jobextract.normalise.words import as_text


def html_to_text(markup: object) -> str | None:
    text = html.unescape(as_text(markup))
    text = re.sub(r"<li\b[^>]*>", "\n- ", re.sub(r"</?(?:p|div|br|h\d|ul|tr)\b[^>]*>", "\n", text))
    text = html.unescape(re.sub(r"</?[a-zA-Z][^>]*>", "", text))
    return "\n".join(filter(None, (" ".join(line.split()) for line in text.splitlines()))) or None


def clean_line(value: object) -> str | None:
    return " ".join((html_to_text(value) or "").split()) or None
