import json
import os
import shutil
import subprocess
import sys

import pytest

from jobextract.source.scaffold import new_source
from jobextract.testing import failures
from jobextract.util.errors import UsageError
from tests.support.server import Server


@pytest.mark.parametrize("name", ["Acme", "acme-jobs", "9jobs", "class", "none", "seek", ""])
def test_a_name_that_cannot_work_is_refused(name, tmp_path):
    with pytest.raises(UsageError):
        new_source(name, tmp_path)
    assert not list(tmp_path.iterdir())


def test_an_address_is_not_taken_for_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(UsageError, match="on this machine"):
        new_source("canals", "s3://ads/code")
    assert not list(tmp_path.iterdir())


def test_in_a_checkout_it_joins_the_sources_and_never_overwrites(tmp_path):
    (tmp_path / "sources").mkdir()
    (tmp_path / "jobextract/source").mkdir(parents=True)
    (tmp_path / "jobextract/source/base.py").touch()
    source, *tests = new_source("canals", tmp_path)
    assert source == tmp_path / "sources/canals/__init__.py"
    assert {path.parent for path in tests} == {tmp_path / "tests/sources/canals"}
    source.write_text("mine")
    with pytest.raises(UsageError, match="exists already"):
        new_source("canals", tmp_path, api=True)
    assert source.read_text() == "mine"


@pytest.mark.slow
def test_plug_ins_install_pass_their_tests_and_run(tmp_path):
    def python(*arguments):
        environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
        done = subprocess.run([sys.executable, "-m", *arguments], cwd=tmp_path, env=environment, capture_output=True)
        assert done.returncode == 0, (done.stdout + done.stderr).decode()
        return done.stdout.decode()

    python("jobextract", "new-source", "locks")
    python("jobextract", "new-source", "canal_jobs", "--api")
    pip = ["uv", "pip"] if shutil.which("uv") else [sys.executable, "-m", "pip"]
    packages = ["./jobextract-locks", "./jobextract-canal-jobs"]
    subprocess.run([*pip, "install", "--no-deps", "--target", "site", *packages], cwd=tmp_path, check=True)
    for package in packages:
        assert "1 passed" in python("pytest", package)
    assert json.loads(python("jobextract", "parse", "jobextract-locks/tests/locks/example.html"))["city"] == "Leeds"
    with Server() as server:
        page = (tmp_path / "jobextract-canal-jobs/tests/canal_jobs/example.json").read_bytes()
        server.on("/boards/canals/jobs", page, {"jobs": []})
        python("jobextract", "run", "canal_jobs", "canals", "--base-url", server.url, "--delay", "0")
    assert "Lock Keeper" in python("jobextract", "show", "https://canal-jobs.example.com/job/41")


def test_a_source_brings_no_network_library_into_parsing(tmp_path):
    source = next(path for path in new_source("canals", tmp_path, api=True) if path.name == "__init__.py")
    code = f"import runpy, sys; runpy.run_path({str(source)!r}); sys.exit('requests' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_the_case_of_a_plug_in_that_is_not_installed_says_so(tmp_path):
    case = next(path for path in new_source("canals", tmp_path) if path.name.endswith(".expected.json"))
    assert "pip install -e" in failures(case)[0]
