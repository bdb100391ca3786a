"""`jobextract add`: from careers addresses, or from Common Crawl's index, to targets in jobextract.toml."""

from jobextract.discover.adding import add

__all__ = ["add"]
