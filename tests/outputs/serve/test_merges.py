"""The server on a workspace that changes under it."""

import re
import signal
import subprocess
import sys
from threading import Event

import pyarrow.parquet as pq
import pytest

from jobextract.outputs.serve import routes, snapshot
from jobextract.outputs.serve.dashboard import without_folders
from jobextract.workspace.tables import publish, published, remove_earlier_tables
from tests.support.ads import ad, distinct_ads, prose
from tests.support.api import Client, refusal, serving, with_jobs
from tests.support.market import job


@pytest.mark.slow
def test_a_new_merge_is_picked_up_and_ends_the_cursors(workspace, ads_file, monkeypatch):
    monkeypatch.setattr(snapshot, "_LOAD_WAIT", 60)
    workspace.run("files", ads_file(distinct_ads(3)), workers=1)
    with serving(workspace) as api:
        cursor = api.ok("/v1/jobs", page_size=1)["meta"]["next_cursor"]
        assert "Glassblower" not in api.ask("/rows/0.js").text
    with serving(workspace) as api:
        workspace.merge(workers=1)
        assert len(api.titles(cursor=cursor)) == 2  # a restart, and a merge that changes nothing
        workspace.run("files", ads_file([ad(9, title="Glassblower")], "more.jsonl"), workers=1)
        assert api.titles(q="glassblower") == ["Glassblower"] and "Glassblower" in api.ask("/rows/0.js").text
        assert refusal(api.ask("/v1/jobs", cursor=cursor)) == (410, "cursor_expired")


def test_the_old_merge_answers_while_the_new_one_loads(workspace, monkeypatch):
    with serving(with_jobs(workspace, [job(1)])) as api:
        assert api.titles(q="job") == ["Job 1"]  # so the next merge is indexed before it is served
        may_load, index = Event(), snapshot.SearchIndex
        monkeypatch.setattr(snapshot, "SearchIndex", lambda *given: may_load.wait(60) and index(*given))
        monkeypatch.setattr(snapshot, "_LOAD_WAIT", 0)
        with_jobs(workspace, [job(2)])
        assert api.titles() == ["Job 1"] and api.ok("/v1/jobs/job00001")
        may_load.set()
        monkeypatch.setattr(snapshot, "_LOAD_WAIT", 60)
        assert api.titles() == ["Job 2"]


def test_a_server_that_slept_through_two_merges_waits_for_the_new_one(workspace, monkeypatch):
    monkeypatch.setattr(snapshot, "_LOAD_WAIT", 0)
    with serving(with_jobs(workspace, [job(1)])) as api:
        for title in "Second", "Third":
            with_jobs(workspace, [job(1, title=title)])
        assert api.ok("/v1/jobs/job00001")["data"]["title"] == "Third"


def test_a_small_table_is_indexed_by_the_first_search_alone(workspace, monkeypatch):
    built, index = [], snapshot.SearchIndex
    monkeypatch.setattr(snapshot, "SearchIndex", lambda *given: built.append(given) or index(*given))
    with serving(with_jobs(workspace, [job(1)])) as api:
        assert api.titles() == ["Job 1"] and not built
        assert api.titles(q="job") == api.titles(q="1") == ["Job 1"] and len(built) == 1


def test_a_large_table_is_indexed_before_anyone_searches(workspace, monkeypatch):
    built, index = Event(), snapshot.SearchIndex
    monkeypatch.setattr(snapshot, "_QUICKLY_INDEXED", 1)
    monkeypatch.setattr(snapshot, "SearchIndex", lambda *given: built.set() or index(*given))
    with serving(with_jobs(workspace, [job(1), job(2)])) as api:
        assert built.wait(30)
        built.clear()
        assert api.titles(q="2") == ["Job 2"] and not built.is_set()


@pytest.mark.slow
@pytest.mark.parametrize("is_large", [False, True])
def test_the_index_is_kept_up_through_merges_in_which_nobody_searches(workspace, monkeypatch, is_large):
    built, index = [], snapshot.SearchIndex
    monkeypatch.setattr(snapshot, "_QUICKLY_INDEXED", 0 if is_large else 10)
    monkeypatch.setattr(snapshot, "_LOAD_WAIT", 60)
    monkeypatch.setattr(snapshot, "SearchIndex", lambda *given: built.append(given) or index(*given))
    with serving(with_jobs(workspace, [job(1)])) as api:
        assert is_large or api.titles(q="job") == ["Job 1"]
        for number in 2, 3:
            with_jobs(workspace, [job(number)])
            before = len(built)
            assert api.titles() == [f"Job {number}"] and len(built) > before


def test_after_a_removal_only_a_search_waits_for_the_index(workspace, monkeypatch):
    monkeypatch.setattr(snapshot, "_QUICKLY_INDEXED", 0)
    with serving(with_jobs(workspace, [job(1), job(2)])) as api:
        assert api.titles(q="1") == ["Job 1"]
        may_index, waits, index = Event(), [], snapshot.SearchIndex
        monkeypatch.setattr(snapshot, "SearchIndex", lambda *given: waits.append(may_index.wait(20)) or index(*given))
        remove_earlier_tables(with_jobs(workspace, [job(2)]).store)
        assert api.titles() == ["Job 2"]
        may_index.set()
        assert api.titles(q="job") == ["Job 2"] and waits == [True]


def test_a_damaged_merge_leaves_the_one_before(workspace, caplog):
    with serving(with_jobs(workspace, [job(1)])) as api:
        with_jobs(workspace, [job(2)]).store.write("tables/000002/jobs.parquet", b"cut")
        assert api.titles() == ["Job 1"] and "Still serving the merge before" in caplog.text
        workspace.store.remove("tables")
        reply = api.ask("/v1/jobs/job00001")
        assert refusal(reply) == (503, "unavailable") and str(workspace.store) not in reply.text


def test_a_fault_keeps_its_words_from_the_caller(api, monkeypatch):
    monkeypatch.setattr(routes, "find_job", lambda *given: {}["/srv/private"])
    reply = api.ask("/v1/jobs/job00001", {"Connection": "close"})
    assert refusal(reply) == (500, "internal_error") and "private" not in reply.text


@pytest.mark.slow
def test_jobs_are_found_in_every_compressed_batch(workspace):
    with serving(with_jobs(workspace, [job(number) for number in range(4100)])) as api:
        for number in 0, 127, 128, 4095, 4096, 4099:
            assert api.ok(f"/v1/jobs/job{number:05}")["data"]["title"] == f"Job {number}"


def test_tables_of_a_release_with_fewer_columns(workspace):
    store = with_jobs(workspace, [job(1)]).store
    tables, lacking = published(store), ["licences", "hours_per_week_min", "isco_code"]
    path = store.url(tables.path("jobs"))
    pq.write_table(pq.read_table(path).drop_columns(lacking), path)
    tables.sizes["jobs"] = store.size(tables.path("jobs"))
    publish(store, tables)
    with serving(workspace) as api:
        reply = api.ask("/v1/graphql", query=f"{{ jobs {{ data {{ {' '.join(lacking)} }} }} }}").json()
    assert reply["data"]["jobs"]["data"] == [{"licences": [], "hours_per_week_min": None, "isco_code": None}]


def test_no_jobs_at_all(workspace):
    with serving(with_jobs(workspace, [])) as api:
        assert api.titles(q="any", salary_min=1) == api.ok("/v1/skills/trends")["data"] == []
        assert api.ok("/v1/salaries/benchmark")["data"]["verdict"] == "too few"


def test_a_merged_away_id_finds_its_job_with_evidence(workspace, ads_file):
    workspace.run("files", ads_file([ad(1, salary="£30,000 a year"), ad(2)]), workers=1)
    with serving(workspace) as api:
        [listed] = api.ok("/v1/jobs")["data"]
        [old_id] = set(listed["posting_ids"]) - {listed["id"]}
        own, old = api.ok(f"/v1/jobs/{listed['id']}"), api.ok(f"/v1/jobs/{old_id}")
    assert (own["meta"]["resolved_from"], old["meta"]["resolved_from"]) == (None, old_id)
    assert own["data"] == old["data"] and listed.items() < own["data"].items()
    assert own["data"]["description"] == prose(0)
    assert any("30,000" in evidence["text"] for evidence in own["data"]["evidence"])


@pytest.mark.slow
def test_paths_and_raw_records_stay_on_the_machine(workspace, ads_file, tmp_path):
    (tmp_path / "broken.xlsx").write_bytes(b"PK\3\4 cut off")
    ads = [ad(1, url=None, remark="kept private", description=f"{prose(1)} Write to recruiter@example.com.")]
    assert workspace.run("files", ads_file(ads), tmp_path / "broken.xlsx", workers=1).problems
    with serving(workspace) as api:
        [listed] = api.ok("/v1/jobs")["data"]
        paths = ["v1/jobs", f"v1/jobs/{listed['id']}", "health.json", "facts.js", "rows/0.js", "ads/0.js", "feed.xml"]
        replies = [api.ask(f"/{path}") for path in paths]
        assert "broken.xlsx" in replies[2].text
        assert api.ask(f"/raw/files/{workspace.store.names('raw/files')[0]}").status_code == 404
    for reply in replies:
        assert reply.ok and not re.search(f"{tmp_path.name}|recruiter@|kept private", reply.text), reply.url


@pytest.mark.parametrize("folder", ["/home/a b/c/", "~/x/", "C:\\Users\\a b\\", "\\\\share\\x\\", "s3://bucket/x/"])
def test_folders_are_cut_from_messages(folder):
    assert without_folders(f"Cannot read ({folder}ads.csv).").replace("~", "") == "Cannot read (…/ads.csv)."


def test_the_dashboard_s_files_are_sent_once(api):
    first = api.ask("/facts.js")
    assert first.headers["Content-Type"] == "text/javascript; charset=utf-8"
    assert api.ask("/facts.js", {"If-None-Match": first.headers["ETag"]}).status_code == 304


@pytest.mark.slow
def test_the_command_serves_until_interrupted(workspace):
    with_jobs(workspace, [job(1)])
    words = [sys.executable, "-m", "jobextract", "-w", str(workspace.store), "serve", "--port", "0"]
    with subprocess.Popen(words, stderr=subprocess.PIPE, text=True) as process:
        try:
            url = next(found[0] for line in process.stderr if (found := re.search(r"http://127.0.0.1:\d+", line)))
            with Client(url, None) as api:
                assert api.titles() == ["Job 1"]
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == 0 and "Traceback" not in process.stderr.read()
        finally:
            process.kill()
