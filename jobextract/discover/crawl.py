"""Finds a system's boards among the URLs in Common Crawl's index."""

from collections.abc import Iterator

from jobextract.discover.systems import Systems, Target
from jobextract.pipeline.config import Config
from jobextract.schema.settings import checked
from jobextract.source import Json, NetworkSettings
from jobextract.source.registry import source_class
from jobextract.util.errors import UsageError
from jobextract.util.progress import progress_bar

CRAWL_SOURCE = "commoncrawl"
INHERITED = (*NetworkSettings.__struct_fields__, "index_url", "index_delay", "index_files")


def crawled_boards(config: Config, systems: Systems, name: str, options: Json) -> Iterator[Target]:
    """Yield each board once, as it is found. `options` override the network settings of `[sources.commoncrawl]`."""
    system = systems.by_name.get(name)
    if system is None:
        raise UsageError(f"--discover takes an employers' system, not {name!r}: {', '.join(systems.by_name)}.")
    inherited = {key: value for key, value in config.sources.get(CRAWL_SOURCE, {}).items() if key in INHERITED}
    kind = source_class(CRAWL_SOURCE)
    archive = kind(checked(inherited | options, kind.settings_type, "--discover"))
    seen: set[str] = set()
    with progress_bar(f"discover {name}", None, "board") as advance:
        for url in archive.discover(system.board_patterns, system.blocks_ccbot):
            if (board := system.board_at(url)) and board not in seen:
                seen.add(board)
                advance(1)
                yield Target(name, board)
