"""Defines the base classes of sources that ask an API."""

from collections.abc import Iterable, Iterator
from typing import Any, ClassVar

from jobextract.download.failures import WrongShape
from jobextract.schema import Json, Reply
from jobextract.schema.fields import value_at
from jobextract.source.base import Http, Pages, Source
from jobextract.util.errors import Dropped, Skip
from jobextract.util.wording import some


class ApiSource(Source):
    """An API whose listing holds whole ads. Write `pages` and `normalise`, and `entries` if they are not plain JSON."""

    is_api = True
    entries_at: ClassVar[str] = ""  # the dotted path of a page's list of ads; "" if the page is that list

    def pages(self, http: Http, target: str) -> Pages:
        """Ask for the listing: `[http.get(url)]`, or one of the functions in download/paging.py."""
        raise NotImplementedError("the source needs the method `pages`")

    def entries(self, reply: Reply) -> list[Json]:
        """Return the ads on one page. Raise if the page has another shape."""
        page = reply.json()
        found = value_at(page, self.entries_at) if self.entries_at else page
        if not isinstance(found, list):
            keys = some(list(page), 8) if isinstance(page, dict) and page else "none"
            raise TypeError(f"no list of ads at {self.entries_at or 'the top'} (`entries_at`); its keys are: {keys}")
        return found

    def download(self, http: Http, target: str) -> None:
        for _ in self.pages(http, target):
            pass

    def listed(self, reply: Reply) -> Iterable[str | int]:
        entries = self.entries(reply)
        ids = [found for entry in entries if isinstance(entry, dict) and (found := self.entry_id(entry)) is not None]
        if entries and not ids:  # else a renamed field would close every ad
            fields = ", ".join(map(str, entries[0]))[:200] if isinstance(entries[0], dict) else "none"
            raise WrongShape(
                f"The ads in the reply have no {self.id_field!r}; their fields are: {fields}. Earlier data stands. "
                f"Set `id_field` in the {self.name} source to the field that identifies an ad."
            )
        return ids

    def extract(self, reply: Reply) -> Iterable[Json | Dropped]:
        return self.entries(reply)


class DetailSource(ApiSource):
    """An API with one more request an ad, made when the ad is new, has changed or is due to be read again.

    `normalise` gets the entry's fields with the detail's laid over them.
    """

    entries_are_ads: ClassVar[bool] = False  # an entry gives a row by itself, so the ad is kept if its detail fails
    detail_headers: ClassVar[dict[str, str]] = {}
    detail_field: ClassVar[str] = "id"  # one that every detail has; a reply without it has the wrong shape

    def detail_url(self, target: str, entry: Json) -> str | None:
        """Return the URL of an entry's detail, or None if it has none."""
        raise NotImplementedError("the source needs the method `detail_url`")

    def detail(self, reply: Reply) -> Json:
        """Return the ad in a detail reply. Raise if the reply has another shape."""
        ad: Json = {**reply.json()}
        if self.detail_field not in ad:
            raise ValueError(f"no {self.detail_field} (`detail_field`); its keys are: {some(list(ad), 8) or 'none'}")
        return ad

    def is_withdrawn(self, reply: Reply) -> bool:
        """Return True if this detail reply is how the service says, with status 200, that it has no such ad."""
        return False

    def is_whole(self, page: Reply) -> bool:
        """Return True if this page's entries are whole ads after all, so that they need no details."""
        return False

    def is_partial(self, reply: Reply) -> bool:
        return reply.role == "listing" and not self.is_whole(reply)

    def detail_context(self, http: Http, target: str) -> Json:
        """Return what `normalise` needs besides the entry. It is called once, and only if a detail is due."""
        return {}

    def download(self, http: Http, target: str) -> None:
        """Fetch the whole listing and then the details, so that few ads come or go between its pages."""
        entries: dict[Any, Json] = {}
        try:
            for page in self.pages(http, target):
                if not self.is_whole(page):
                    entries |= {self.entry_id(each): each for each in self.entries(page) if isinstance(each, dict)}
        except Exception as error:
            if not isinstance(error, OSError):  # an OSError means that the workspace cannot be written
                self._details(http, target, entries)
            raise
        self._details(http, target, entries)

    def extract(self, reply: Reply) -> Iterator[Json | Dropped]:
        if reply.role == "ad" and self.is_withdrawn(reply):
            yield Skip("not_found")
        elif reply.role == "ad":
            yield (reply.context or {}).get("entry", {}) | self.detail(reply)
        elif self.entries_are_ads or self.is_whole(reply):
            yield from self.entries(reply)

    def _fits(self, reply: Reply) -> bool:
        """Return False for a block page with status 200, so that the ad is asked for again."""
        try:
            return self.is_withdrawn(reply) or self.detail(reply) is not None
        except Dropped:
            return False

    def _details(self, http: Http, target: str, entries: dict[Any, Json]) -> None:
        shared = None
        for source_id, entry in entries.items():
            if source_id is not None and (url := self.detail_url(target, entry)):
                stable = {key: value for key, value in entry.items() if key not in self.volatile_fields}
                if shared is None and not http.has(source_id, stable):
                    shared = self.detail_context(http, target)
                context = {**(shared or {}), "entry": entry}
                http.detail(url, source_id, stable, context=context, headers=self.detail_headers, expect=self._fits)
