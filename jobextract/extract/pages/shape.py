"""Brings schema.org's JobPosting to one spelling, whichever syntax it came in."""

from collections.abc import Callable, Iterator
from functools import cache, cached_property, lru_cache
from typing import Any

import msgspec

from jobextract.extract.pages.words import page_words
from jobextract.schema import Json
from jobextract.util import limits
from jobextract.util.errors import SetAside

AD_DEPTH = 8  # objects and lists inside an ad; a salary's amount is at the third level
REFERRED_BYTES = 4 * limits.MIB  # copied for references, which could otherwise multiply a small page
NESTED = (dict, list)


@cache
def _properties() -> dict[str, str]:
    return {name.lower(): name for name in page_words("schema")["properties"]}


@lru_cache(maxsize=1024)
def term(name: str) -> str:
    """Return a property or type without its vocabulary, in schema.org's own case.

    >>> term("http://schema.org/joblocation"), term("schema:title")
    ('jobLocation', 'title')
    """
    short = name.strip().rstrip("/").rpartition("/")[2].rpartition(":")[2]
    return _properties().get(short.lower(), short)


def is_job_posting(node: Json) -> bool:
    kind = node.get("@type") or node.get("type")
    names = kind if isinstance(kind, list) else [kind]
    return any(isinstance(name, str) and term(name).lower() == "jobposting" for name in names)


def objects(value: Any, is_leaf: Callable[[Json], bool] | None = None) -> Iterator[tuple[str, Json]]:
    """Yield every object in a value, in the order written, with the key that it stands under."""
    stack = [("", value, 0)]
    while stack:
        key, value, depth = stack.pop()
        if depth > limits.NESTING_DEPTH:
            raise SetAside("too_deep", f"The page's data is nested more than {limits.NESTING_DEPTH} levels deep.")
        if isinstance(value, list):
            stack += [(key, item, depth + 1) for item in reversed(value) if type(item) in NESTED]
        elif isinstance(value, dict):
            yield key, value
            if not (is_leaf and is_leaf(value)):
                stack += [(name, item, depth + 1) for name, item in reversed(value.items()) if type(item) in NESTED]


def job_postings(values: list[Any]) -> list[Json]:
    """Return the JobPostings in JSON-LD values, with plain keys and with references replaced by what they name."""
    graph = _Graph(values)
    return [graph.copy(node, 0) for _, node in objects(values, is_job_posting) if is_job_posting(node)]


class _Graph:
    def __init__(self, values: list[Any]) -> None:
        self.values = values
        self.allowance = REFERRED_BYTES

    @cached_property
    def named(self) -> dict[str, Json]:
        named: dict[str, Json] = {}
        for _, node in objects(self.values):
            if isinstance(name := node.get("@id"), str) and len(node) > len(named.get(name, ())):
                named[name] = node
        return named

    def copy(self, value: Any, depth: int) -> Any:
        if depth > AD_DEPTH:
            return None
        if isinstance(value, list):
            items = [self.copy(item, depth + 1) for item in value]
            return items[0] if len(items) == 1 else items
        if not isinstance(value, dict):
            return value
        if "@value" in value:
            return self.copy(value["@value"], depth + 1)
        if depth and len(value) <= 2 and isinstance(name := value.get("@id"), str):
            value = self._follow(name) or value
        return {
            term(key): self.copy(item, depth + 1) if type(item) in NESTED else item
            for key, item in value.items()
            if key != "@context" and key[:1] != "_"
        }

    def _follow(self, name: str) -> Json | None:
        node = self.named.get(name)
        if not node or is_job_posting(node) or self.allowance < 0:
            return None
        self.allowance -= len(msgspec.json.encode(node))
        return node


def text_of(value: Any) -> str:
    """Return a property's first text."""
    while isinstance(value, list | dict) and value:
        value = value[0] if isinstance(value, list) else value.get("name")
    return value.strip() if isinstance(value, str) else ""


def title_of(ad: Json) -> str:
    return text_of(ad.get("title")) or text_of(ad.get("name"))


def is_stated(value: Any) -> bool:
    """Return True if a property holds anything but types and empty values."""
    if isinstance(value, dict):
        return any(is_stated(item) for key, item in value.items() if not key.startswith("@"))
    if isinstance(value, list):
        return any(map(is_stated, value))
    return bool(value.strip() if isinstance(value, str) else value)
