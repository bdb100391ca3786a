import pytest

from jobextract.source import registry
from tests.support.board import Board
from tests.support.server import Server


@pytest.fixture
def server():
    with Server() as running:
        yield running


@pytest.fixture
def plug_in(monkeypatch):
    """Register a variant of the invented board under a name."""

    def register(name, base=Board, **attributes):
        monkeypatch.setattr(
            "tests.support.board." + name.title(),
            type(name.title(), (base,), {"name": name, "__module__": Board.__module__, **attributes}),
            raising=False,
        )
        monkeypatch.setitem(registry._plug_in_modules(), name, Board.__module__)

    monkeypatch.setitem(registry._plug_in_modules(), "board", Board.__module__)
    yield register
    registry.source_class.cache_clear()


@pytest.fixture
def configure(workspace, server, plug_in):
    """Write jobextract.toml: the targets of each source, all on the server, and any further text."""

    def write(more="", **targets):
        tables = (
            f'[sources.{name}]\ntargets = {list(boards)}\nbase_url = "{server.url}"\ndelay = 0\nretries = 0\n'
            for name, boards in targets.items()
        )
        workspace.store.write("jobextract.toml", ("".join(tables) + more).encode())

    return write
