"""Finds JobPostings in RDFa. extruct is slow to import and to run, so it gets only the ad's marked elements."""

from collections import Counter
from html import escape

from selectolax.lexbor import LexborNode

from jobextract.extract.pages.microdata import PROSE
from jobextract.extract.pages.page import Page
from jobextract.extract.pages.shape import job_postings, term
from jobextract.schema import Json

TYPED = '[typeof*="JobPosting" i]'
NAMING, MARKED = ("property", "typeof"), ":is([property], [typeof])"


def rdfa_ads(page: Page) -> list[Json]:
    scopes = page.tree.css(TYPED) or _untyped_scope(page)
    if not scopes:
        return []
    inner = {node.mem_id for node in page.tree.css(f"{TYPED} {TYPED}")}
    markup = "".join(_skeleton(scope, place) for place, scope in enumerate(scopes) if scope.mem_id not in inner)

    from extruct.rdfa import RDFaExtractor

    document = f'<html><body vocab="http://schema.org/">{markup}</body></html>'
    try:
        nodes = RDFaExtractor().extract(document.encode(), base_url="http://page.invalid/")
    except Exception:  # it raises all kinds on broken markup, and the tiers below may still read the page
        return []
    ads = job_postings(sorted(nodes, key=lambda node: str(node.get("@id"))))
    return [{key: value for key, value in ad.items() if key != "@id"} for ad in ads]


def _untyped_scope(page: Page) -> list[LexborNode]:
    """Return the element round a JobPosting's properties, where the page forgot the type."""
    node = page.tree.css_first('[property$="hiringOrganization"]')
    while node and (node := node.parent) and node.is_element_node:
        if "typeof" in node.attributes or node.tag == "body":
            return [node] if node.css_first('[property$="title"]') else []
    return []


def _skeleton(scope: LexborNode, place: int) -> str:
    """Return the scope's items and properties alone, in schema.org's terms whatever prefixes were declared above it."""
    nodes = [scope, *(node for node in scope.css(MARKED) if node.mem_id != scope.mem_id)]
    tags, ends = [], Counter[int]()
    for number, node in enumerate(nodes):
        stated = node.attributes
        plain = {name: " ".join(map(term, (stated[name] or "").split())) for name in NAMING if name in stated}
        if number == 0 or "jobposting" in plain.get("typeof", "").lower():
            plain["typeof"] = "JobPosting"
        if number == 0:
            plain.pop("property", None)
        if "typeof" in plain:  # keeps the ads in the page's order; unnamed, a part gets a random id at each reading
            plain["resource"] = f"#{place:06}-{number:06}"
            ends[len(nodes) - 1 if number == 0 else number + len(node.css(MARKED)) - 1] += 1
        else:
            plain["content"] = stated.get("content") or _value(node, plain["property"])
            ends[number] += 1
        attributes = "".join(f' {name}="{escape(value)}"' for name, value in plain.items())
        tags.append(f"<div{attributes}>" + "</div>" * ends[number])
    return "".join(tags)


def _value(node: LexborNode, name: str) -> str:
    stated = node.attributes
    if value := stated.get("href" if name in ("url", "sameAs", "logo") else "datetime") or stated.get("src"):
        return value
    return (node.inner_html or "") if name in PROSE else " ".join(node.text(separator=" ").split())
