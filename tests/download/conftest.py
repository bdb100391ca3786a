import pytest

from jobextract.workspace.raw import RawStore
from jobextract.workspace.store import Store
from tests.support.server import Server


@pytest.fixture
def server():
    with Server() as running:
        yield running


@pytest.fixture
def other():
    with Server() as running:
        yield running


@pytest.fixture
def raw(tmp_path):
    return RawStore(Store(tmp_path), "example")
