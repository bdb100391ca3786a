"""Finds links that lead to one person: a profile, a booking page or a chat."""

import re
from collections.abc import Iterator
from functools import lru_cache
from urllib.parse import unquote

from jobextract.extract.addresses import REMOVED, address_without_contacts, has_email
from jobextract.lexicon import Phrases, lowered_utf8, read_words

WORDS = read_words(__file__, "links.toml")
SITES = [f"{site}*" for site in (*WORDS["personal"], *WORDS["with_posts"])]
ANY_SITE = Phrases((site, None) for site in SITES)
PERSONAL = WORDS.regex(
    r"(?<![a-z\d-])(?:{personal}(?!{own_pages}\b)[\w+%~?/]|{with_posts}[\w+]++(?<!bot)(?!/\w))", re.I
)
LINK = re.compile(r"(?:https?://|(?<![\w.-]))(?:[\w-]{1,63}+\.){1,4}[a-zA-Z]{2,6}/[^\s<>\"()\[\]|]*[\w/=]")


@lru_cache(maxsize=4096)
def public_address(address: str | None) -> str | None:
    """Return an address without contact details, or None if it is one itself or is of no use without them.

    >>> public_address("https://nl.linkedin.com/in/alex-example"), public_address("https://example.com/?to=a@b.org")
    (None, 'https://example.com/')
    """
    if not address or _is_personal(address):
        return None
    kept = address_without_contacts(address)
    return None if REMOVED in kept else kept


def find_links(text: str) -> Iterator[tuple[int, int]]:
    """Yield the span of each link that is personal, or that holds an encoded e-mail address."""
    return (link.span() for link in LINK.finditer(text) if _is_personal(link[0]) or has_email(link[0]))


def _is_personal(address: str) -> bool:
    """Return True for a personal link, also inside a redirect's parameter."""
    plain = unquote(address)
    return bool(ANY_SITE.search(lowered_utf8(plain)) and PERSONAL.search(plain))
