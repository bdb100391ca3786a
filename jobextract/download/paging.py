"""Pages through a listing. Each function yields the pages, so a source's `pages` can return its result.

    return by_offset(http, lambda offset: http.get(url, params={"offset": offset}), total=lambda page: page["total"])

A page's size is the number of ids that the source's `listed` finds on it, and an empty page is the last. `total` is
asked of the first page's JSON alone, since some services state it only there; `counter` reads it from that page's
HTML or headers instead. `most` is the number of ads at which to stop: the service's cap, or the user's. A listing that
stops there, or falls short of its total, is partial.
"""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, TypeVar
from urllib.parse import urlsplit, urlunsplit

from jobextract.schema import Reply

if TYPE_CHECKING:
    from jobextract.download.recorder import Recorder

T = TypeVar("T")
Total = Callable[[Any], int | str | None] | None
Counter = Callable[[Any], int | None] | None  # it is given the `Response`


def one_page(http: "Recorder", ask: Callable[[], Reply], *, total: Total) -> Iterator[Reply]:
    """Yield the only page of a service that sends all ads at once, and check it against the stated total."""
    return _walk(http, lambda _: ask(), 0, lambda *_: None, total, None)


def by_offset(
    http: "Recorder",
    ask: Callable[[int], Reply],
    *,
    total: Total = None,
    counter: Counter = None,
    most: int | None = None,
) -> Iterator[Reply]:
    """Yield pages by offset, which grows by the number of ads received, since that may be less than was asked for."""
    return _walk(http, ask, 0, lambda offset, _, size: offset + size, total, most, counter)


def by_number(
    http: "Recorder",
    ask: Callable[[int], Reply],
    *,
    first: int = 1,
    total: Total = None,
    counter: Counter = None,
    most: int | None = None,
) -> Iterator[Reply]:
    """Yield pages by number until one is empty. A short page is not taken for the last."""
    return _walk(http, ask, first, lambda number, _, __: number + 1, total, most, counter)


def by_cursor(
    http: "Recorder",
    ask: Callable[[str], Reply],
    following: Callable[[Reply], str | None],
    *,
    total: Total = None,
    most: int | None = None,
) -> Iterator[Reply]:
    """Yield pages by cursor until one has no next cursor. `ask` gets "" for the first page."""
    return _walk(http, ask, "", lambda _, page, __: following(page) or None, total, most, ends_when_empty=False)


def by_link(
    http: "Recorder", url: str, following: Callable[[Reply], str | None], *, most: int | None = None
) -> Iterator[Reply]:
    """Yield pages by their next links. Only a link's query is used, so paging stays on the host that was asked."""

    def ask(link: str) -> Reply:
        return http.get(urlunsplit(urlsplit(url)._replace(query=urlsplit(link).query)) if link else url)

    return by_cursor(http, ask, following, most=most)


def _walk(
    http: "Recorder",
    ask: Callable[[T], Reply],
    place: T,
    step: Callable[[T, Reply, int], T | None],
    total: Total,
    most: int | None,
    counter: Counter = None,
    ends_when_empty: bool = True,
) -> Iterator[Reply]:
    http.restart()
    seen: set[str | int] = set()
    received, stated = 0, None
    while True:
        page = ask(place)
        ids = list(http.source.listed(page))
        if total and not received and (figure := total(page.json())) is not None:
            stated = int(figure)
        elif counter and not received:
            stated = counter(page)
        yield page
        seen.update(ids)
        received += len(ids)
        following = step(place, page, len(ids))
        if following is None or (ends_when_empty and not ids) or (stated is not None and 0 < stated <= received):
            break
        if most is not None and received >= most:
            http.partial(f"it stops at {received:,}{f' of {stated:,}' if stated else ''} ads.")
            return
        place = following
    if http.whole and stated and len(seen) < stated:  # as when ads come and go between two pages
        http.partial(f"it gave {len(seen):,} of the {stated:,} ads that it counts.")
