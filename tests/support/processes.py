"""The real command in a process of its own, and a small job for it that has every stage."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from jobextract import Workspace
from tests.support.ads import distinct_ads, prose, rows
from tests.support.server import Answer, Server

PATIENCE = 600
BOARDS = ("alder", "birch", "cedar", "damson")
# Two runs differ in when they downloaded, and in how that was cut into files.
OF_THE_RUN = ("fetched_at", "updated_at", "first_seen", "last_seen", "raw_file", "raw_position")


def command_line(workspace, *arguments):
    return [sys.executable, "-m", "jobextract", "-w", str(workspace), *map(str, arguments)]


@contextmanager
def started(line, **options):
    """In a process group of its own, which is gone afterwards."""
    if sys.platform == "win32":
        pytest.skip("no process groups")
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background job would pass on "ignore"
    options = {"stderr": subprocess.PIPE, "text": True} | options
    with subprocess.Popen(line, start_new_session=True, **options) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def ended(process):
    """The exit status and standard error."""
    errors = process.communicate(timeout=PATIENCE)[1]
    assert "Traceback" not in errors, errors
    return process.returncode, errors


def finish(workspace, *arguments, **options):
    with started(command_line(workspace, *arguments), **options) as process:
        return ended(process)


def wait_for(condition, process=None, pause=0.005):
    """The condition's value; None if the process ends first."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        if process and process.poll() is not None:
            return None
        assert time.monotonic() < deadline
        time.sleep(pause)
    return value


def tables(workspace):
    workspace = Workspace(workspace)
    return {
        table: sorted(
            ({name: value for name, value in row.items() if name not in OF_THE_RUN} for row in rows(workspace, table)),
            key=lambda row: str(row.get("id") or row["company_id"]),
        )
        for table in ("jobs", "postings", "companies")
    }


def board_job(board, number):
    return {
        "id": number,
        "title": f"{board.title()} Surveyor {number}",
        "absolute_url": f"https://{board}.example/jobs/{number}",
        "company_name": f"{board.title()} Works",
        "location": {"name": "York, UK"},
        "first_published": "2026-03-02T09:00:00Z",
        "content": prose(f"{board}{number}", 30),
    }


def page(number):
    posting = {
        "@type": "JobPosting",
        "title": f"Glazier {number}",
        "url": f"https://panes.example/jobs/{number}",
        "hiringOrganization": {"name": "Clear Panes"},
        "description": prose(f"page{number}", 30),
    }
    return f'<!doctype html><html><script type="application/ld+json">{json.dumps(posting)}</script></html>'


@contextmanager
def nightly_job(folder: Path):
    """Yield a jobextract.toml for tables, pages that get packed, and boards on loopback."""
    ads = distinct_ads(120)
    for number in range(6):
        (folder / f"ads{number}.jsonl").write_text("".join(json.dumps(ad) + "\n" for ad in ads[number::6]))
    for number in range(22):
        (folder / f"page{number}.html").write_text(page(number))
    with Server() as server:
        for at, board in enumerate(BOARDS):
            jobs = [board_job(board, 100 * at + number) for number in range(1, 6)]
            server.on(f"/v1/boards/{board}/jobs", Answer({"jobs": jobs, "meta": {"total": len(jobs)}}, wait=0.05))
        yield (
            f"[sources.files]\ntargets = [{json.dumps(str(folder))}]\n"
            f'[sources.greenhouse]\ntargets = {json.dumps(BOARDS)}\nbase_url = "{server.url}"\ndelay = 0\n'
        ).encode()
