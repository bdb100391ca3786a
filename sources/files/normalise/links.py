"""Decides whether a row's address is its ad's own, or that of a careers page or a search, which other ads share."""

import re
from urllib.parse import unquote

from jobextract.extract.pages.address import names_one_ad
from jobextract.normalise.place.parse import items_of, written
from jobextract.normalise.url import address_key, canonical_url
from jobextract.schema import Posting

# Paging is left out, so that what remains of a search has no number.
PAGING = re.compile(r"[?&](?:start|page\w*|offset|radius|from\w*|limit|distance)=\d+", re.I)
# Such an address is one ad's, so another title under it is a later version.
AD_NUMBER = re.compile(r"(?:\b(?:jobs?|view|vacancy|ad)/|[?&](?:jk|jl|gh_jid|job_?id)=)(?=\w*\d)[\da-f]+(?:$|&)", re.I)


def link_key(posting: Posting, is_taken: bool) -> str | None:
    """Return the address, spelt as for a page. If it may be shared, the id, title, firm and place are added.

    `is_taken` says that an earlier row of the table has this address and another title or employer.
    """
    if not (url := canonical_url(posting.url)):
        return None
    key = address_key(url)
    if "#" not in url and not names_one_ad(url):
        return None
    rest = PAGING.sub("", key.partition("/")[2])
    if AD_NUMBER.search(rest) or (not is_taken and (re.search(r"\d", rest) or _has_title(rest, posting.title or ""))):
        return key
    own = (posting.source_id, posting.title, posting.company, *map(written, items_of(posting.location)))
    return "\n".join([key, *(str(part or "") for part in own)])


def _has_title(address: str, title: str) -> bool:
    """Return True if the address's last step has a word of the title. A search has it in the query."""
    slug = unquote(address.partition("?")[0].rpartition("/")[2]).lower()
    return any(word in slug for word in re.findall(r"\w{4,}", title.lower()))
