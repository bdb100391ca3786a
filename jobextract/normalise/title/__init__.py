"""Titles."""

import re
from collections.abc import Iterable

from jobextract.normalise.text import clean_line
from jobextract.schema import Place


def clean_title(title: object, places: Iterable[Place | str] = ()) -> str | None:
    return re.sub(r"\s*\(?\b[mwfhdx](/[mwfhdx])+\b\)?", "", clean_line(title) or "", flags=re.I) or None
