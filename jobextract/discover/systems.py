"""Finds the applicant tracking systems among the sources: those with a `board_at`, plug-ins included."""

from typing import NamedTuple, Protocol, cast

from jobextract.source.registry import source_class, source_names
from jobextract.util.errors import JobextractError

CAREERS = "careers"  # the source for a site that no system runs


class System(Protocol):
    name: str
    board_patterns: tuple[str, ...]
    blocks_ccbot: bool

    def board_at(self, url: str) -> str | None: ...


class Target(NamedTuple):
    source: str
    target: str


class Systems:
    def __init__(self) -> None:
        self.by_name: dict[str, System] = {}
        for name in source_names():
            try:
                source = source_class(name)
            except JobextractError:
                continue  # `jobextract sources` reports a broken plug-in
            if hasattr(source, "board_at"):
                self.by_name[name] = cast(System, source)

    def board_at(self, url: str) -> Target | None:
        for name, system in self.by_name.items():
            if board := system.board_at(url):
                return Target(name, board)
        return None

    def key(self, source: str, target: str) -> Target:
        """Return a key that is the same for every spelling of one target."""
        if spelling := getattr(self.by_name.get(source), "board", None):
            return Target(source, spelling(target) or target)
        host, _, path = target.strip().partition("#")[0].split("://", 1)[-1].partition("/")
        return Target(source, f"{host.lower().removeprefix('www.')}/{path}".rstrip("/"))
