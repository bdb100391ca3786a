"""One spelling for each web address."""

import re
from urllib.parse import urljoin, urlsplit, urlunsplit

from jobextract.normalise.words import as_text


def canonical_url(url: object, base: str | None = None) -> str | None:
    try:
        parts = urlsplit(urljoin(base or "", as_text(url)) if as_text(url) else "")
    except ValueError:
        return None
    query = "&".join(pair for pair in parts.query.split("&") if not re.match("utm_", pair))
    return urlunsplit((*parts[:3], query, "")) if parts.scheme in ("http", "https") else None
