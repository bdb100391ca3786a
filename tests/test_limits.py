"""The stated limits, tried through the command under a cap on memory and CPU time.

Where the real size would take minutes, the limit is lowered. The limits on rate and on a model's queries are tried
in tests/download, tests/serve and tests/ask.
"""

import gzip
import io
import json
import os
import shutil
import subprocess
import sys
import zipfile

import openpyxl
import pytest

from jobextract import Workspace
from jobextract.util import limits
from jobextract.util.limits import MIB
from tests.support.ads import distinct_ads
from tests.support.server import Answer, Server

resource = pytest.importorskip("resource")
pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")]

CPU_SECONDS = 60
LOWERED = """
import importlib, runpy
for path, value in {!r}.items():
    module, _, name = path.rpartition(".")
    setattr(importlib.import_module("jobextract." + module), name, value)
runpy.run_module("jobextract", run_name="__main__")
"""
GOOD = b"title,company\nCooper,Stave Works\n"


def capped(folder, *arguments, megabytes=600, lowered=None, before=(), **options):
    """The exit status, the output's lines and standard error."""

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (megabytes * MIB,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS,) * 2)
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])  # libraries reserve memory for each core

    line = [*before, sys.executable, "-c", LOWERED.format(lowered or {}), "-w", "data", *arguments]
    done = subprocess.run(line, cwd=folder, preexec_fn=cap, capture_output=True, text=True, check=False, **options)
    assert "Traceback" not in done.stderr and done.returncode >= 0, done.stderr
    return done.returncode, done.stdout.splitlines(), done.stderr


def parse(folder, name, content, **options):
    """Beside a good file, which nothing may cost. The first ad is that file's."""
    (folder / "good.csv").write_bytes(GOOD)
    (folder / name).write_bytes(content)
    status, lines, errors = capped(folder, "parse", "--workers", "1", "good.csv", name, **options)
    good, *ads = map(json.loads, lines)
    assert good["title"] == "Cooper"
    return status, ads, errors


@pytest.fixture(scope="module", autouse=True)
def indexes(tmp_path_factory):
    """Building them, once a machine, takes more memory than any of the work here."""
    folder = tmp_path_factory.mktemp("indexes")
    (folder / "ads.jsonl").write_text("".join(json.dumps(ad) + "\n" for ad in distinct_ads(4)))
    Workspace(folder / "data").run("files", folder / "ads.jsonl", workers=1)
    return folder


def zipped(content, depth=1):
    for level in range(depth):
        with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("inner.zip" if level else "ads.csv", content)
        content = buffer.getvalue()
    return content


def workbook(*strays):
    """Without a stated size, as Google Sheets saves one."""
    book = openpyxl.Workbook()
    book.active.append(["title", "company", *(f"note {number}" for number in range(28))])
    book.active.append(["Thatcher", "Reed Roofs"])
    for row, column in strays:
        book.active.cell(row, column, ".")
    book.save(saved := io.BytesIO())
    with zipfile.ZipFile(saved) as old, zipfile.ZipFile(copy := io.BytesIO(), "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"<dimension", b"<other"))
    return copy.getvalue()


def page(size):
    ad = '<html><script type="application/ld+json">{"@type": "JobPosting", "title": "Thatcher"}</script><!--'
    return ad.encode().ljust(size - 3) + b"-->"


def line(size):
    return b"title,company,picture\nThatcher,Reed Roofs,\n" + b"Slater,Reed Roofs,".ljust(size, b"x") + b"\n"


def padded(size):
    """One ad, then lines of spaces, in gzip members that unpack to a thousand times their size and more."""
    return gzip.compress(b'{"title": "Thatcher"}\n') + gzip.compress(b" " * (8 * MIB - 1) + b"\n") * (size // 8 // MIB)


PAST = {  # the file, the lowered limits, the ads that are still read, and the message
    "page.html": (lambda: page(limits.RECORD_BYTES + 1), {}, 0, "limit of 32 MiB. Remove it"),
    "line.csv": (lambda: line(limits.RECORD_BYTES), {}, 1, "limit of 32 MiB. Remove it"),
    "feed.xml": (lambda: b"<rss>".ljust(limits.RECORD_BYTES + 1), {}, 0, "32 MiB, the limit. Split it"),
    "ratio.jsonl.gz": (lambda: padded(48 * MIB), {}, 1, "the limit. Unpack it"),
    "whole.jsonl.gz": (lambda: padded(16 * MIB), {"util.limits.FILE_BYTES": 9 * MIB}, 1, "the limit. Unpack it"),
    "deep.zip": (lambda: zipped(GOOD, limits.ARCHIVE_DEPTH + 1), {}, 0, "deep. Unpack it"),
    "large.xlsx": (
        lambda: workbook(),
        {"util.limits.WORKBOOK_BYTES": 5000},
        0,
        "2 GiB, the limit. Save its sheets as CSV",
    ),
    "wide.xlsx": (lambda: workbook(*((n, n) for n in range(3, 10_002))), {}, 0, "cells, the limit. Delete"),
}
BELOW = {
    "page.html": (lambda: page(limits.RECORD_BYTES), 1),
    "line.csv": (lambda: line(limits.RECORD_BYTES - 2), 2),
    "ratio.jsonl.gz": (lambda: padded(24 * MIB), 1),
    "deep.zip": (lambda: zipped(GOOD, limits.ARCHIVE_DEPTH), 1),
    "last-row.xlsx": (lambda: workbook((1_048_576, 4)), 1),
    "last-cell.xlsx": (lambda: workbook((1_048_576, 16_384)), 1),
    "nested.json": (lambda: b'{"title": "Thatcher", "a": ' + b"[" * 199 + b"1" + b"]" * 199 + b"}", 1),
}


@pytest.mark.parametrize("name", PAST)
def test_a_file_past_a_limit_is_named_and_costs_no_other(tmp_path, name):
    content, lowered, kept, message = PAST[name]
    status, ads, errors = parse(tmp_path, name, content(), lowered=lowered)
    assert (status, len(ads)) == (1, kept)
    assert any(name in said and message in said for said in errors.splitlines()), errors


@pytest.mark.parametrize("name", BELOW)
def test_a_file_just_below_a_limit_is_read(tmp_path, name):
    content, count = BELOW[name]
    status, ads, errors = parse(tmp_path, name, content())
    assert (status, len(ads)) == (0, count), errors


EMPTY_ROWS = {
    "lines.csv": (GOOD, b"\n", b"Thatcher,Reed Roofs\n"),
    "separators.csv": (GOOD, b' ,""\r\n', b"Thatcher,Reed Roofs\n"),
    "table.md": (b"| title | company |\n|-|-|\n| Cooper | Staves |\n", b"\n| | |\n", b"| Thatcher | Reed |\n"),
    "lines.jsonl": (b'{"title": "Cooper"}\n', b"\n", b'{"title": "Thatcher"}\n'),
}


@pytest.mark.parametrize("name", EMPTY_ROWS)
def test_millions_of_empty_rows_take_seconds(tmp_path, monkeypatch, name):
    monkeypatch.setitem(globals(), "CPU_SECONDS", 15)
    first, empty, last = EMPTY_ROWS[name]
    content = gzip.compress(first + empty * (80 * MIB // len(empty)) + last, compresslevel=1)
    status, ads, errors = parse(tmp_path, name + ".gz", content)
    assert (status, [ad["title"] for ad in ads]) == (0, ["Cooper", "Thatcher"]), errors


def test_long_values(tmp_path):
    text = ("You lay reed. " * 80_000)[: limits.TEXT_CHARS]
    rows = [
        {"title": "Thatcher", "description": text, "url": "https://reed.example/1".ljust(limits.URL_CHARS, "x")},
        {"title": "Slater", "description": text + "."},
        {"title": "T" * 3000, "location": "York, " * 400, "url": "https://reed.example/".ljust(16_001, "x")}
        | {"salary": "£30,000 a year, " * 200, "posted": "2026-03-14, ".ljust(201, "x")},
    ]
    _, (whole, cut), errors = parse(tmp_path, "ads.json", json.dumps(rows).encode())
    assert len(whole["description"]) > 0.99 * limits.TEXT_CHARS and len(whole["url"]) == limits.URL_CHARS
    assert (len(cut["title"]), cut["city"], cut["url"]) == (limits.LINE_CHARS, None, None)
    assert len(cut["location_raw"]) == len(cut["salary_raw"]) == limits.LINE_CHARS
    assert (cut["salary_min"], cut["posted_at"]) == (None, None)
    assert "text_too_long 1" in errors


def test_an_endless_listing_ends_and_keeps_its_pages(tmp_path):
    def listing(request):
        number = request.query["page"]
        return Answer({"data": [{"slug": number, "title": f"Thatcher {number}", "url": f"https://a.example/{number}"}]})

    with Server() as server:
        server.on("/api/job-board-api", listing)
        options = ("--base-url", server.url, "--delay", "0")
        status, _, errors = capped(
            tmp_path, "download", "arbeitnow", *options, lowered={"util.limits.LISTING_PAGES": 5}
        )
    assert status == 1 and "the limit for one target. Narrow" in errors
    (workspace := Workspace(tmp_path / "data")).merge()
    assert len(workspace.load("postings")) >= 5


def test_a_register_that_unpacks_too_far_is_refused(tmp_path):
    (tmp_path / "register.zip").write_bytes(zipped(b" " * 2 * MIB))
    lowered = {"util.limits.REFERENCE_BYTES": MIB}
    status, _, errors = capped(tmp_path, "reference", "load", "uk-sponsors", "register.zip", lowered=lowered)
    assert status == 1 and "register.zip" in errors and "over the limit of 1 MiB" in errors


@pytest.mark.parametrize(
    ("command", "limit", "way_out"),
    [
        ("site out", {"util.limits.SITE_JOBS": 3}, "Choose some"),
        ("export out.xlsx", {"outputs.export.SHEET_ROWS": 4}, "Filter"),
    ],
)
def test_too_many_jobs_leave_no_output(indexes, command, limit, way_out):
    status, _, errors = capped(indexes, *command.split(), lowered=limit)
    assert status == 1 and way_out in errors
    assert not list(indexes.glob("*out*"))


@pytest.fixture
def as_user(tmp_path):
    """A folder, and the command in it. Root gives up its right to ignore permissions."""
    before = ["setpriv", "--bounding-set=-dac_override,-dac_read_search", "--inh-caps=-all"] * (os.geteuid() == 0)
    if before and not shutil.which("setpriv"):
        pytest.skip("permissions do not apply to root")
    (tmp_path / "good.csv").write_bytes(GOOD)
    env = os.environ | {"JOBEXTRACT_CACHE": str(tmp_path / "cache")}
    return tmp_path, lambda *arguments: capped(tmp_path, *arguments, before=before, env=env)


def test_unreadable_files_are_named_and_cost_no_other(as_user):
    folder, command = as_user
    (folder / "shut.csv").touch(0)
    (folder / "shut").mkdir(0)
    status, _, errors = command("download", "files", "shut.csv", "shut", "shut/a.csv", "good.csv")
    assert status == 1 and errors.count("Permission denied. Check") == 3, errors
    assert len(list(folder.glob("data/raw/files/*.csv"))) == 1
    status, _, errors = command("parse", "shut.csv", "shut")
    assert status == 1 and errors.count("Permission denied. Check") == 2, errors


def test_an_unwritable_workspace_is_named(as_user):
    folder, command = as_user
    (folder / "data").mkdir(0o555)
    status, _, errors = command("run", "files", "good.csv")
    assert status == 1 and "data" in errors and "Permission denied. Check" in errors


def test_an_unwritable_cache_is_named_with_its_setting(as_user):
    folder, command = as_user
    (folder / "cache").mkdir(0o555)
    (folder / "ads.csv").write_text("title,location\nCooper,York\n")
    status, _, errors = command("parse", "ads.csv")
    assert status == 1 and "Set JOBEXTRACT_CACHE" in errors
