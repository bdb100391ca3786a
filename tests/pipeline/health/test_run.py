import errno
import json
import logging
import os
import signal
import subprocess
import sys
import threading

import pytest

from jobextract.pipeline.health import webhook
from jobextract.workspace.raw import RawStore
from tests.support.ads import ad
from tests.support.board import Board, job
from tests.support.server import DROP, Answer, Server, redirect

HOOK = "/services/T0001/B0002/hook-secret-0123456789"


def jobs(numbers, **fields):
    return {"jobs": [job(number, **fields) for number in numbers]}


def raising(error):
    def method(*_):
        raise error

    return method


def test_no_failure_of_one_source_costs_another(command, workspace, server, configure, plug_in, monkeypatch):
    monkeypatch.setenv("LEAKY_KEY", "key-of-the-plug-in")
    monkeypatch.delenv("ADZUNA_APP_KEY", raising=False)
    plug_in("leaky", secret_names=("LEAKY_KEY",), fetch=raising(KeyError("key-of-the-plug-in")))
    plug_in("quitter", fetch=raising(SystemExit(3)))
    plug_in("unborn", __init__=raising(ConnectionError("no")))
    plug_in("splitter", split=raising(ZeroDivisionError()))
    server.on("/a", jobs([1, 2]))
    more = "[sources.grenhouse]\n[sources.lever]\ndelay = 'soon'\n[sources.ashby]\n[sources.sample]\ntargets = ['x']\n"
    configure(more, leaky="a", quitter="a", unborn="a", splitter="a", adzuna=["de:cook"], board="a")
    assert "grenhouse: would fail" in command("run", "--dry-run").stdout
    result = command("run", "--workers", 1)
    assert result.exit_code == 1 and len(workspace.load("postings")) == 2
    sources = workspace.status()["runs"][0]["sources"]
    assert sources.pop("board")["outcome"] == "ok"
    assert [(source["outcome"], len(source["errors"])) for source in sources.values()] == [("failed", 1)] * 9
    assert result.stderr.splitlines()[-1].startswith("Warning: Run had failures: 2 new, 0 closed")
    assert "key-of-the-plug-in" not in result.stderr + json.dumps(sources)


def test_sources_download_side_by_side(workspace, server, configure, plug_in):
    both = threading.Barrier(2, timeout=20)
    plug_in("other")
    with Server() as second:
        for each in (server, second):
            each.on("/a", lambda _: (both.wait(), jobs([]))[1])
        configure(f'[sources.other]\ntargets = ["a"]\nbase_url = "{second.url}"\nretries = 0', board="a")
        assert workspace.run(workers=1).problems == []


@pytest.mark.parametrize("how", ["full disk", "Ctrl-C"])
def test_a_full_disk_or_ctrl_c_stops_every_source(command, workspace, server, configure, plug_in, monkeypatch, how):
    hanging = threading.Event()

    def fetch(*_):
        hanging.wait(20)
        if how == "full disk":
            raise OSError(errno.ENOSPC, "No space left on device")
        os.kill(os.getpid(), signal.SIGINT)
        raise ValueError

    plug_in("other", fetch=fetch)
    monkeypatch.setattr(Board, "default_base_url", server.url)  # so that its targets go one after the other
    server.on("/a", jobs([1]))
    server.on("/b", lambda _: (hanging.set(), Answer(jobs([2]), wait=60))[1])
    configure(board="abc", other="a")
    with Server() as hook:
        hook.on(HOOK, "ok")
        monkeypatch.setenv(webhook.VARIABLE, hook.url + HOOK)
        result = command("run")
    raw = RawStore(workspace.store, "board")
    assert (len(raw.files()), raw.unsealed(), server.paths) == (1, [], ["/a", "/b"])
    assert server.requests[-1].ended is None
    told = ["The disk is full" in request.json()["text"] for request in hook.requests]
    outcome = workspace.status()["runs"][0]["outcome"]
    assert (result.exit_code, outcome, told) == (
        (1, "stopped", [True]) if how == "full disk" else (130, "interrupted", [])
    )


def test_the_record_counts_what_changed(command, workspace, server, configure):
    configure(board="ab")
    server.on("/a", jobs(range(1, 7)), {"jobs": [job(1), job(7), job(8, name=7)]})
    server.on("/b", jobs(range(11, 17)), jobs([]))
    workspace.run(workers=1)
    report = workspace.run(workers=1)
    board = report.health.sources["board"]
    assert (board.fetched, board.listed, board.new, board.closed, board.set_aside) == (2, 3, 1, 5, 1)
    assert (board.held, board.emptied, board.fill["description"]) == (["b"], [], 1)
    assert report.health.digest.startswith(
        "Run had failures: 1 new, 5 closed, 1 set aside, 8 of 13 jobs live (1 source"
    )
    assert report.health.digest.endswith("board: 1 shrank, not yet closed (b).")
    assert report.health.digest in command("status").stdout
    digest = workspace.run(workers=1).health.digest
    assert digest.startswith("Run ok: 0 new, 6 closed, 2 of 13 jobs") and digest.endswith("board: 1 emptied (b).")
    quiet = workspace.run(workers=1).health.sources["board"]
    assert (quiet.new, quiet.closed, quiet.ads, quiet.emptied, quiet.outcome) == (0, 0, 0, [], "ok")


def test_the_digest_gives_the_models_backlog(workspace, server, configure, monkeypatch):
    monkeypatch.setattr("jobextract.llm.enrich.run.nightly", lambda run: run.fail("enrich: no model.") or 1200)
    server.on("/a", jobs([]))
    configure("[enrich]", board="a")
    digest = workspace.run(workers=1).health.digest
    assert ", 1,200 waiting for the model (" in digest and digest.endswith("enrich: no model.")


def test_a_killed_run_is_told_once(workspace, server, configure):
    configure(board="a")
    server.on("/a", jobs([]))
    workspace.store.write_json("health/20200102T030405000000Z.json", {"started_at": "2020-01-02T03:04:05Z"})
    workspace.store.write("health/notes.txt", b"mine")
    assert workspace.run(workers=1).health.digest.endswith(
        "The run of 2020-01-02 03:04 UTC was killed, or ran out of disk."
    )
    assert "killed" not in workspace.run(workers=1).health.digest
    assert [run["outcome"] for run in workspace.status()["runs"]] == ["ok", "ok", "killed"]


@pytest.mark.slow
def test_unchanged_files_need_no_database(workspace, ads_file):
    path = ads_file([ad(1)])
    workspace.run("files", path, workers=1)
    code = "import sys, jobextract; print(jobextract.Workspace(sys.argv[1]).run('files', sys.argv[2]).health.digest)"
    code += "; assert not {'duckdb', 'pyarrow', 'requests'} & set(sys.modules)"
    done = subprocess.run([sys.executable, "-c", code, str(workspace.store), path], capture_output=True, text=True)
    assert (done.stderr, done.stdout[:23]) == ("", "Run ok: 0 new, 0 closed")


@pytest.mark.slow
class TestDegraded:
    def signs(self, workspace):
        report = workspace.run(workers=1)
        signs = report.health.sources["board"].degraded
        assert bool(signs) == bool(report.problems) == (report.health.outcome == "degraded")
        return signs

    def test_a_source_that_gives_nothing_until_that_is_normal(self, command, workspace, server, configure, monkeypatch):
        monkeypatch.setattr("jobextract.pipeline.health.assess.EMPTY_RUNS", 2)
        configure(board="ab")
        server.on("/*", jobs([1, 2, 3]), jobs([4, 5, 6]), jobs([]))
        assert self.signs(workspace) == []
        assert command("run", "--workers", 1).exit_code == 1
        assert [self.signs(workspace) for _ in range(2)] == [["gives nothing, after 6 ads"], []]

    def test_a_few_ads_may_all_go(self, workspace, server, configure):
        configure(board="a")
        server.on("/a", jobs([1, 2]), jobs([]))
        assert [workspace.run(workers=1).health.outcome for _ in range(3)] == ["ok", "failed", "ok"]

    def test_a_lost_field(self, workspace, server, configure):
        configure(board="a")
        server.on("/a", *(jobs(range(count), **fields) for count, fields in [(12, {}), *[(12, {"body": None})] * 2]))
        assert [self.signs(workspace) for _ in range(3)] == [[], ["lost description (0% of 12 ads, was 100%)"], []]
        server.on("/a", jobs(range(13), body=None))
        configure("[nightly]\nignore = { board = ['description'] }", board="a")
        assert self.signs(workspace) == []

    def test_small_samples_add_up(self, workspace, server, configure):
        configure(board="a")
        server.on("/a", jobs(range(6)), jobs(range(10, 16), body=None), jobs(range(20, 26), body=None))
        assert [len(self.signs(workspace)) for _ in range(3)] == [0, 0, 1]

    def test_ads_that_cannot_be_read(self, workspace, server, configure):
        configure(board="a")
        server.on("/a", {"jobs": [{"id": number, "heading": "Cook"} for number in range(6)]})
        assert self.signs(workspace) == ["set aside 6 of 6 ads"]

    def test_a_floor_needs_no_history(self, workspace, server, configure):
        configure(board="a")
        server.on("/a", jobs(range(12), body=None))
        assert self.signs(workspace) == ["misses a floor: description (0% of 12 ads, floor 90%)"]

    def test_entries_saved_again_without_their_details(self, workspace, server, configure):
        configure(breezy="a")
        page = {"@type": "JobPosting", "title": "Cook", "description": ad(1)["description"]}
        server.on("/p/*", f'<script type="application/ld+json">{json.dumps(page)}</script>')
        for count in (30, 31):
            entries = [{"id": f"a{n}", "friendly_id": f"a{n}", "name": "Cook"} for n in range(count)]
            more = {"published_date": "2024-05-06T07:00:00Z"}
            server.on("/json", [each | more | {"url": f"https://a.example/{each['id']}"} for each in entries])
            report = workspace.run(workers=1)
            assert report.problems == []
        assert report.health.sources["breezy"].ads == 2  # the new ad's entry and its page

    def test_a_file_may_lack_a_column(self, workspace, ads_file):
        for name, more in (("a.jsonl", {}), ("b.jsonl", {"description": None, "company": None})):
            path = ads_file([ad(number) | more for number in range(15)], name)
            workspace.store.write("jobextract.toml", f"[sources.files]\ntargets = ['{path}']".encode())
            assert workspace.run(workers=1).problems == []


class TestWebhook:
    @pytest.fixture(autouse=True)
    def hook(self, server, monkeypatch, configure):
        monkeypatch.setenv(webhook.VARIABLE, server.url + HOOK)
        monkeypatch.setattr(webhook, "BACKOFF", 0)
        server.on("/a", jobs([]))
        server.on(HOOK, "ok")
        configure(board="a")

    def test_the_digest_is_posted_as_plain_text(self, workspace, server, configure):
        configure("[nightly]\nlabel = 'R&D'", board=["a", "<!channel>"])
        workspace.run(workers=1)
        message = server.requests[-1].json()
        assert message["text"].startswith("[R&amp;D] Run had failures") and not message["mrkdwn"]
        assert message["text"].endswith("board: 1 failed (&lt;!channel&gt;).")

    def test_only_problems(self, workspace, server, configure):
        for targets, posts in (("a", 0), ("ab", 1)):
            configure("[nightly]\npost = 'problems'", board=targets)
            workspace.run(workers=1)
            assert server.paths.count(HOOK) == posts

    @pytest.mark.parametrize("answer", [Answer(HOOK, 404), Answer(status=503), DROP, redirect(HOOK + "/x"), None])
    def test_a_failure_is_a_warning_without_the_address(self, workspace, server, caplog, monkeypatch, answer):
        if answer is None:
            monkeypatch.setenv(webhook.VARIABLE, HOOK)
        server.on(HOOK, answer)
        caplog.set_level(logging.DEBUG)
        assert workspace.run(workers=1).problems == []
        assert "The digest was not posted" in caplog.text and "hook-secret" not in caplog.text
