"""Holds a page as UTF-8 bytes. Whatever costs more than a byte search is worked out on first use."""

import re
from collections.abc import Iterator
from functools import cache, cached_property
from html import unescape
from itertools import islice
from typing import TYPE_CHECKING
from urllib.parse import urljoin, urlsplit

from jobextract.extract.pages.model import Namer
from jobextract.extract.pages.source_parts import SourceParts, split_source
from jobextract.extract.pages.words import BETWEEN_PARTS, has_stem
from jobextract.lexicon import Phrases
from jobextract.schema import Reply

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser

TAG_BYTES = 2048  # how far from a word the ends of its tag are searched for
STRETCH_BYTES = 64 << 10  # searched at a time, since what stands in the head needs no more
NEAR_BYTES = 24 << 10
FOOTER_CHARS = 1500
ATTRIBUTE = re.compile(r"""([\w:-]++)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+)))?""")
HTTP_HEADS = re.compile(rb"\A(?:HTTP/[\d.]+ \d{3}.*\n(?:[\w-]+:.*\n)*\s*)+")
TITLE = re.compile(rb"<title[^<>]*>([^<]{0,1000})", re.I)
# The comment that Chrome and Edge, SingleFile or HTTrack leave in a saved page.
SAVED_FROM = re.compile(rb"(?:saved from url=\(\d+\)|SingleFile\s+url: )(https?://\S+)|Mirrored from (\S+) by HTTrack")


@cache
def _searcher(words: tuple[bytes, ...]) -> Phrases[None]:
    return Phrases([(word, None) for word in words], long_texts=True)  # five times as fast as bytes.find on markup


def web_address(link: object, base: str | None = None) -> str | None:
    """Return `link` as an absolute http(s) URL, if it is one or can be made one."""
    if not isinstance(link, str) or not (link := link.strip()):
        return None
    try:
        url = link if link.startswith(("http://", "https://")) else urljoin(base or "", link)
        parts = urlsplit(url)
    except ValueError:
        return None
    return url if parts.scheme in ("http", "https") and parts.netloc else None


class Page:
    def __init__(self, reply: Reply) -> None:
        self.body = reply.body if reply.encoding() == "UTF-8" else reply.text().encode()
        if self.body.startswith(b"HTTP/"):  # as `curl -i` saves it
            self.body = HTTP_HEADS.sub(b"", self.body, count=1)
        self._metas: dict[str, str] = {}
        self.content_type = reply.content_type
        self.fetched_url = web_address(reply.url) or self._saved_from()

    def offsets(self, *words: bytes) -> Iterator[int]:
        search, body, longest = _searcher(words).search, memoryview(self.body), max(map(len, words))
        for at in range(0, len(body), STRETCH_BYTES):
            for _, start, _ in search(body[at : at + STRETCH_BYTES + longest - 1]):
                if start < STRETCH_BYTES:
                    yield at + start

    def has(self, *words: bytes) -> bool:
        return next(self.offsets(*words), None) is not None

    def tags_with(self, *words: bytes) -> Iterator[tuple[str, dict[str, str], int]]:
        """Yield the name, attributes and end of each start tag that holds one of the words."""
        end = 0
        for at in self.offsets(*words):
            start = self.body.rfind(b"<", max(end, at - TAG_BYTES), at) if at >= end else -1
            if start >= 0 and (close := self.body.find(b">", start, at + TAG_BYTES)) > at:
                end = close + 1
                if found := ATTRIBUTE.findall(self.body[start:close].decode(errors="replace")):
                    yield found[0][0].lower(), {key.lower(): unescape(a or b or c) for key, a, b, c in found[1:]}, end

    def meta(self, name: str) -> str:
        """Return the content of a meta element, such as "og:title"."""
        if name not in self._metas:
            tags = (attributes for tag, attributes, _ in islice(self.tags_with(name.encode()), 20) if tag == "meta")
            named = (tag.get("content", "") for tag in tags if name in (tag.get("property"), tag.get("name")))
            self._metas[name] = " ".join(next(named, "").split())
        return self._metas[name]

    @cached_property
    def canonical_url(self) -> str | None:
        for tag, attributes, _ in self.tags_with(b"canonical"):
            if tag == "link" and attributes.get("rel") == "canonical":
                return web_address(attributes.get("href"), self.fetched_url)
        return None

    @cached_property
    def url(self) -> str | None:
        """Return where the page came from, as far as anything says."""
        return self.fetched_url or self.canonical_url or web_address(self.meta("og:url"))

    @cached_property
    def title(self) -> str:
        found = TITLE.search(self.body)
        return " ".join(unescape(found[1].decode(errors="replace")).split()) if found else ""

    @cached_property
    def title_parts(self) -> list[str]:
        return BETWEEN_PARTS.split(self.title)[:4]

    @cached_property
    def namings(self) -> Namer:
        return Namer(expected=self.title_parts)

    @cached_property
    def parts(self) -> SourceParts:
        return split_source(self.body)

    @cached_property
    def tree(self) -> "LexborHTMLParser":
        """Return the parsed page without its scripts. The tiers share it, and the last, the visible page, prunes it."""
        from selectolax.lexbor import LexborHTMLParser

        return LexborHTMLParser(self.parts.markup)

    @cached_property
    def text(self) -> str:
        """Return all text of the body, a line for each run of it. Read it after `read_lines` has pruned the tree."""
        return self.tree.body.text(separator="\n", strip=True, skip_empty=True) if self.tree.body else ""

    @cached_property
    def footer(self) -> str:
        return "\n".join(filter(None, map(str.strip, self.text[-2 * FOOTER_CHARS :].splitlines())))[-FOOTER_CHARS:]

    @cached_property
    def speaks_to_advertisers(self) -> bool:
        return has_stem("board_words", self.text.lower())

    @cached_property
    def near_heading(self) -> bytes:
        """Return the bytes round the main heading, where a page shows an ad's status and pay."""
        at = next(self.offsets(b"<h1"), None) or next(self.offsets(b"<body"), 0) + NEAR_BYTES
        return self.body[max(at - NEAR_BYTES, 0) : at + NEAR_BYTES]

    def is_html(self) -> bool:
        """Return True if the page is HTML, going by its first bytes, since servers mislabel it."""
        start = self.body[:1024].lstrip(b"\xef\xbb\xbf \t\r\n")
        return not start or start.startswith(b"<") or "html" in self.content_type.lower() or b"<html" in start.lower()

    def _saved_from(self) -> str | None:
        if not (found := SAVED_FROM.search(self.body, 0, 2048)):
            return None
        return web_address((found[1] or b"https://" + found[2]).decode(errors="replace"))
