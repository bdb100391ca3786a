"""Fetches a reference file from its publisher."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from urllib.parse import urljoin, urlsplit

from msgspec.structs import replace
from selectolax.lexbor import LexborHTMLParser

from jobextract.download.failures import DownloadError, WrongShape
from jobextract.download.request import Policy, Response
from jobextract.download.transport import Transport
from jobextract.reference.catalogue import Reference
from jobextract.source import NetworkSettings


def fetch(reference: Reference, settings: NetworkSettings, years: Sequence[int]) -> Iterator[Response]:
    site = (settings.base_url or reference.site).rstrip("/")
    hint = f"Try again later, or {_by_hand(reference)}"
    if reference.needs_email and "@" not in (settings.contact or ""):
        hint = f"It needs your e-mail address: add --contact you@example.com, or {_by_hand(reference)}"
    policy = replace(Policy().with_settings(settings), hints=dict.fromkeys((401, 403, 429), hint))
    with Transport(policy, named=[site] if settings.base_url else []) as web:
        for path in [reference.path.format(year=year) for year in years or reference.years] or [reference.path]:
            yield web.get(_file_url(web, reference, reference.link, site) if reference.link else site + path)


def _file_url(web: Transport, reference: Reference, pattern: str, site: str) -> str:
    """Find the file's current address through the publisher's API, if it has one that works, else on its page."""
    if reference.api_path:
        with suppress(DownloadError, ValueError, LookupError, TypeError):
            files = web.get(site + reference.api_path).json()["details"]["attachments"]
            if link := _newest(pattern, [file["url"] for file in files if "url" in file]):
                return urljoin(site, link)
    page = web.get(site + reference.path)
    if link := _newest(pattern, [each.attributes["href"] or "" for each in LexborHTMLParser(page.body).css("a[href]")]):
        return urljoin(page.url, link)
    where = urlsplit(page.url)._replace(query="").geturl()
    raise WrongShape(f"{where} has no link to the file. Try again later, or {_by_hand(reference)}")


def _newest(pattern: str, links: list[str]) -> str | None:
    found = [(file[1], link) for link in links if (file := re.search(pattern, re.split("[?#]", link)[0]))]
    return max(found)[1] if found else None


def _by_hand(reference: Reference) -> str:
    return f"save the file in a browser and run `jobextract reference load {reference.name} FILE`."
