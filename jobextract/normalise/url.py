"""Gives one spelling for each web address, so that the same ad is recognised by it."""

import re
from urllib.parse import quote, urljoin

from jobextract.lexicon import read_words
from jobextract.normalise.words import as_text
from jobextract.util import limits

ADDRESS = re.compile(
    r"((?i:https?))://(?:[^/?#]*@)?([\w.-]+|\[[\da-fA-F:]+\])(?::(\d*))?(/[^?#]*)?(?:\?([^#]*))?(?:#(.*))?"
)
BARE_HOST = re.compile(
    r"www\.[\w-]+\.|(?:[a-z\d-]+\.)+(?!html?\b|php|aspx?\b|jsp|cfm|do\b|pdf)[a-z]{2,}(?:[/?]|$)", re.I
)
SESSION = re.compile(r";jsessionid=[^/;]*", re.I)
ESCAPE = re.compile(r"%[\da-fA-F]{2}")
ROUTE = re.compile(r"[/!].|.*[/=].|.*\d{3}")  # a fragment that names the ad, as single-page sites use it
DEFAULT_PORTS = {"http": "80", "https": "443"}


WORDS = read_words(__file__, "url_tracking.toml")
TRACKING_PREFIXES, EVERYWHERE = tuple(WORDS["prefixes"]), set(WORDS["everywhere"])
TRACKING = {site: set(names) for site, names in WORDS.table("sites").lists().items()}


def web_address(url: object, base: str | None = None) -> str | None:
    """Return an absolute http(s) address with nothing taken off, or None for anything else."""
    parts = _parts(url, base)
    return parts[0] if parts else None


def canonical_url(url: object, base: str | None = None) -> str | None:
    """Return an http(s) address without tracking parameters, session ids and anchors. An id in the query stays.

    >>> canonical_url("../view?utm_source=feed&id=7#apply", "HTTPS://Jobs.Example.com:443/en/list/")
    'https://jobs.example.com/en/view?id=7'
    """
    if not (parts := _parts(url, base)):
        return None
    scheme, host, port, path, query, fragment = parts.groups("")
    scheme, host = scheme.lower(), host.lower().rstrip(".")
    address = SESSION.sub("", path) or "/"
    if query and (query := _without_tracking(query, host)):
        address += f"?{query}"
    if fragment and ROUTE.match(fragment) and not fragment.startswith((":~:", "utm_", "xtor=")):
        route, _, query = fragment.partition("?")
        address += f"#{route}?{_without_tracking(query, host)}".rstrip("?")
    if "%" in address or " " in address or not address.isascii():
        address = ESCAPE.sub(_one_spelling, quote(address, safe="%/:?#[]@!$&'()*+,;=|", errors="replace"))
    return f"{scheme}://{host}{'' if port in ('', DEFAULT_PORTS[scheme]) else f':{port}'}{address}"


def address_key(canonical: str) -> str:
    """Return what the spellings of a canonical address share. Postings' ids hash it, so it must not change.

    >>> address_key("https://www.example.com/jobs/7/")
    'example.com/jobs/7'
    """
    return canonical.partition("://")[2].removeprefix("www.").rstrip("/")


def _parts(url: object, base: str | None) -> re.Match[str] | None:
    if url is None:
        return None
    text = as_text(url).replace("&amp;", "&").replace("\\/", "/")
    if not text or len(text) > limits.URL_CHARS or not text.isprintable():
        return None
    if parts := ADDRESS.fullmatch(text):
        return parts
    if BARE_HOST.match(text):
        return ADDRESS.fullmatch(f"https://{text}")
    base = as_text(base)
    if text.startswith("#") or not (ADDRESS.fullmatch(base) or text.startswith("//")):
        return None
    if text.lower() in ("n/a", "none", "null", "undefined", "-") or re.match(r"[^/?]*[ @]", text):
        return None
    try:
        return ADDRESS.fullmatch(urljoin(base if ADDRESS.fullmatch(base) else "https:", text))
    except ValueError:
        return None


def _without_tracking(query: str, host: str) -> str:
    local = [TRACKING[label] for label in host.split(".") if label in TRACKING]
    kept = []
    for pair in query.split("&"):
        name = pair.partition("=")[0].lower()
        if name and not (name in EVERYWHERE or name.startswith(TRACKING_PREFIXES) or any(name in own for own in local)):
            kept.append((name, pair))
    return "&".join(pair for _, pair in sorted(kept, key=lambda item: item[0]))


def _one_spelling(escape: re.Match[str]) -> str:
    character = chr(int(escape[0][1:], 16))
    return character if character.isascii() and (character.isalnum() or character in "-_~") else escape[0].upper()
