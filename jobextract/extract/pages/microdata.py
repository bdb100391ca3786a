"""Finds JobPostings in microdata."""

from itertools import accumulate, chain
from typing import Any

from selectolax.lexbor import LexborNode

from jobextract.extract.pages.page import Page
from jobextract.extract.pages.shape import AD_DEPTH, job_postings, term
from jobextract.schema import Json
from jobextract.util import limits
from jobextract.util.errors import SetAside

# Properties whose paragraphs and lists matter.
PROSE = ("description", "responsibilities", "qualifications", "jobBenefits", "employerOverview")
TYPED, MARKED = '[itemtype*="JobPosting" i]', ":is([itemprop], [itemscope], [itemtype])"
LINKS = ("url", "sameAs", "logo", "image")


def microdata_ads(page: Page) -> list[Json]:
    scopes = page.tree.css(TYPED)
    if len(scopes) > limits.NESTING_DEPTH and _nest_too_deeply(scopes):
        raise SetAside("too_deep", f"The page's ads are nested more than {limits.NESTING_DEPTH} levels deep.")
    has_references = any("itemref" in scope.attributes for scope in scopes)
    by_id = {node.id: node for node in page.tree.css("[id]")} if has_references else {}
    return job_postings([_item(scope, by_id, 0) | {"@type": "JobPosting"} for scope in scopes])


def _nest_too_deeply(scopes: list[LexborNode]) -> bool:
    """Return True if the ads' mean depth is past the limit. Reading an ad costs a pass over all those inside it."""
    most = limits.NESTING_DEPTH * len(scopes)
    return any(count > most for count in accumulate(len(scope.css(TYPED)) for scope in scopes))


def _item(scope: LexborNode, by_id: dict[str | None, LexborNode], depth: int) -> Json:
    referred = [by_id[name] for name in dict.fromkeys((scope.attributes.get("itemref") or "").split()) if name in by_id]
    item: dict[str, list[Any]] = {}
    nodes = chain(_marked_within(scope), *(node.css(MARKED) for node in referred))
    for node in nodes:
        attributes = node.attributes
        if is_item := "itemscope" in attributes or "itemtype" in attributes:
            for _ in _marked_within(node):  # which are the inner item's
                next(nodes)
        if "jobposting" in (attributes.get("itemtype") or "").lower():
            continue  # another ad
        for name in map(term, (attributes.get("itemprop") or "").split()[:4]):
            inner = _item(node, {}, depth + 1) if is_item and depth < AD_DEPTH else None
            values = item.setdefault(name, [])
            if len(values) < limits.NESTING_DEPTH and (value := inner or _value(node, name)):
                values.append(value)
    return {name: _whole(name, values) for name, values in item.items() if values}


def _marked_within(scope: LexborNode) -> list[LexborNode]:
    return scope.css(MARKED)[1:]


def _whole(name: str, values: list[Any]) -> Any:
    """Join a text that is marked up part by part, without the parts that lie within others."""
    if name not in PROSE:
        return values
    parts: list[str] = []
    for value in values:
        if isinstance(value, str) and not any(value in part for part in parts):
            parts.append(value)
    return parts[0] if len(parts) == 1 else "".join(f"<div>{part}</div>" for part in parts)


def _value(node: LexborNode, name: str) -> str:
    attributes = node.attributes
    names = ("content", "href", "src") if name in LINKS else ("content", "datetime", "value")
    if stated := next(filter(None, map(attributes.get, names)), None):
        return stated
    return (node.inner_html or "").strip() if name in PROSE else " ".join(node.text(separator=" ").split())
