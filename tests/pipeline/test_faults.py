"""Whatever happens to a run of the real command, the next one ends with the tables of an undisturbed run.

JOBEXTRACT_FAULT_SEEDS=20 tries more moments.
"""

import os
import random
import shlex
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import pytest

from jobextract import Workspace
from tests.support.processes import command_line, ended, finish, nightly_job, started, tables, wait_for

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="signals, /proc and tmpfs")]

SEEDS = range(int(os.environ.get("JOBEXTRACT_FAULT_SEEDS", 1)))
# What a stage writes.
STAGES = ("raw/*/0*", "cache/extract/*/*", "cache/normalise/*/*", "cache/derive/*/*", "cache/spill", "tables/*/*")


@pytest.fixture(scope="module")
def job(tmp_path_factory):
    with nightly_job(tmp_path_factory.mktemp("input")) as settings:
        calm = Workspace(tmp_path_factory.mktemp("calm"))
        calm.store.write("jobextract.toml", settings)
        assert not calm.run(workers=1).problems
        expected = tables(calm.store.root)
        assert len(expected["jobs"]) == 162
        yield SimpleNamespace(settings=settings, calm=Path(calm.store.root), tables=expected)


@pytest.fixture
def folder(job, workspace):
    workspace.store.write("jobextract.toml", job.settings)
    return Path(workspace.store.root)


def recovers(job, folder):
    assert not Workspace(folder).run(workers=1).problems
    assert tables(folder) == job.tables
    assert not list(folder.rglob("*.draft")) and len(list(folder.glob("tables/0*"))) <= 2


def reaching(folder, stage, process):
    before = set(folder.glob(stage))
    return wait_for(lambda: set(folder.glob(stage)) - before, process)


def pool_of(process):
    children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
    return [int(pid) for pid in children if b"LokyProcess" in Path(f"/proc/{pid}/cmdline").read_bytes()]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("blow", [getattr(signal, "SIGKILL", None), signal.SIGINT], ids=["kill", "ctrl_c"])
def test_a_run_that_is_stopped_in_each_stage_in_turn(job, folder, blow, seed):
    chance, struck = random.Random(seed), 0
    for stage in STAGES:
        with started(command_line(folder, "-q", "run", "--workers", 1)) as process:
            if reaching(folder, stage, process):
                time.sleep(chance.uniform(0, 0.04))
                os.killpg(process.pid, blow)
            status, errors = ended(process)
        struck += status != 0
        if status > 0:
            assert (status, errors.splitlines()[-1].partition(".")[0]) == (130, "Error: Interrupted"), errors
            assert errors.count("\n") == 1, errors
    assert struck >= 3
    recovers(job, folder)


def test_ctrl_c_while_workers_start_prints_one_line(job, folder):
    with started(command_line(folder, "-q", "run", "--workers", 3)) as process:
        wait_for(lambda: len(pool_of(process)) == 2, process)
        time.sleep(0.2)
        os.killpg(process.pid, signal.SIGINT)
        status, errors = ended(process)
    assert status == 130 and errors.count("\n") == 1, errors
    recovers(job, folder)


def test_a_killed_worker_is_replaced(job, folder):
    with started(command_line(folder, "run", "--workers", 2)) as process:
        reaching(folder, "cache/normalise/files/*", process)
        os.kill(pool_of(process)[0], signal.SIGKILL)
        status, errors = ended(process)
    assert status == 0 and "A worker process was killed" in errors, errors
    assert tables(folder) == job.tables


def test_workers_do_not_outlive_a_killed_run(job, folder):
    with started(command_line(folder, "run", "--workers", 2)) as process:
        reaching(folder, "cache/extract/*/*", process)
        process.kill()
        process.communicate(timeout=120)  # the pipe closes with the last of them
    recovers(job, folder)


def test_of_two_runs_at_once_one_is_refused(job, folder):
    with started(command_line(folder, "run", "--workers", 1)) as first:
        reaching(folder, "raw/*/0*", first)
        first.send_signal(signal.SIGSTOP)
        status, errors = finish(folder, "run")
        assert status == 1 and errors.startswith("Error: Another jobextract is writing") and errors.count("\n") == 1
        first.send_signal(signal.SIGCONT)
        assert ended(first)[0] == 0
    assert tables(folder) == job.tables


def on_a_small_disk(folder, room, line):
    """Run on a copy of the folder, mounted in its place with `room` bytes free, then keep what was written."""
    script = """
        cp -a "$1" "$1.copy" && mount -t tmpfs -o size=64m none "$1" && cp -a "$1.copy/." "$1" || exit 77
        used=$(df -B1 --output=used "$1" | tail -1)
        mount -o remount,size=$((used + $2)) "$1" || exit 77
        sh -c "$3"; status=$?
        rm -r "$1.copy"; cp -a "$1" "$1.copy"; exit $status
    """
    if not shutil.which("unshare") or subprocess.run(["unshare", "-rm", "true"], capture_output=True).returncode:
        pytest.skip("no private mounts here")
    with started(["unshare", "-rm", "sh", "-c", script, "-", folder, str(room), shlex.join(line)]) as process:
        status, errors = ended(process)
    if status == 77:
        pytest.skip("a tmpfs cannot be mounted here")
    shutil.rmtree(folder)
    Path(f"{folder}.copy").rename(folder)
    assert status == 1 and errors.count("\n") == 1 and "The disk is full" in errors, errors


@pytest.mark.parametrize("seed", SEEDS)
def test_a_disk_that_fills_in_each_stage_in_turn(job, folder, seed):
    chance, workspace = random.Random(seed), Workspace(folder)
    sources = ("files", "greenhouse")

    def fills(*arguments):
        on_a_small_disk(folder, 4096 * chance.randint(2, 9), command_line(folder, "-q", *arguments, "--workers", 1))

    fills("run")
    for source in sources:
        workspace.download(source)
    for stage in (workspace.extract, workspace.normalise):
        fills("merge")
        for source in sources:
            stage(source, workers=1)
    fills("merge")
    workspace.merge(workers=1)
    workspace.download("greenhouse")
    workspace.normalise("greenhouse", workers=1)
    fills("merge")
    assert tables(folder) == job.tables  # those from before are still served
    recovers(job, folder)


@pytest.mark.parametrize("suffix", ["csv", "jsonl", "parquet", "xlsx"])
def test_an_export_to_a_full_disk_leaves_the_file_before_it(job, tmp_path, suffix):
    file = tmp_path / "out" / f"jobs.{suffix}"
    file.parent.mkdir()
    file.write_text("last week's")
    on_a_small_disk(file.parent, 8192, command_line(job.calm, "export", file))
    assert list(file.parent.iterdir()) == [file] and file.read_text() == "last week's"


@pytest.mark.parametrize("seed", SEEDS)
def test_any_damage_to_what_can_be_rebuilt_is_mended(job, tmp_path, seed):
    chance = random.Random(seed)
    folder = shutil.copytree(job.calm, tmp_path / "copy")
    for file in sorted(path for top in ("cache", "tables") for path in (folder / top).rglob("*") if path.is_file()):
        content, harm = file.read_bytes(), chance.choice(["none", "none", "lost", "cut", "flipped", "flipped"])
        at = chance.randrange(len(content))
        if harm == "lost":
            file.unlink()
        elif harm != "none":
            file.write_bytes(content[:at] + (bytes([content[at] ^ 1]) + content[at + 1 :]) * (harm == "flipped"))
    recovers(job, folder)
