"""Implements `jobextract add`, which turns careers URLs or Common Crawl's index into targets in jobextract.toml."""

from jobextract.discover.adding import add

__all__ = ["add"]
