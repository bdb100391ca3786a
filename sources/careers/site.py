"""Decides which addresses belong to a site, and which of those may be ads."""

import re
from urllib.parse import unquote, urlsplit

from jobextract.extract.pages.address import ID_IN_QUERY
from jobextract.extract.pages.page import web_address
from jobextract.lexicon import read_words
from jobextract.normalise.url import address_key, canonical_url

_FILE = read_words(__file__)
WORDS = {name: _FILE.pattern(name, re.I) for name in _FILE.data["patterns"]}


def key_of(url: str) -> str:
    return address_key(canonical_url(url) or url)


class Site:
    """The start page's host and its subdomains. Below a path such as /acme, which may be one tenant's, only that."""

    def __init__(self, start: str, mirrored: str | None = None) -> None:
        """Take the start page and, if it is on a mirror, the site's real host. Links to that stay on the mirror."""
        self.mirrored = mirrored
        self.start = urlsplit(start)
        self.host = self.start.netloc.lower().removeprefix("www.")
        self.folder = re.sub(r"/[^/]*\.\w+$", "", self.start.path).rstrip("/")
        tenant = WORDS["tenant"].match(self.folder)
        self.fence = tenant[0] if tenant and not WORDS["job"].search(tenant[0]) else ""

    def own(self, link: object, base: str) -> str | None:
        """Return the link's full address, if it is on the site."""
        if not (url := web_address(link, base)):
            return None
        parts = urlsplit(url)._replace(fragment="")
        host = parts.netloc.lower().removeprefix("www.")
        if host in (self.host, self.mirrored):
            return parts._replace(scheme=self.start.scheme, netloc=self.start.netloc).geturl()
        return parts.geturl() if host.endswith(f".{self.host}") else None

    def is_further_page(self, url: str, base: str) -> bool:
        """Return True for a list's address with a page number. Links to ads often carry one along too."""
        path = urlsplit(url).path
        is_a_list = WORDS["paging"].search(path) or path == urlsplit(base).path or self.is_list(url)
        return bool(is_a_list and WORDS["paging"].search(url))

    def is_list(self, url: str) -> bool:
        parts = urlsplit(url)
        last = unquote(parts.path).rstrip("/").rpartition("/")[2] or parts.netloc.partition(".")[0]
        rest = WORDS["list_filler"].sub("", WORDS["job"].sub("", last))
        named = WORDS["job"].search(parts.path or last) or WORDS["job"].search(last)
        return bool(named) and not rest.strip("-_.") and not _has_id(parts.query) and self.is_inside(url)

    def may_be_ad(self, url: str) -> bool:
        parts = urlsplit(url)
        path = unquote(parts.path)
        if WORDS["not_an_ad"].search(path) or WORDS["paging"].search(path) or self.is_list(url):
            return False
        if path.rstrip("/") in ("", self.start.path.rstrip("/")):
            return _has_id(parts.query)
        below_start = WORDS["tenant"].match(self.folder) and path.startswith(f"{self.folder}/")
        on_job_host = WORDS["job"].search(parts.netloc.partition(".")[0])
        return bool(WORDS["job"].search(path) or below_start or on_job_host) and self.is_inside(url)

    def is_inside(self, url: str) -> bool:
        """Return True for this employer's address. /about/careers may list /jobs/1, but /acme not /other/jobs/1."""
        steps = urlsplit(url).path
        return f"{steps}/".startswith(f"{self.fence}/") or bool(
            WORDS["job"].search(steps.lstrip("/").partition("/")[0])
        )


def _has_id(query: str) -> bool:
    return bool(ID_IN_QUERY.search(re.sub(r"[^&=]*=(?=&|$)", "", query).strip("&")))
