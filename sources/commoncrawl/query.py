"""Turns a URL pattern and its filters into an index query, by the rules of pywb, which serves that index."""

import posixpath
import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple
from urllib.parse import quote, unquote_to_bytes, urlsplit

from jobextract.util.errors import UsageError

FIELDS = ("url", "urlkey", "timestamp", "status", "mime", "mime-detected", "languages", "digest", "length")
RARE_FIELDS = ("encoding", "charset", "filename", "offset", "redirect", "truncated")

_FILTER = re.compile(r"(!?)([=~]?)([\w-]+):(.*)", re.DOTALL)
_SCHEME = re.compile(r"^https?://", re.IGNORECASE)
_SESSION_ID = re.compile(r"(?:jsessionid|phpsessid|sid)=[0-9a-z]{32}(?:&|$)")
_UNESCAPED = "!\"$&'()*+,-./:;<=>?@[\\]^_`{|}~"


class Capture(NamedTuple):
    """One row of the index."""

    url: str
    timestamp: str
    digest: str
    filename: str
    offset: int
    length: int


class Filter:
    """A filter, `[!][=|~]field:value`: the field contains, equals (=) or begins with a match of (~); ! negates."""

    def __init__(self, written: str) -> None:
        parts = _FILTER.fullmatch(written)
        if not parts or parts[3] not in FIELDS + RARE_FIELDS:
            raise UsageError(
                f"The filter {written!r} should look like url:/job/, =languages:eng or !~url:.*/apply. "
                f"The fields are: {', '.join(FIELDS)}."
            )
        self.written = written
        negation, sign, self._field, value = parts.groups()
        self._wanted = not negation
        try:
            pattern = re.compile(value if sign == "~" else re.escape(value))
        except re.error as error:
            raise UsageError(f"The filter {written!r} has a faulty regular expression: {error}. Fix it.") from None
        self._test = {"~": pattern.match, "=": pattern.fullmatch, "": pattern.search}[sign]

    def keeps(self, row: Mapping[str, str]) -> bool:
        return bool(self._test(row.get(self._field, ""))) == self._wanted


class Query:
    """A query for a pattern. The index knows `host/path*` and `*.domain`, so any other `*` becomes a filter.

    >>> query = Query("*.example.com/job/*")
    >>> query.url, query.start, query.end, len(query.filters)
    ('*.example.com', b'com,example)/', b'com,example-', 1)
    """

    def __init__(self, pattern: str, filters: Iterable[str] = ()) -> None:
        self.pattern = pattern
        self.filters = [Filter(written) for written in filters]
        host, slash, path = _SCHEME.sub("", pattern.strip()).partition("/")
        domain = host.removeprefix("*.")
        try:
            if not re.fullmatch(r"[\w-]+(?:\.[\w-]+)+(?::\d+)?", domain):
                raise ValueError
            if domain != host:
                self.url, start = f"*.{domain}", url_key(domain)
                end = start.removesuffix(")/") + "-"
            elif "*" in path:
                prefix = f"{host}/{path.partition('*')[0]}"
                self.url, start = f"{prefix}*", url_key(prefix)
                start += prefix[-1] if prefix[-1] in "/?" and prefix[-1] != start[-1] else ""
                end = start[:-1] + chr(ord(start[-1]) + 1)
            else:
                self.url = host + slash + path
                start = url_key(self.url)
                end = start + "!"
        except ValueError:
            raise UsageError(
                f"{pattern!r} is no URL pattern. Write, in quotes, 'careers.example.com/job/*' or '*.example.com'."
            ) from None
        self.start, self.end = start.encode(), end.encode()  # the index lines between these
        if "*" in path[:-1] or (domain != host and path not in ("", "*")):
            steps = ".*".join(re.escape(quote(step, safe=_UNESCAPED + "%")) for step in path.split("*"))
            self.filters.append(Filter(f"~url:(?i)[^/]*//[^/]*/{steps}/?$"))


def capture_of(row: Mapping[str, str]) -> Capture | None:
    """Return a row's capture, or None for a redirect, an error, a revisit or a robots.txt. Old rows have no status."""
    if row.get("status", "200") != "200" or row.get("mime") == "warc/revisit" or "/robotstxt/" in row["filename"]:
        return None
    digest = row.get("digest", "").removeprefix("sha1:") or f"{row['url']} {row['timestamp']}"
    return Capture(row["url"], row["timestamp"], digest, row["filename"], int(row["offset"]), int(row["length"]))


def url_key(url: str) -> str:
    """Return the URL in the form (SURT) by which the index is sorted.

    >>> url_key("https://www.example.com/Jobs/?b=2&a=1#apply")
    'com,example)/jobs?a=1&b=2'
    """
    parts = urlsplit(url if _SCHEME.match(url) else f"http://{url}")
    host = re.sub(r"^www\d*\.", "", (parts.hostname or "").strip(".").encode("idna").decode())
    port = "" if parts.port in (None, 80 if parts.scheme == "http" else 443) else f":{parts.port}"
    path = posixpath.normpath("/" + _escaped(parts.path).lstrip("/"))
    query = "&".join(sorted(_SESSION_ID.sub("", _escaped(parts.query)).split("&"), key=lambda pair: pair.split("=", 1)))
    return f"{','.join(reversed(host.split('.')))}{port}){path}{'?' if query else ''}{query}"


def _escaped(text: str) -> str:
    return quote(unquote_to_bytes(text), safe=_UNESCAPED).lower()
