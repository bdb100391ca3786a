"""Reads a page without markup that holds several whole ads, one below the other."""

from itertools import pairwise

from jobextract.extract.pages.heading import bare_title, may_be_a_name
from jobextract.extract.pages.lines import TITLE_CHARS
from jobextract.extract.pages.page import Page
from jobextract.extract.pages.verdict import ENOUGH, ad_odds, repeats_sections
from jobextract.extract.pages.visible import VisiblePage
from jobextract.schema import Json

MOST_ADS = 50  # a page with more is set aside whole, since each costs a pass over the page


def several_ads(page: Page, whole: VisiblePage) -> list[Json]:
    """Return the ads under headings of one level that name jobs, if at least two have sections of their own."""
    lines = whole.lines
    demands = [number for number, line in enumerate(lines) if "demands" in line.sections]
    if not 2 <= len(demands) <= 4 * MOST_ADS:
        return []
    headings = [n for n, line in enumerate(lines) if line.heading and may_be_a_name(line.text, line.letters)]
    found = page.namings([bare_title(page, lines[number].text[:TITLE_CHARS]) for number in headings])
    titles = [n for n, naming in zip(headings, found, strict=True) if naming.job > 0.7 and not lines[n].sections]
    for level in sorted({lines[number].heading for number in titles}):
        starts = [number for number in titles if lines[number].heading == level]
        spans = [range(start, end) for start, end in pairwise([*starts, len(lines)])]
        spans = [span for span in spans if any(number in span for number in demands)]
        if len({lines[span.start].text for span in spans}) > 1 and len(spans) <= MOST_ADS:
            parts = (VisiblePage(page, part=(lines, span)) for span in spans)
            ads = [part.ad() for part in parts if ad_odds(page, part) >= ENOUGH and not repeats_sections(part)]
            if len(ads) > 1:
                return ads
    return []
