"""Reads the ads that a model found in a page's text, and keeps what the page confirms."""

from collections import Counter

from jobextract.extract.quotes import Quotable
from jobextract.schema import Json

FACTS = ("company", "location", "salary", "employment_type", "posted", "expires")
MAX_ADS = 30
LONGEST_FACT = 200
SHORTEST_TEXT = 40


def verified_ads(answer: Json, text: str) -> tuple[list[dict[str, str]], Counter[tuple[str, str]]]:
    """Return each ad in the page's own words, and counts of what was dropped by field and reason."""
    page, dropped = Quotable(text), Counter[tuple[str, str]]()
    given = answer.get("ads")
    placed: dict[tuple[int, int], tuple[str, Json]] = {}
    for ad in given[:MAX_ADS] if isinstance(given, list) else ():
        title = page.quote(ad.get("title")) if isinstance(ad, dict) else None
        if not title or len(title) > LONGEST_FACT:
            dropped["ad", "title_not_in_page"] += 1
        elif span := _description(page, ad, title, max((end for _, end in placed), default=0)):
            if any(span[0] < end and start < span[1] for start, end in placed):
                dropped["ad", "text_of_another_ad"] += 1
            else:
                placed[span] = title, ad
        else:
            dropped["ad", "text_not_in_page"] += 1

    ads = []
    for span, (title, ad) in placed.items():
        found = {"title": title, "description": page.text[slice(*span)]}
        others = [other for other in placed if other != span]
        low = max((end for _, end in others if end <= span[0]), default=0)
        high = min((start for start, _ in others if start >= span[1]), default=None)
        for field in FACTS:  # all but the employer must stand by this ad, not in its neighbour's text
            words = page.quote(ad.get(field), *((0, None) if field == "company" else (low, high)))
            if words and len(words) <= LONGEST_FACT:
                found[field] = words
            elif ad.get(field):
                dropped[field, "quote_not_in_page"] += 1
        ads.append(found)
    return ads, dropped


def _description(page: Quotable, ad: Json, title: str, taken: int) -> tuple[int, int] | None:
    """Find an ad's text after its title and after the ad before it, since ads on one page often begin alike."""
    heading = page.find(title, taken)
    for start in (heading[0] if heading else taken, taken, 0):
        first = page.find(ad.get("first_words"), start)
        last = first and page.find(ad.get("last_words"), first[0])
        if first and last and last[1] - first[0] >= SHORTEST_TEXT:
            return first[0], last[1] + (page.text[last[1] : last[1] + 1] in (".", "!"))
    return None
