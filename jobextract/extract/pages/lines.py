"""Lists what a reader sees of a page, line by line, without its menus, banners and forms."""

import re
from dataclasses import dataclass, field
from functools import lru_cache

from selectolax.lexbor import LexborHTMLParser, LexborNode

from jobextract.extract.pages.words import cue_kinds, pattern

UNSEEN = [
    "head",
    "title",
    "script",
    "style",
    "noscript",
    "template",
    "svg",
    "iframe",
    "select",
    "textarea",
    "video",
    "object",
]
BOILERPLATE_TAGS = {"nav", "footer", "dialog"}
BOILERPLATE_ROLES = {"navigation", "contentinfo", "dialog", "alertdialog", "search", "menu"}
HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
INLINE = {
    *("a", "span", "b", "strong", "i", "em", "u", "font", "small", "sup", "sub", "abbr", "time", "mark", "code"),
    *("img", "wbr", "label", "bdi", "cite", "q", "s", "ins", "big", "o:p", "meta", "input"),
}
NAMING_ATTRIBUTES = ("class", "id", "data-testid", "data-test", "data-automation", "data-automation-id", "data-qa")
BOILERPLATE_DEPTH = 60  # judging an element costs a pass over all inside it
NAME_CHARS = 300
CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
HIDDEN_STYLE = re.compile(r"display:\s*none")
# Inside a word, joiners matter.
INVISIBLE = re.compile(r"[\u200b-\u200d\ufeff](?:(?<=[\u200b\ufeff])|(?<!\S.)|(?!\S))")


@dataclass(slots=True)
class Element:
    """Describes an element, which holds the lines `start` to `end`."""

    tag: str
    names: str  # its classes, id and test ids, in lower case
    parent: "Element | None"
    start: int
    end: int = 0


@dataclass(slots=True)
class Line:
    element: Element
    text: str = ""
    pieces: list[tuple[str, str]] = field(default_factory=list)  # each run of text, with the names round or before it
    linked: int = 0  # characters in links and buttons
    bold: int = 0
    heading: int = 0  # its level
    listed: bool = False

    @property
    def is_link(self) -> bool:
        return self.linked > 0.7 * len(self.text)


def read_lines(tree: LexborHTMLParser) -> list[Line]:
    tree.strip_tags(UNSEEN)
    return _Reader(tree.body).lines if tree.body else []


def _tag(node: LexborNode) -> str:
    """Return an element's tag. An anchor that only marks a spot is often left open, and is no link."""
    tag = node.tag or ""
    return "span" if tag == "a" and "name" in node.attrs and "href" not in node.attrs else tag


@lru_cache(maxsize=4096)
def _is_named(kind: str, names: str) -> bool:
    return bool(names and pattern(kind).search(names))


def _names(node: LexborNode, attributes: dict[str, str | None]) -> str:
    """Return what the page's author calls an element, in lower case with a dash between words."""
    names = " ".join(filter(None, map(attributes.get, NAMING_ATTRIBUTES)))[:NAME_CHARS]
    if link := (attributes.get("href") or "")[:NAME_CHARS]:
        is_address = _is_named("map_link", link) and bool(re.search(r"[\d,]", node.text()))  # not "Show on map"
        names += " location" * is_address + " company" * _is_named("employer_link", link)
    return _dashed(names)


@lru_cache(maxsize=4096)
def _dashed(names: str) -> str:
    return names if names.islower() else CAMEL_HUMP.sub("-", names).lower()


def _is_boilerplate(node: LexborNode, tag: str, attributes: dict[str, str | None], names: str) -> bool:
    role = attributes.get("role") or ""
    if tag in BOILERPLATE_TAGS or role in BOILERPLATE_ROLES or _is_named("boilerplate", names):
        return True
    if tag == "form" and node.css_first("input[type=file], input[type=email]") and not node.css_first("h1"):
        return not cue_kinds(node.text().encode()) & {"duties", "demands"}
    if "hidden" in attributes or HIDDEN_STYLE.search(attributes.get("style") or ""):
        return not _is_named("folded", names + role)
    if not _is_named("links_boilerplate", names) or node.css_first("h1"):
        return False
    linked = sum(len(link.text(strip=True)) for link in node.css("a, button"))
    return linked > (0 if "footer" in names else 0.3 * len(node.text(strip=True)))


class _Reader:
    def __init__(self, body: LexborNode) -> None:
        self.lines: list[Line] = []
        self.size = len(body.text(strip=True))
        self.element = Element("body", "", None, 0)
        self.line = Line(self.element)
        self.open: dict[str, int] = dict.fromkeys(("a", "button", "b", "strong", "li", *HEADINGS), 0)
        self.depth = 0
        self.names = ""  # of the elements opened since the last text
        # A stack of its own, since pages that never close their tags are thousands of levels deep.
        stack: list[LexborNode | str] = [*reversed([*body.iter(include_text=True)])]
        while stack:
            node = stack.pop()
            if isinstance(node, str):
                self._leave(node)
            elif node.is_text_node:
                self._add(node.text_content or "")
            elif node.is_element_node and self._enter(node, tag := _tag(node)):
                stack.append(tag)
                stack += [*node.iter(include_text=True)][::-1]
        self._end_line()
        self.element.end = len(self.lines)

    def _enter(self, node: LexborNode, tag: str) -> bool:
        attributes = node.attributes
        names = _names(node, attributes) if attributes else ""
        is_boilerplate = self.depth < BOILERPLATE_DEPTH and _is_boilerplate(node, tag, attributes, names)
        if is_boilerplate and not self._holds_the_content(node, tag):
            return False
        self.depth += 1
        if tag == "input" and attributes.get("type") in ("submit", "button"):
            self._add(label := attributes.get("value") or "")
            self.line.linked += len(label)
        if tag not in INLINE:
            self._end_line()
            self.element = Element(tag, names, self.element, len(self.lines))
        if tag in self.open:
            self.open[tag] += 1
        if names:
            self.names = f"{self.names[-200:]} {names}"
        return True

    def _holds_the_content(self, node: LexborNode, tag: str) -> bool:
        """Return True for seeming boilerplate that wraps the content: "has-menu", or hidden until a script runs."""
        if tag in ("nav", "footer", "a", "li") and not node.css_first("main"):
            return False
        size = len(node.text(strip=True))
        if size > 0.3 * self.size and node.css_first("h1, main"):
            return True
        return size > 0.7 * self.size

    def _leave(self, tag: str) -> None:
        self.depth -= 1
        if tag not in INLINE:
            self._end_line()
            self.element.end = len(self.lines)
            self.element = self.element.parent or self.element
        if tag in self.open:
            self.open[tag] -= 1

    def _add(self, text: str) -> None:
        line, is_open = self.line, self.open
        if not text or text.isspace():
            if line.pieces:
                line.pieces.append((" ", ""))
            return
        if not line.pieces:
            line.element = self.element
            line.heading = next((level for level in range(1, 7) if is_open[f"h{level}"]), 0)
            line.listed = bool(is_open["li"])
        line.pieces.append((text, self.names))
        self.names = ""
        if is_open["a"] or is_open["button"]:
            line.linked += len(text.strip())
        if is_open["b"] or is_open["strong"]:
            line.bold += len(text.strip())

    def _end_line(self) -> None:
        line = self.line
        if line.pieces:
            whole = "".join([text for text, _ in line.pieces])
            line.text = " ".join((whole if whole.isascii() else INVISIBLE.sub("", whole)).split())
            line.pieces = [(" ".join(text.split()), names) for text, names in line.pieces if not text.isspace()]
            if line.text:
                self.lines.append(line)
            self.line = Line(self.element)
