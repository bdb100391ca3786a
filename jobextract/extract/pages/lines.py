"""Lists what a reader sees of a page, line by line, without its menus, banners and forms."""

import re
from collections.abc import Iterator
from functools import lru_cache

from msgspec import Struct
from selectolax.lexbor import LexborHTMLParser, LexborNode

from jobextract.extract.pages.boilerplate import AD_SECTIONS, SUSPECT_ATTRIBUTES, SUSPECT_TAGS, Attributes, Boilerplate
from jobextract.extract.pages.words import LABEL_CHARS, cue_kinds, element_kinds, label_of, pattern
from jobextract.lexicon import squash

PRUNED = ["noscript", "select", "textarea"]  # their text would count in the elements round them
UNSEEN = {"-comment", "head", "title", "script", "style", "template", "svg", "iframe", "video", "object"}
INLINE = {
    *("a", "span", "b", "strong", "i", "em", "u", "font", "small", "sup", "sub", "abbr", "time", "mark", "code"),
    *("img", "wbr", "label", "bdi", "cite", "q", "s", "ins", "big", "o:p", "meta", "input"),
}
# What an element does to the text within it, as bits. Above these three is one for each level of heading.
LINK, BOLD, LISTED = 1, 2, 4
HEADINGS = {f"h{level}": LISTED << level for level in range(1, 7)}
STYLES = {"a": LINK, "button": LINK, "b": BOLD, "strong": BOLD, "li": LISTED, **HEADINGS}
HEADING_LEVELS = [next((level for level in range(1, 7) if style & LISTED << level), 0) for style in range(LISTED << 7)]
NAMING_ATTRIBUTES = ("class", "id", "data-testid", "data-test", "data-automation", "data-automation-id", "data-qa")
BESIDES_CLASS = frozenset(NAMING_ATTRIBUTES[1:])
BOILERPLATE_DEPTH = 60  # judging an element costs a pass over all inside it
NAME_CHARS = 300
TITLE_CHARS = 200
SENTENCE_BYTES = 60  # in UTF-8, so that a Chinese sentence weighs about as much as an English one
SECTIONS, SECTION_CHARS = AD_SECTIONS | {"offer"}, 60
ITEM_BYTES = 25  # the least that counts as prose in a list
CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
# Inside a word, joiners matter.
INVISIBLE = re.compile(r"[\u200b-\u200d\ufeff](?:(?<=[\u200b\ufeff])|(?<!\S.)|(?!\S))")


class Element(Struct):  # with `gc=False`, freeing a long chain of parents overflows the stack
    """Describes an element, which holds the lines `start` to `end`."""

    tag: str
    names: str  # its classes, id and test ids, in lower case
    parent: "Element | None"
    start: int
    end: int = 0


class Line(Struct, gc=False):
    element: Element
    heading: int  # its level
    listed: bool
    runs: list[str]  # of its text, as written
    pieces: list[tuple[str, str]]  # each run that is not blank, with the names round or before it
    linked: int = 0  # characters in links and buttons
    bold: int = 0
    text: str = ""
    letters: str = ""  # the squashed text, if it is no longer than a title
    label: str | None = None  # the kind of fact that the whole line is a label of
    is_link: bool = False
    sections: frozenset[str] = frozenset()  # the kinds that it heads, as "Your tasks" heads "duties"
    weight: int = 0  # its bytes if it is prose, else 0


def read_lines(tree: LexborHTMLParser) -> list[Line]:
    tree.strip_tags(PRUNED)
    lines = _walk(tree.body) if tree.body else []
    for line in lines:
        _describe(line)
    return lines


def _walk(body: LexborNode) -> list[Line]:
    """Gather the runs of text into lines. It is one loop, since a few calls for each node would double its cost."""
    lines: list[Line] = []
    line, is_boilerplate = None, Boilerplate(body).covers
    element, style, opened = Element("body", "", None, 0), 0, ""  # `opened` names the elements since the last text
    children: Iterator[LexborNode] = body.iter(include_text=True)
    # A stack of its own, since pages that never close their tags are thousands of levels deep.
    stack: list[tuple[Iterator[LexborNode], Element, int]] = []
    while True:
        for node in children:
            if (tag := node.tag) == "-text":
                run = node.text_content or ""
                text = run.strip()
                if text and (text := _tidy(text)):
                    if line is None:
                        lines.append(line := Line(element, HEADING_LEVELS[style], style & LISTED > 0, [], []))
                    line.pieces.append((text, opened))
                    opened = ""
                    if style:
                        line.linked += len(text) if style & LINK else 0
                        line.bold += len(text) if style & BOLD else 0
                if line:
                    line.runs.append(run)
            elif tag and tag not in UNSEEN:
                attributes = node.attributes
                names, kinds = _names(node, attributes) if attributes else ("", ())
                is_suspect = kinds or tag in SUSPECT_TAGS or not SUSPECT_ATTRIBUTES.isdisjoint(attributes)
                if is_suspect and len(stack) < BOILERPLATE_DEPTH and is_boilerplate(node, attributes, names, kinds):
                    continue
                stack.append((children, element, style))
                if tag not in INLINE:
                    line, element = None, Element(tag, names, element, len(lines))
                elif tag == "input" or "name" in attributes:
                    tag = _as_seen(node, tag, attributes)
                style |= STYLES.get(tag, 0)
                if names:
                    opened = f"{opened[-200:]} {names}"
                children = node.iter(include_text=True)
                break
        else:
            element.end = len(lines)
            if not stack:
                return lines
            children, outer, style = stack.pop()
            if outer is not element:
                line, element = None, outer


def _names(node: LexborNode, attributes: Attributes) -> tuple[str, tuple[str, ...]]:
    """Return what the page's author calls an element, and the lists of words/elements.toml that have a word of it."""
    if BESIDES_CLASS.isdisjoint(attributes):
        names = attributes.get("class") or ""
    else:
        names = " ".join(filter(None, map(attributes.get, NAMING_ATTRIBUTES)))
    names = names[:NAME_CHARS]
    if link := attributes.get("href"):
        if "map" in link and pattern("map_link").search(link, 0, NAME_CHARS) and re.search(r"[\d,]", node.text()):
            names += " location"  # an address, and not "Show on map"
        if pattern("employer_link").search(link, 0, NAME_CHARS):
            names += " company"
    return _read_names(names)


@lru_cache(maxsize=4096)  # a page repeats most of its classes
def _read_names(written: str) -> tuple[str, tuple[str, ...]]:
    names = written if written.islower() else CAMEL_HUMP.sub("-", written).lower()
    return names, element_kinds(names)


def _as_seen(node: LexborNode, tag: str, attributes: Attributes) -> str:
    """Return the tag whose style an inline element really has."""
    if tag == "input" and attributes.get("type") in ("submit", "button"):
        if not node.first_child:
            node.insert_child(attributes.get("value") or "")
        return "button"
    return tag if tag != "a" or "href" in attributes else "span"  # an anchor that only marks a spot is often left open


def _tidy(text: str) -> str:
    """Return a stripped text with single spaces, and without characters of no width."""
    if text.isprintable() and "  " not in text:
        return text
    return " ".join((text if text.isascii() else INVISIBLE.sub("", text)).split())


def _describe(line: Line) -> None:
    text = line.pieces[0][0] if len(line.pieces) == 1 else _tidy("".join(line.runs).strip())
    length = len(text)
    size = length if text.isascii() else len(text.encode())
    line.text, line.is_link = text, line.linked > 0.7 * length
    is_long = size >= (ITEM_BYTES if line.listed else SENTENCE_BYTES)
    if is_long and line.linked <= 0.5 * length and line.heading not in (1, 2) and "©" not in text:
        line.weight = size
    if length <= TITLE_CHARS:
        line.letters = squash(text)
        line.label = label_of(line.letters) if length <= LABEL_CHARS else None
    if length <= SECTION_CHARS and not line.is_link and (not line.listed or line.heading or line.bold):
        line.sections = SECTIONS.intersection(cue_kinds(text.encode()))
