"""Defines a raw record: an HTTP reply, a saved page, or a row of a table."""

from datetime import datetime
from typing import TYPE_CHECKING, Any, Literal

import msgspec

from jobextract.util.lenient_json import decode_json

if TYPE_CHECKING:
    from bs4 import BeautifulSoup

Json = dict[str, Any]

# Why the record was fetched. A "summary" closes one download of a target; see extract/sightings.py.
Role = Literal["ad", "listing", "summary", "other"]


class Reply(msgspec.Struct, kw_only=True):
    url: str  # the WARC record's target URI, unchanged; else the file's path
    body: bytes  # without transfer or content encoding
    status: int = 200
    content_type: str = ""
    fetched_at: datetime | None = None
    target: str | None = None  # the download's target: a board, a URL pattern
    role: Role = "ad"
    digest: str | None = None  # of the body; names a listing's page
    truncated: bool = False
    context: Json | None = None  # what reading it needs besides: its list entry, its table's profile

    def json(self) -> Any:
        return decode_json(self.body)

    def encoding(self) -> str:
        """Return the WHATWG name of the encoding in which a browser would read the body."""
        from frostwork import detect_encoding
        from w3lib.encoding import http_content_type_encoding

        return detect_encoding(self.body, http_content_type_encoding(self.content_type), url=self.url)

    def text(self) -> str:
        from w3lib.encoding import html_to_unicode

        return html_to_unicode(self.content_type, self.body, url=self.url)[1]

    def soup(self) -> "BeautifulSoup":
        from bs4 import BeautifulSoup

        return BeautifulSoup(self.text(), "lxml")


class ListingSummary(msgspec.Struct, omit_defaults=True):
    """The body of a record whose role is "summary"."""

    whole: bool  # the pages hold every ad that the target offers; never true of a search or a crawl
    pages: list[str]
    held: bool = False  # it is complete, but lacks so many ads that the next download must confirm it
    not_found: int = 0  # the downloads in a row in which the board itself answered 404 or 410
    unfollowed: bool = False  # no download: the user has taken the target out of the nightly run
