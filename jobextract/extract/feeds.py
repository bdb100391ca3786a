"""Reads XML, and the three kinds of feed. Malformed input raises `ValueError`."""

import re
from html import escape, unescape
from typing import Any

import msgspec

from jobextract.schema import Json
from jobextract.util.lenient_json import decode_json

# The common name of an item's part, and what RSS, Atom and JSON Feed call it, best first.
_COMMON = {
    "id": ("guid", "id"),
    "url": ("link", "url"),
    "content": ("content:encoded", "content", "content_html", "content_text", "description", "summary"),
    "published": ("pubDate", "published", "date_published", "dc:date"),  # never `updated`, which is an edit's date
}

_DECLARED_ENCODING = re.compile(rb"""<\?xml[^>]{0,100}encoding=["']([\w.-]+)""")
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")  # XML allows none of these
_CDATA_OR_REFERENCE = re.compile(r"<!\[CDATA\[.*?(?:\]\]>|\Z)|&(?:#?\w{1,32};)?", re.DOTALL)


class Feed(msgspec.Struct):
    """A feed's items. Each has `id`, `url`, `title`, `content` and `published` where stated, and its other parts."""

    title: str | None
    items: list[Json]
    next_url: str | None = None


def read_xml(body: bytes, root: str) -> Json:
    """Read a document with this root as plain values. Attributes are left out; a repeated element is a list.

    >>> read_xml(b"<jobs><job><id>1</id></job><job><id>2</id><pay/></job></jobs>", "jobs")
    {'job': [{'id': '1'}, {'id': '2', 'pay': None}]}
    """
    top = _parse(body)
    if _name(top) != root:
        raise ValueError(f"<{_name(top)}> where <{root}> belongs")
    return _children(top)


def as_list(value: Any) -> list[Any]:
    """Return as a list an element that may come once, several times or not at all."""
    return value if isinstance(value, list) else [] if value is None else [value]


def read_feed(body: bytes) -> Feed:
    """Read an RSS 1, RSS 2, Atom or JSON feed.

    >>> read_feed(b"<rss><channel><item><guid>7</guid><title>Cook</title><type>Casual</type></item></channel></rss>")
    Feed(title=None, items=[{'title': 'Cook', 'type': 'Casual', 'id': '7'}], next_url=None)
    """
    if body.lstrip().startswith(b"{"):
        feed = decode_json(body)
        if not isinstance(feed.get("items"), list):
            raise ValueError("JSON without a list of items")
        return Feed(feed.get("title"), [_common(item) for item in feed["items"]], feed.get("next_url"))
    top = _parse(body)
    channel = top if _name(top) == "feed" else top.find("{*}channel")
    if channel is None:
        raise ValueError(f"<{_name(top)}> is no feed")
    items = [
        _common(_children(item) | ({"link": link} if (link := _link(item, "alternate")) else {}))
        for item in (*top.iterfind("{*}entry"), *channel.iterfind("{*}item"), *top.iterfind("{*}item"))
    ]
    return Feed(channel.findtext("{*}title"), items, _link(channel, "next"))


def read_ads(body: bytes) -> list[Json]:
    """Read the items of an RSS or Atom feed, or the `<job>` elements of a feed made for job boards.

    >>> read_ads(b"<source><publisher>Orrin</publisher><job><title>Cook</title></job></source>")
    [{'title': 'Cook'}]
    """
    top = _parse(body)
    for level in (".", "*", "{*}jobs/*"):
        if jobs := [each for each in top.findall(level) if _name(each).lower() in ("job", "vacancy") and len(each)]:
            return [_children(job) for job in jobs]
    items = read_feed(body).items
    return [{"description" if name == "content" else name: part for name, part in item.items()} for item in items]


def _parse(body: bytes) -> Any:
    from lxml import etree

    options = {"resolve_entities": False, "no_network": True, "remove_comments": True, "remove_pis": True}
    try:
        top = etree.fromstring(body.lstrip(), etree.XMLParser(**options))
    except etree.XMLSyntaxError as error:
        try:  # not with `recover`, which would take a document that is cut off for a whole one
            top = etree.fromstring(_legal_text(body.lstrip()).encode(), etree.XMLParser(encoding="utf-8", **options))
        except (etree.XMLSyntaxError, LookupError):
            raise ValueError(f"not well-formed XML: {error.msg}") from None
    declared = top.getroottree().docinfo.internalDTD
    if declared is not None and declared.entities():
        raise ValueError("XML that declares entities")
    return top


def _legal_text(body: bytes) -> str:
    """Fix what XML forbids in an ad's text: control characters, half an emoji, HTML's entities and a bare "&"."""
    declared = _DECLARED_ENCODING.match(body)
    text = body.decode(declared[1].decode() if declared else "utf-8-sig", "replace")
    text = _CDATA_OR_REFERENCE.sub(lambda found: found[0] if found[0][0] == "<" else _legal_reference(found[0]), text)
    return _CONTROL.sub(" ", text)


def _legal_reference(reference: str) -> str:
    return escape(unescape(reference).replace("\ufffd", ""))  # which is what half an emoji decodes to


def _name(element: Any) -> str:
    name: str = element.tag.rpartition("}")[2]
    return f"{element.prefix}:{name}" if element.prefix else name


def _children(element: Any) -> Json:
    values: dict[str, list[Any]] = {}
    for child in element.iterchildren("{*}*"):
        values.setdefault(_name(child), []).append(_value(child))
    return {name: found[0] if len(found) == 1 else found for name, found in values.items()}


def _value(element: Any) -> Any:
    from lxml import etree

    if element.get("type") == "xhtml" or (len(element) and (element.text or "").strip()):  # markup, not escaped
        return (element.text or "") + "".join(etree.tostring(child, encoding="unicode") for child in element)
    return _children(element) or (element.text or "").strip() or None


def _link(element: Any, relation: str) -> str | None:
    links = (link for link in element.iterfind("{*}link[@href]") if link.get("rel", "alternate") == relation)
    return next((link.get("href") for link in links), None)


def _common(item: Json) -> Json:
    for common, names in _COMMON.items():
        values = [item.pop(name, None) for name in names]
        if value := next(filter(None, values), None):
            item[common] = value
    return item
