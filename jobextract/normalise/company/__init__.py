"""Employers' names."""

import re

from jobextract.normalise.text import clean_line


def clean_company(name: object) -> str | None:
    return clean_line(name)


def company_key(name: object) -> str | None:
    words = re.findall(r"\w+", (clean_company(name) or "").lower().replace(".", ""))
    return " ".join(word for word in words if word not in ("bv", "nv", "ltd", "inc", "gmbh", "ag", "llc")) or None


def company_id(name: object) -> str | None:
    return (company_key(name) or "").replace(" ", "") or None
