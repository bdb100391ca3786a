"""Which source knows the site of a page."""

import re
from fnmatch import translate
from functools import cache
from typing import TYPE_CHECKING

from jobextract.source import registry
from jobextract.util.errors import JobextractError

if TYPE_CHECKING:
    from jobextract.source.page import PageSource

SCHEME_AND_WWW = re.compile(r"^(?:https?://)?(?:www\d?\.)?", re.I)


@cache
def site_sources() -> dict[str, type["PageSource"]]:
    """The sources that name their sites, by name."""
    from jobextract.source.page import PageSource

    found = {}
    for name in registry.source_names():
        try:
            source = registry.source_class(name)
        except JobextractError:
            continue  # `jobextract sources` reports a broken plug-in; other pages must still be read
        if issubclass(source, PageSource) and source.url_patterns:
            found[name] = source
    return found


@cache
def _routes() -> list[tuple[re.Pattern[str], type["PageSource"]]]:
    """The longest pattern comes first, as the most particular."""
    pairs = [(pattern, source) for source in site_sources().values() for pattern in source.url_patterns]
    return [(compile_pattern(pattern), source) for pattern, source in sorted(pairs, key=lambda pair: -len(pair[0]))]


def compile_pattern(pattern: str) -> re.Pattern[str]:
    """A pattern of Common Crawl's index, for URLs without scheme and www. `*.` also matches the bare domain."""
    host, slash, path = SCHEME_AND_WWW.sub("", pattern).partition("/")
    subdomains = r"(?:[^/?#]+\.)?" if host.startswith("*.") else ""
    rest = translate(f"/{path}".replace("?", "[?]")) if slash else r"(?:/|\Z)"
    return re.compile(subdomains + re.escape(host.removeprefix("*.")) + r"(?::\d+)?" + rest, re.I)


def source_for(url: str | None) -> type["PageSource"] | None:
    if not url:
        return None
    plain = SCHEME_AND_WWW.sub("", url)
    return next((source for pattern, source in _routes() if pattern.match(plain)), None)
