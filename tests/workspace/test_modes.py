import os
import stat
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="POSIX modes")


@pytest.fixture(autouse=True)
def usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


def mode(path):
    return stat.S_IMODE(Path(path).stat().st_mode)


def test_a_new_workspace_is_private_and_its_outputs_are_not(workspace, ads_file, tmp_path):
    workspace.run("files", ads_file([{"title": "Cook", "company": "Tarn Mill"}]), workers=1)
    workspace.export(tmp_path / "out/jobs.csv")
    workspace.site(tmp_path / "out/site")
    assert mode(str(workspace.store)) == 0o700
    assert {mode(path) for path in (tmp_path / "out").rglob("*")} == {0o755, 0o644}


def test_writing_the_settings_also_starts_a_private_workspace(workspace):
    workspace.store.write("jobextract.toml", b"")
    assert mode(str(workspace.store)) == 0o700


def test_a_folder_that_exists_keeps_its_mode_but_the_raw_data_is_private(workspace, ads_file):
    (root := Path(str(workspace.store))).mkdir()
    workspace.run("files", ads_file([{"title": "Cook", "company": "Tarn Mill"}]), workers=1)
    assert [mode(root / name) for name in ("", "tables", "raw", "cache")] == [0o755, 0o755, 0o700, 0o700]
