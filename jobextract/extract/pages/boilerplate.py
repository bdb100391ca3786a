"""Tells what surrounds a page's content from the content: menus, banners, forms and hidden elements."""

import re
from functools import cached_property

from selectolax.lexbor import LexborNode

from jobextract.extract.pages.words import cue_kinds, pattern

Attributes = dict[str, str | None]

TAGS = frozenset({"nav", "footer", "dialog"})
ROLES = {"navigation", "contentinfo", "dialog", "alertdialog", "search", "menu"}
# An element is judged only if it has one of these tags or attributes, or a word of words/elements.toml in its names.
SUSPECT_TAGS, SUSPECT_ATTRIBUTES = TAGS | {"form"}, frozenset({"role", "hidden", "style"})
HIDDEN_STYLE = re.compile(r"display:\s*none")
AD_SECTIONS = frozenset({"duties", "demands"})  # that other pages lack


class Boilerplate:
    """Judges the elements of one page."""

    def __init__(self, body: LexborNode) -> None:
        self._body = body

    def covers(self, node: LexborNode, attributes: Attributes, names: str, kinds: tuple[str, ...]) -> bool:
        """Return True if a reader passes over the element. `kinds` are those of the words in its `names`."""
        tag = node.tag or ""
        return _looks_like_it(node, tag, attributes, names, kinds) and not self._holds_the_content(node, tag)

    @cached_property
    def _page_size(self) -> int:
        return _size(self._body)

    def _holds_the_content(self, node: LexborNode, tag: str) -> bool:
        """Return True for seeming boilerplate that wraps the content: "has-menu", or hidden until a script runs."""
        if tag == "footer" and any(cue_kinds(one.text().encode()) & AD_SECTIONS for one in node.css("h2, h3")):
            return True
        if tag in ("nav", "footer", "a", "li") and not node.css_first("main"):
            return False
        size = _size(node)
        return size > 0.7 * self._page_size or (size > 0.3 * self._page_size and bool(node.css_first("h1, main")))


def _looks_like_it(node: LexborNode, tag: str, attributes: Attributes, names: str, kinds: tuple[str, ...]) -> bool:
    role = attributes.get("role") or ""
    if tag in TAGS or role in ROLES or "boilerplate" in kinds:
        return True
    if "hidden" in kinds and pattern("hiding_class").match(names):
        return True
    if tag == "form" and node.css_first("input[type=file], input[type=email]") and not node.css_first("h1"):
        return not cue_kinds(node.text().encode()) & AD_SECTIONS
    if "hidden" in attributes or ("style" in attributes and HIDDEN_STYLE.search(attributes["style"] or "")):
        return not (pattern("folded").search(names + role) or cue_kinds(node.text().encode()) >= AD_SECTIONS)
    if "links" not in kinds or not (size := _size(node)):
        return False
    enough, linked = 0 if "footer" in names else 0.3 * size, 0
    for link in node.css("a, button"):
        if (linked := linked + _size(link)) > enough:
            return not node.css_first("h1")
    return False


def _size(node: LexborNode) -> int:
    return len(node.text(strip=True, skip_empty=True))
