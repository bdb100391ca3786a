"""Tells whole ads from the teasers of a list, and from one ad marked up twice."""

import re
from statistics import median

from jobextract.extract.pages.address import names_one_ad
from jobextract.extract.pages.page import Page, web_address
from jobextract.extract.pages.shape import text_of, title_of
from jobextract.extract.pages.words import pattern
from jobextract.lexicon import squash
from jobextract.schema import Json

TEASER_CHARS = 400
FEW = 5
CUT_SHORT = re.compile(r"(?:\.\.\.|…|&hellip;)\W*(?:</\w+>\s*)*$")


def whole_ads(page: Page, ads: list[Json]) -> list[Json]:
    if len(ads) > 1:
        ads = _distinct(ads)
    if len(ads) == 1:
        return [] if _stands_for_the_page(ads[0]) or _points_elsewhere(page, ads[0]) else ads
    lengths = [len(text_of(ad.get("description"))) for ad in ads]
    short_is_teaser = max(lengths) > 3 * TEASER_CHARS or (len(ads) > FEW and median(lengths) < TEASER_CHARS)
    whole = [ad for ad in ads if not _is_teaser(page, ad, short_is_teaser)]
    if whole:
        return whole
    # An ad without its text, among links to similar ones.
    subject = [ad for ad in ads if squash(page.title).startswith(squash(title_of(ad)) or "\0")]
    return subject if len(subject) == 1 and not _links_away(page, subject[0]) and _is_an_ads_page(page) else []


def _distinct(ads: list[Json]) -> list[Json]:
    """Merge the ads that agree on all that both state. Two plug-ins often mark up one ad."""
    by_title: dict[str, list[Json]] = {}
    kept = []
    for ad in ads:
        namesakes = by_title.setdefault(squash(title_of(ad)), [])
        twin = next((other for other in namesakes[-FEW:] if _agree(ad, other)), None)
        if twin is None:
            namesakes.append(ad)
            kept.append(ad)
            continue
        if len(text_of(ad.get("description"))) > len(text_of(twin.get("description"))):
            twin["description"] = ad["description"]
        twin.update({key: value for key, value in ad.items() if not twin.get(key)})
    return kept


def _agree(one: Json, other: Json) -> bool:
    if one.get("url") and one.get("url") == other.get("url") and one.get("identifier") == other.get("identifier"):
        return one.get("jobLocation") == other.get("jobLocation") or names_one_ad(web_address(one["url"]) or "")
    keys = ("url", "identifier", "jobLocation")
    employers = {squash(text_of(ad.get("hiringOrganization"))) for ad in (one, other)} - {""}
    return len(employers) < 2 and all(one[key] == other[key] for key in keys if one.get(key) and other.get(key))


def _is_teaser(page: Page, ad: Json, short_is_teaser: bool) -> bool:
    text = text_of(ad.get("description"))
    if not text or (len(text) < 3 * TEASER_CHARS and CUT_SHORT.search(text[-60:])):
        return True
    if len(text) >= TEASER_CHARS or not _links_away(page, ad):
        return False
    return short_is_teaser or squash(title_of(ad)) in squash(text)


def _links_away(page: Page, ad: Json) -> bool:
    url = web_address(text_of(ad.get("url")), page.url or "https://page.invalid/")
    return bool(url) and url not in (page.fetched_url, page.canonical_url)


def _is_an_ads_page(page: Page) -> bool:
    return not pattern("list_title").search(page.title.lower()) and (not page.url or names_one_ad(page.url))


def _stands_for_the_page(ad: Json) -> bool:
    """Return True for a careers page that calls itself a JobPosting, to please search engines."""
    return not ad.get("datePosted") and bool(pattern("careers_title").match(title_of(ad).lower()))


def _points_elsewhere(page: Page, ad: Json) -> bool:
    """Return True if the ad is only the single entry of a list."""
    text = text_of(ad.get("description"))
    is_teaser = not text or (len(text) < TEASER_CHARS and CUT_SHORT.search(text))
    return bool(is_teaser) and _links_away(page, ad) and not _is_an_ads_page(page)
