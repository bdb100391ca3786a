"""Fetching a reference file from its publisher."""

import re
from collections.abc import Iterator, Sequence
from urllib.parse import urljoin, urlsplit

from selectolax.lexbor import LexborHTMLParser

from jobextract.download.failures import WrongShape
from jobextract.download.request import Policy, Response
from jobextract.download.transport import Transport
from jobextract.reference.catalogue import Reference
from jobextract.source import NetworkSettings


def fetch(reference: Reference, settings: NetworkSettings, years: Sequence[int]) -> Iterator[Response]:
    site = (settings.base_url or reference.site).rstrip("/")
    with Transport(Policy().with_settings(settings), named=[site] if settings.base_url else []) as web:
        for path in [reference.path.format(year=year) for year in years or reference.years] or [reference.path]:
            reply = web.get(site + path)
            yield web.get(_linked(reference, reference.link, reply)) if reference.link else reply


def _linked(reference: Reference, pattern: str, page: Response) -> str:
    links = [link.attributes["href"] or "" for link in LexborHTMLParser(page.body).css("a[href]")]
    found = [(file[1], link) for link in links if (file := re.search(pattern, re.split("[?#]", link)[0]))]
    if not found:
        raise WrongShape(
            f"{urlsplit(page.url)._replace(query='').geturl()} has no link to the file. "
            f"Try again later, or save the file yourself and run `jobextract reference load {reference.name} FILE`."
        )
    return urljoin(page.url, max(found)[1])
