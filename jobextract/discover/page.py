"""Finds the board behind a careers URL: in its redirects, then in what its page embeds, links to or names."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from urllib.parse import urljoin, urlsplit

from selectolax.lexbor import LexborHTMLParser

from jobextract.discover.systems import Systems, Target
from jobextract.discover.typed_urls import CAREERS_WORDS
from jobextract.download.failures import DownloadError
from jobextract.download.transport import MAX_REDIRECTS, REDIRECTS, Transport

MAX_BOARDS = 3  # a page that links to more is a list of other employers

_IN_CODE = re.compile(r"(?<![\w.@%-])[\w-]++(?:\.[\w-]++){2,6}+(?:/[\w./%?=&-]{0,300})?", re.ASCII)
_REFRESH = re.compile(r"url\s*=\s*['\"]?([^'\"]+)", re.IGNORECASE)
_VENDOR_HOST = re.compile(r"(?:[\w-]*analytics|scripts?|widgets?|tt|images?|media|status|blog|marketplace)\.", re.I)
_NOT_CAREERS = re.compile(r"(?:blog|news|press)\b", re.IGNORECASE)


def boards_behind(url: str, web: Transport, systems: Systems, follow_link: bool = True) -> list[Target]:
    """Return the boards behind a URL, if any. If its page names none, the link to the careers page is followed."""
    for _ in range(MAX_REDIRECTS):
        if board := systems.board_at(url):  # so the vendor need not be asked
            return [board]
        response = web.get(url, accept=REDIRECTS)
        page = LexborHTMLParser(response.text())
        onward = response.headers.get("location") if response.status in REDIRECTS else _refresh(page)
        following = next(_absolute(url, [onward]), url)
        if following == url:
            break
        url = following
    else:
        raise DownloadError(f"{url[:300]} redirects in a circle. Check the address.")
    if found := boards_on(page, url, systems):
        return found
    if follow_link and not CAREERS_WORDS.search(url) and (link := _careers_link(page, url)):
        with suppress(DownloadError):
            return boards_behind(link, web, systems, follow_link=False)
    return []


def boards_on(page: LexborHTMLParser, url: str, systems: Systems) -> list[Target]:
    if own := _on_own_domain(page, url, systems):
        return [own]
    for addresses in (
        _absolute(url, _values(page, "iframe, script, embed", "src", "data-src")),
        _absolute(url, _values(page, "a, form", "href", "action")),
        _in_code(page),
    ):
        candidates = (each for each in dict.fromkeys(addresses) if not _VENDOR_HOST.match(each.partition("://")[2]))
        if boards := list(dict.fromkeys(filter(None, map(systems.board_at, candidates)))):
            return boards if len(boards) <= MAX_BOARDS and len({board.source for board in boards}) == 1 else []
    return []


def _on_own_domain(page: LexborHTMLParser, url: str, systems: Systems) -> Target | None:
    """Return the board that a system serves under the employer's own host name, as the page's assets show."""
    sheets = [each for each in _absolute(url, _values(page, "link[rel=stylesheet]", "href")) if "widget" not in each]
    for name, system in systems.by_name.items():
        sign = getattr(system, "own_domain_sign", "") or rf"//[^/]*\b{name}-?cdn\.com\b"
        if getattr(system, "own_domains", False) and any(re.search(sign, sheet) for sheet in sheets):
            return systems.key(name, urlsplit(url).netloc)
    return None


def _in_code(page: LexborHTMLParser) -> Iterator[str]:
    texts = [script.text() for script in page.css("script")]
    texts += _values(page, "[data-domain], [data-url], [data-href], [onclick]", "data-domain", "data-url", "data-href")
    texts += _values(page, "[onclick]", "onclick")
    code = re.sub(r"\\++(?:/|u002[fF])", "/", " ".join(texts))
    return (f"https://{found}" for found in _IN_CODE.findall(code))


def _careers_link(page: LexborHTMLParser, url: str) -> str | None:
    site = "." + (urlsplit(url).hostname or "").removeprefix("www.")
    links = [
        link
        for anchor in page.css("a[href]")
        for link in _absolute(url, [anchor.attributes["href"]])
        if f".{urlsplit(link).hostname}".endswith(site)
        and CAREERS_WORDS.search(f"{link} {'-'.join(anchor.text()[:100].split())}")
        and not _NOT_CAREERS.match(urlsplit(link).path[1:])
    ]
    return min(links, key=len, default=None)


def _refresh(page: LexborHTMLParser) -> str | None:
    for meta in page.css("head > meta[http-equiv=refresh i]"):
        if found := _REFRESH.search(meta.attributes.get("content") or ""):
            return found[1]
    return None


def _values(page: LexborHTMLParser, selector: str, *names: str) -> list[str]:
    return [value for node in page.css(selector) for name in names if (value := node.attributes.get(name))]


def _absolute(base: str, links: Iterable[str | None]) -> Iterator[str]:
    for link in filter(None, links):
        with suppress(ValueError):
            if urlsplit(url := urljoin(base, link.strip())).scheme in ("http", "https"):
                yield url.partition("#")[0]
