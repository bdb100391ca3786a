import pytest

from tests.support.model import model_for


@pytest.fixture
def model(workspace, monkeypatch):
    monkeypatch.delenv("JOBEXTRACT_MODEL_KEY", raising=False)
    with model_for(workspace) as server:
        yield server
