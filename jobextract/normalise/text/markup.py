"""Sanitises HTML, and reads the plain text off the sanitiser's regular output, so that it is parsed only once."""

import html
import re
from functools import cache, lru_cache
from itertools import repeat

import nh3

from jobextract.normalise.text.characters import encodable, fix_text

# While white space is collapsed, control characters stand for the breaks that tags make.
LINE, PARAGRAPH, BREAK, ITEM, ITEM_END = "\x01\x02\x03\x04\x05"
_PARAGRAPHS = "p h1 h2 h3 h4 h5 h6 blockquote pre table dl hr section article header footer aside figure address"
_LINES = "div tr dt dd caption center details summary figcaption main nav hgroup legend fieldset"
MARKS = {
    **{slash + tag: PARAGRAPH for tag in _PARAGRAPHS.split() for slash in ("", "/")},
    **{slash + tag: LINE for tag in _LINES.split() for slash in ("", "/")},
    "ul": LINE,
    "ol": LINE,
    "/ul": PARAGRAPH,
    "/ol": PARAGRAPH,
    "li": ITEM,
    "/li": ITEM_END,
    "br": BREAK,
    "td": " ",
    "th": " ",
    "label": " ",
    "/label": " ",
}
INLINE = {"a", "b", "strong", "i", "em", "u", "s", "sub", "sup", "code", "thead", "tbody", "tfoot"}
NOT_TEXT = {"script", "style", "title", "xml", "svg", "template", "noscript", "iframe", "object", "select", "button"}

_NAMES = "|".join(sorted({*filter(str.isalnum, MARKS), *INLINE, *NOT_TEXT, "span", "font", "img", "html", "body"}))
ANY_TAG = re.compile(rf"<(?:(?:{_NAMES})(?:\s+[\w:-]+\s*=[^<>]*|\s*/?)>|/[a-z][\w:]*>|!--)", re.I)
ESCAPED_TAG = re.compile(rf"&(?:amp;){{0,2}}(?:lt|#0?60|#x3c);/?(?:{_NAMES})(?:\s|/?&|/?>)", re.I)
ESCAPES = {
    "<": ("lt", "#60", "#060", "#x3c", "#x3C"),
    ">": ("gt", "#62", "#062", "#x3e", "#x3E"),
    '"': ("quot", "#34", "#034"),
    "&": ("amp",),
}
NUMERIC_ENTITY = re.compile(r"&(#\w{2,3});")
ESCAPED_ENTITY = re.compile(r"&amp;(?:amp;){0,3}(?=#?\w{2,8};)")
SIGNS = {"&lt;": "<", "&gt;": ">", "&amp;": "&"}
ESCAPED_SIGN = re.compile("|".join(SIGNS))
BLOCK = re.compile(r"<(?:p|div|br|li|tr|h\d)\b", re.I)
STYLING = re.compile(r'</?(?:span|font)(?: [\w-]++="[^"<]*+")*+>')  # cheaper to drop before parsing
PREFORMATTED = re.compile(r"<pre>[^<]*")
WEB_LINK = re.compile(r"https?://[^\s<>]+", re.I)
TAG_RUN = re.compile("(<[^>]*+> *+(?:<[^>]*+> *+)*+)")  # the sanitiser has escaped all but the tags' own brackets
MARK_RUN = re.compile("[\x01-\x05][\x01-\x05 ]*")
# The HTML algorithm is quadratic in nesting depth, so it gets this many tags at a time: far more than an ad has.
BATCH = re.compile(r"(?:[^<]*+<?){1,2500}+(?:(?<=<)[^<]*+)?")


def unescaped(text: str) -> str:
    """Unescape HTML that was escaped as a whole. An ad that merely mentions &lt;div&gt; is left alone."""
    for _ in range(3):
        if "&" not in text or not ESCAPED_TAG.search(text):
            break
        if "<" in text and len(ESCAPED_TAG.findall(text)) < max(2, text.count("<") // 4):
            break
        numeric = set(NUMERIC_ENTITY.findall(text))
        for character, (name, *numbers) in ESCAPES.items():
            for spelling in name, *numeric.intersection(numbers):
                text = text.replace(f"&{spelling};", character)
    return text


def is_html(text: str) -> bool:
    return "<" in text and ANY_TAG.search(text) is not None


@cache
def _cleaner() -> nh3.Cleaner:
    return nh3.Cleaner(
        tags={*filter(str.isalnum, MARKS), *INLINE},
        clean_content_tags=NOT_TEXT,
        attributes={"a": {"href"}, "*": set()},
        attribute_filter=lambda _, name, value: value if name != "href" or WEB_LINK.fullmatch(value) else None,
        link_rel="nofollow noopener noreferrer",
    )


def sanitised(markup: str) -> str:
    """Keep only structure, emphasis and web links: no scripts, styles, images, or mailto and tel links."""
    markup = ESCAPED_ENTITY.sub("&", encodable(markup)) if "&" in markup else encodable(markup)
    if "[" in markup:
        markup = markup.replace("<![CDATA[", "").removesuffix("]]>")
    if "\n" in markup and not BLOCK.search(markup, 1):  # typed text with a little emphasis: its lines are meant
        wrapped = BLOCK.match(markup) and "\n\n" not in markup and "\n-" not in markup
        markup = markup if wrapped else markup.replace("\n", "<br>")
    markup = STYLING.sub("", markup)
    pieces = BATCH.findall(markup) if len(markup) > 20_000 else [markup]
    clean = "".join(map(_cleaner().clean, pieces))
    return fix_text(clean.replace("&nbsp;", "\xa0") if "&" in clean else clean).strip()


def text_of(clean: str) -> str:
    """Return the text of sanitised HTML, with its breaks."""
    if "\n" in clean:
        clean = PREFORMATTED.sub(lambda block: block[0].replace("\n", "<br>"), clean)
    parts = TAG_RUN.split(clean.replace("\n", " ").replace("\xa0", " ").replace("\t", " "))
    parts[1::2] = map(_in_place_of, parts[1::2])
    text = "".join(parts)
    return ESCAPED_SIGN.sub(lambda entity: SIGNS[entity[0]], text) if "&" in text else text


@lru_cache(maxsize=1024)
def _in_place_of(tags: str) -> str:
    """Return the spaces or the break that a run of tags makes."""
    parts = tags.replace(">", "<").split("<")
    parts[1::2] = map(MARKS.get, parts[1::2], repeat(""))
    return MARK_RUN.sub(lambda marks: _separator(marks[0]), "".join(parts))


def _separator(marks: str) -> str:
    if marks.rfind(ITEM) > marks.rfind(ITEM_END):
        return "\n\n- " if PARAGRAPH in marks and ITEM_END not in marks else "\n- "
    blank = PARAGRAPH in marks or marks.count(BREAK) > 1 or (LINE in marks and BREAK in marks)
    return "\n\n" if blank else "\n"


def paragraphs(text: str) -> str:
    """Convert plain text to HTML."""
    return "".join(f"<p>{part}</p>" for part in html.escape(text, quote=False).split("\n\n")).replace("\n", "<br>")
