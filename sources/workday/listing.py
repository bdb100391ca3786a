"""Lists all of a site's ads, although many tenants show no more than 2,000 of any search."""

from collections.abc import Callable, Iterator

from jobextract.download.paging import by_offset
from jobextract.source import Http, Json, Reply

CAP = 2000
PAGE_SIZE = 20  # more is refused
ONE_VALUE_AN_AD = ("timeType", "jobFamilyGroup")  # so their counts add up to the true total, unlike those of places

Counts = dict[str, int]  # by the id of a facet's value


def whole_listing(http: Http, url: str, about: Callable[[], Json]) -> Iterator[Reply]:
    seen: set[str | int] = set()
    expected = None
    for page in _search(http, url, {}, about):
        expected = _true_total(page.json()) if expected is None else expected
        seen.update(http.source.listed(page))
        yield page
    if expected and len(seen) < expected:
        http.partial(f"it gave {len(seen):,} of the {expected:,} ads that it counts.")


def query(applied: dict[str, list[str]], offset: int) -> Json:
    return {"appliedFacets": applied, "limit": PAGE_SIZE, "offset": offset, "searchText": ""}


def _search(
    http: Http, url: str, applied: dict[str, list[str]], about: Callable[[], Json] | None = None
) -> Iterator[Reply]:
    def ask(offset: int) -> Reply:
        if about and not offset:
            return http.post(url, json=query(applied, offset), about=lambda _: about())
        return http.post(url, json=query(applied, offset))

    pages = by_offset(http, ask, total=lambda page: page["total"])
    first = next(pages)
    yield first
    found = first.json()
    total = _true_total(found)
    if found["total"] == CAP and (total > CAP or not _facets(found)):
        facets = {name: counts for name, counts in _facets(found).items() if name not in applied and len(counts) > 1}
        if facets:
            name = min(facets, key=lambda name: _cost(facets[name], total))
            for value in facets[name]:
                yield from _search(http, url, {**applied, name: [value]})
            return
        http.partial(f"Workday shows {CAP:,} ads of a search, and this one cannot be split further.")
    yield from pages


def _cost(counts: Counts, total: int) -> tuple[int, int, int]:
    """Rank a facet for splitting a search: the best covers every ad, in parts below the cap, with few requests."""
    requests = sum(count // PAGE_SIZE + 1 for count in counts.values())
    return max(0, total - sum(counts.values())), max(CAP, *counts.values()), requests


def _true_total(page: Json) -> int:
    if page["total"] != CAP:
        return int(page["total"])
    sums = {name: sum(counts.values()) for name, counts in _facets(page).items()}
    return max([CAP, *([sums[name] for name in ONE_VALUE_AN_AD if name in sums] or sums.values())])


def _facets(page: Json) -> dict[str, Counts]:
    """Return each facet's counts, including those of places, which come nested in a group."""
    found: dict[str, Counts] = {}
    for facet in page.get("facets") or ():
        values = facet.get("values") or []
        found |= _facets({"facets": [value for value in values if "facetParameter" in value]})
        if counts := {value["id"]: value["count"] for value in values if value.get("count")}:
            found[facet["facetParameter"]] = counts
    return found
