import json
import os
import signal
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from jobextract import Workspace
from jobextract.cli import main
from tests.support.board import night  # noqa: F401
from tests.support.employers import world  # noqa: F401

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# A shell's background job starts with Ctrl-C ignored, and would pass that on to the commands under test.
signal.signal(signal.SIGINT, signal.default_int_handler)

# A plain `run` would ask the real ECB for its rates, here and in the commands that tests start.
os.environ["JOBEXTRACT_RATES_URL"] = "off"

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("../shared is absent")
    return SHARED


@pytest.fixture(autouse=True)
def quick_retries(monkeypatch):
    monkeypatch.setattr("jobextract.download.transport.MAX_BACKOFF", 0.01)


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path / "workspace")


@pytest.fixture
def ads_file(tmp_path):
    """Write ads as a JSON Lines file."""

    def write(ads, name="ads.jsonl"):
        (tmp_path / name).write_text("".join(json.dumps(ad) + "\n" for ad in ads), encoding="utf-8")
        return tmp_path / name

    return write


@pytest.fixture
def command(workspace):
    """Run the command line in this process, on the `workspace` fixture."""
    return lambda *args: CliRunner().invoke(main, ["-w", str(workspace.store), *map(str, args)], catch_exceptions=False)
