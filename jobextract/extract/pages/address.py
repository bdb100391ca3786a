"""Decides which of a page's addresses is an ad's own. Its id rests on that, and pages get it wrong in many ways."""

import re
from collections import Counter
from collections.abc import Iterator
from urllib.parse import unquote, urlsplit

from jobextract.extract.pages.page import Page, web_address
from jobextract.extract.pages.shape import text_of, title_of
from jobextract.extract.pages.words import pattern
from jobextract.schema import Json

ID_IN_QUERY = re.compile(r"(?:^|&)(?!utm_|\w*(?:cl|session|ref|track\w*)_?id=)(?:\w*id|jk|\w*job\w*|\w*req\w*)=", re.I)


def set_addresses(page: Page, ads: list[Json]) -> None:
    """Give each ad its `_address`, and mark it `_shared_address` if other ads may have the same one."""
    if len(ads) == 1:
        own = [next((url for url in _candidates(page, ads[0]) if _is_own(url, page, ads[0])), None)]
    else:
        stated = [web_address(text_of(ad.get("url")), page.url) for ad in ads]
        uses = Counter(url.partition("#")[0] for url in stated if url)
        own = [url if url and uses[url.partition("#")[0]] == 1 and names_one_ad(url) else None for url in stated]
    for ad, url in zip(ads, own, strict=True):
        ad["_address"] = url or page.fetched_url or (page.url if page.url and names_one_ad(page.url) else None)
        if not url:
            ad["_shared_address"] = True


def _is_own(url: str, page: Page, ad: Json) -> bool:
    """Return True if the address has a number or a word of the title. Templates give all ads one canonical address."""
    if not names_one_ad(url, page.fetched_url):
        return False
    if url == page.fetched_url:
        return True
    parts = urlsplit(url.lower())
    rest = unquote(f"{parts.path}?{parts.query}")
    if re.search(r"\d", rest) or any(word in rest for word in re.findall(r"\w{3,}", title_of(ad).lower())):
        return True
    fetched = urlsplit(page.fetched_url or "")
    return fetched.path.lower().rstrip("/") == parts.path.rstrip("/") and not ID_IN_QUERY.search(fetched.query)


def names_one_ad(url: str, fetched_url: str | None = None) -> bool:
    """Return True if `url` is more than a home page, a list, or a script that lacks the id in `fetched_url`.

    >>> names_one_ad("https://example.com/jobs/baker"), names_one_ad("https://example.com/en/careers/")
    (True, False)
    """
    parts = urlsplit(url)
    steps = parts.path.lower().strip("/").split("/")
    if parts.query and (ID_IN_QUERY.search(parts.query) or re.search(r"(?:^|&)(?!utm_|page=)\w+=\d", parts.query)):
        return True
    if not pattern("common_path_step").fullmatch(steps[-1]):
        return True
    if fetched_url and fetched_url != url and ID_IN_QUERY.search(urlsplit(fetched_url).query):
        return False
    return any(re.search(r"\d\d", step) for step in steps[-3:-1]) and not steps[-1].endswith("s")


def _candidates(page: Page, ad: Json) -> Iterator[str]:
    yield from filter(None, [page.canonical_url])
    stated = web_address(text_of(ad.get("url")), page.url)
    if stated and (not page.url or _host(stated) == _host(page.url)):  # boards put the employer's home page here
        yield stated
    yield from filter(None, [web_address(page.meta("og:url")), page.fetched_url])


def _host(url: str) -> str:
    return urlsplit(url).netloc.lower().removeprefix("www.")
