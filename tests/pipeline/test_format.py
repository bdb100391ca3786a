"""Each `format-N/` is the durable files of an invented workspace. Every release must read it: never make it again."""

import shutil
from datetime import UTC, datetime
from pathlib import Path

import pytest

from jobextract import Workspace
from jobextract.analysis import Market, Share
from jobextract.download.history import History
from jobextract.download.quota import Quota, QuotaSpent
from jobextract.pipeline.run_record import read_baseline
from jobextract.workspace.lock import FORMAT_VERSION
from jobextract.workspace.raw import RawStore
from tests.support.ads import ad, as_release_0_1_wrote, rows

FIXTURE = Path(__file__).parent / "format-1"
MADE = datetime(2027, 1, 1, 22, 42, tzinfo=UTC)


@pytest.fixture
def old(tmp_path):
    return Workspace(shutil.copytree(FIXTURE, tmp_path / "old"))


def test_its_tables_have_the_same_ids_and_values(old):
    assert not old.merge(workers=1).problems
    assert old.store.read_json("workspace.json", dict) == {"format": FORMAT_VERSION}
    postings = {row["title"]: row for row in rows(old, "postings")}
    assert {title: (row["id"], row["source"], row["status"]) for title, row in postings.items()} == {
        "Boat Builder": ("85c5ed702e80e690", "files", "unknown"),
        "Yard Clerk": ("bbbf740287831f42", "files", "unknown"),
        "Office Assistant": ("419144c6d0286bed", "files", "unknown"),
        "Glazier 1": ("1f41b897f5eddb22", "files", "unknown"),
        "Glazier 2": ("0f40447c4fa623f6", "files", "unknown"),
        "Tide Analyst": ("22ff0570b6ccade2", "remotive", "open"),
        "Alder Surveyor 1": ("47e3e9ed0398eb2c", "greenhouse", "closed"),
        "Alder Surveyor 2": ("828bd2a98b786b3b", "greenhouse", "open"),
        "Alder Surveyor 3": ("9eacc7ab88419b8d", "greenhouse", "open"),
    }
    assert {job["id"] for job in rows(old)} == {row["id"] for row in postings.values()} - {"419144c6d0286bed"}
    assert postings["Office Assistant"]["job_id"] == postings["Yard Clerk"]["id"]  # by corrections.toml

    builder = postings["Boat Builder"]
    assert (builder["city"], builder["salary_min"], builder["salary_currency"]) == ("Leeds", 31000, "GBP")
    assert builder["first_seen"] == datetime(2026, 3, 5, tzinfo=UTC)  # from the file's name
    assert builder["sponsor_matches"][0]["name"] == "Quennell Boats Ltd"
    assert {"Caulking", "Hullcraft"} <= set(builder["skills"])  # the user's word, and the model's
    assert builder["summary"] == "Build and mend wooden rowing boats."
    assert postings["Alder Surveyor 2"]["last_seen"] > postings["Alder Surveyor 3"]["first_seen"]  # an unchanged page
    assert b"Glazier 2" in old.raw(postings["Glazier 2"]["id"]).body


def test_its_memory_of_runs_calls_and_downloads_is_read(old, ads_file, monkeypatch):
    [run] = old.status()["runs"]
    assert (run["outcome"], run["jobs"], run["sources"]["greenhouse"]["listed"]) == ("ok", 7, 2)
    assert read_baseline(old.store).sources["greenhouse"].listed == {"alder": 2}
    assert History(RawStore(old.store, "greenhouse")).pages("alder")
    assert "alder" in old.plan()[0]
    assert old.download("files", ads_file([ad(1)])).downloads["files"].raw_files == ["000000007.jsonl"]

    [host] = old.store.read_json("quota/remotive.json", dict)
    monkeypatch.setattr("time.time", MADE.timestamp)
    with pytest.raises(QuotaSpent):
        Quota(old.store, "remotive", host, {"day": 1}).spend()


def test_format_2_keeps_its_log_its_removals_and_its_compacted_and_erased_raw_data(tmp_path):
    old = Workspace(shutil.copytree(FIXTURE.with_name("format-2"), tmp_path / "old"))
    assert (old.merge(workers=1).problems, old.verify()) == ([], [])
    jobs = {job["id"]: job for job in rows(old)}
    assert {id: (job["title"], job["status"], job["salary_min"]) for id, job in jobs.items()} == {
        "571911482f2443f4": ("Bootsbauer", "unknown", 49_000),  # from a table with an erased row
        "f5f654ae6c24e93f": ("Takler", "unknown", 38_000),
        "47e3e9ed0398eb2c": ("Farrier 10", "open", 46_000),
        "828bd2a98b786b3b": ("Thatcher 20", "closed", None),
        "791cd469a676acd2": ("Farrier 10", "open", None),
        "eaa34b9712fb51cd": ("Farrier 10", "unknown", None),  # its board is no longer followed
        "b3ea5dcf58573a4b": ("Joiner 50", "open", None),
    }
    assert (jobs["571911482f2443f4"]["salary_currency"], jobs["571911482f2443f4"]["posted_at"].month) == ("EUR", 2)
    assert [jobs[id]["first_seen"].day for id in ("47e3e9ed0398eb2c", "b3ea5dcf58573a4b")] == [2, 9]
    log = [(row["sequence"], row["job_id"], row["change"]) for row in rows(old, "changes")]
    assert log[15] == (16, "828bd2a98b786b3b", "closed") and log[20] == (21, "47e3e9ed0398eb2c", "edited")
    assert {change for *_, change in log[21:]} <= {"edited"}  # a later release may read an ad better
    assert [entry["erased"] for entry in old.removals()] == [False, True, True]
    old.restore("9eacc7ab88419b8d")
    assert old.show("9eacc7ab88419b8d")["status"] == "open"


def test_the_tables_of_an_earlier_release_can_be_read_before_the_next_merge(workspace, ads_file):
    workspace.run("files", ads_file([ad(1, location="Leeds, UK")]), workers=1)
    as_release_0_1_wrote(workspace)
    for table in ("jobs", "postings"):
        [row] = rows(workspace, table, country="GB")
        assert (row["city"], row["licences"], row["isco_code"]) == ("Leeds", [], None)
    assert rows(workspace, "changes") == rows(workspace, isco="25") == []
    assert Market(workspace.load()).measure(Share(by="country")).sample == 1
