"""The package works when installed away from the checkout."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]

pytestmark = pytest.mark.slow


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_the_sample_runs_from_a_wheel_and_from_a_git_address(tmp_path):
    run("git", "clone", "--quiet", ROOT, tmp_path / "clone")
    run(sys.executable, "-m", "build", "--outdir", tmp_path / "dist", tmp_path / "clone")  # the wheel, by the sdist
    run(sys.executable, "-m", "venv", tmp_path / "venv")
    pip, command = tmp_path / "venv/bin/pip", tmp_path / "venv/bin/jobextract"
    [wheel] = (tmp_path / "dist").glob("*.whl")
    tracked = run("git", "ls-files", "jobextract", "sources", cwd=tmp_path / "clone").split()
    for number, package in enumerate([wheel, f"git+{(tmp_path / 'clone').as_uri()}"]):
        run(pip, "install", "--no-compile", package)
        shipped = run(pip, "show", "--files", "jobextract")
        assert [path for path in tracked if path not in shipped] == []
        run(command, "-w", f"workspace{number}", "run", "sample", cwd=tmp_path)
        status = json.loads(run(command, "-w", f"workspace{number}", "status", "--json", cwd=tmp_path))
        assert 100 < status["tables"]["rows"]["jobs"] < status["tables"]["rows"]["postings"]
        run(pip, "uninstall", "--yes", "jobextract")
