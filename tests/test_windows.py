"""What differs on Windows, simulated so that it is checked on every system."""

import errno
import os
import subprocess
import sys
import threading
from pathlib import Path
from types import SimpleNamespace

import pytest

from jobextract.pipeline import workers
from jobextract.util import open_files
from jobextract.util.cache import built_file

WINDOWS = SimpleNamespace(platform="win32")


def refuse(*arguments, **options):
    raise PermissionError(errno.EACCES, "The file is being used by another process")


def test_redirected_output_is_utf_8(workspace, ads_file):
    workspace.run("files", ads_file([{"title": "Kasjer", "company": "Żabka"}]), workers=1)
    [(job,)] = workspace.sql("SELECT id FROM jobs").fetchall()
    for arguments in (["sql", "SELECT company FROM jobs"], ["sql", "--csv", "SELECT company FROM jobs"], ["show", job]):
        command = [sys.executable, "-m", "jobextract", "-w", str(workspace.store), *arguments]
        done = subprocess.run(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"}, capture_output=True)
        assert done.returncode == 0, done.stderr
        assert "Żabka" in done.stdout.decode()


def test_a_worker_notices_that_its_parent_has_ended(monkeypatch):
    monkeypatch.setattr(workers, "sys", WINDOWS)
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as parent:
        waiting = threading.Thread(target=workers._wait_for_end, args=[parent.pid], daemon=True)
        waiting.start()
        waiting.join(0.2)
        assert waiting.is_alive()
        parent.kill()
        waiting.join(30)
        assert not waiting.is_alive()
    workers._wait_for_end(parent.pid)  # it may end before the worker starts


def test_a_write_waits_for_a_reader_but_not_for_ever(workspace, monkeypatch):
    monkeypatch.setattr(open_files, "sys", WINDOWS)
    monkeypatch.setattr(open_files, "PAUSES", (0, 0, 0))
    tries = iter([refuse, refuse, Path.replace])
    monkeypatch.setattr(Path, "replace", lambda *paths: next(tries, refuse)(*paths))
    workspace.store.write("note", b"new")
    with pytest.raises(PermissionError):
        workspace.store.write("note", b"newer")
    assert workspace.store.read("note") == b"new"


def test_old_tables_that_a_reader_holds_go_at_a_later_merge(workspace, ads_file, monkeypatch):
    def run(title):
        workspace.run("files", ads_file([{"title": title}], f"{title}.jsonl"), workers=1)
        return [name for name in workspace.store.names("tables") if name.isdecimal()]

    held, remove = f"tables/{run('Baker')[0]}", workspace.store.remove
    with monkeypatch.context() as patch:
        patch.setattr(workspace.store, "remove", lambda path: (refuse if path == held else remove)(path))
        run("Cook")
        assert len(run("Waiter")) == 3
    assert len(run("Porter")) == 2


def test_an_old_index_that_is_in_use_stays(tmp_path, monkeypatch):
    monkeypatch.setenv("JOBEXTRACT_CACHE", str(tmp_path))
    for number in range(5):
        (tmp_path / f"towns-{number}").touch()
    monkeypatch.setattr(Path, "unlink", refuse)
    assert built_file("towns", [], lambda path: path.write_text("Leeds")).read_text() == "Leeds"
