"""Shards: accounted for, whole or not at all, and redone only when something changed."""

import shutil
from pathlib import Path

import pytest

from jobextract import JobextractError, Workspace
from jobextract.pipeline import keys, runner, stages
from jobextract.source import registry
from jobextract.workspace.lock import writing
from tests.support import board
from tests.support.ads import ad, distinct_ads, rows
from tests.support.board import job


def made(report, source="files"):
    return [stage for stage, state in report.stages[source].items() if state.made] + ["merge"] * report.merged


def cached(workspace, pattern):
    return sorted(Path(workspace.store.url("cache")).glob(pattern))


def test_every_record_is_accounted_for_and_a_bad_one_costs_no_other(workspace, night):
    report = night([job(1, views=3, colour="red"), job(2, name=""), job(3, name=7), job(4, body=None)])
    status = workspace.status()["sources"]["board"]
    assert not report.problems and len(rows(workspace)) == 2
    assert status["normalise"] == {"in": 4, "out": 2, "skipped": {}, "set_aside": {"missing_name": 1, "error": 1}}
    assert status["extract"]["out"] == 4
    assert status["unread_fields"] == {"colour": 1}
    assert status["missed_floors"] == [{"column": "description", "filled": 0.5, "floor": 0.9}]
    first, second = workspace.set_aside()
    assert first["reason"] == "missing_name" and "AttributeError" in second["detail"]
    assert workspace.raw(first["id"]).json()["jobs"][1]["id"] == 2


def test_a_source_that_fails_on_every_record_is_a_problem(night):
    assert "failed to normalise any record" in night([job(1, name=7)]).problems[0]


def test_only_new_input_is_worked_on(workspace, ads_file):
    first = ads_file(distinct_ads(3))
    assert made(workspace.run("files", first)) == ["extract", "normalise", "derive", "merge"]
    assert made(workspace.run("files", first)) == []
    derive = workspace.run("files", ads_file([ad(9)], "more.jsonl")).stages["files"]["derive"]
    assert [shard.accounts.records for shard in derive.made] == [1] and len(derive.shards) == 2


@pytest.mark.parametrize(
    ("edited", "redone"),
    [
        ("extract/records.py", ["extract", "normalise", "derive", "merge"]),
        ("normalise/url.py", ["normalise", "derive", "merge"]),
        ("derive/fields.py", ["derive", "merge"]),
        ("merge/matching.py", ["merge"]),
        ("tables/export.py", []),
    ],
)
def test_an_edit_redoes_its_stage_and_what_follows(workspace, ads_file, tmp_path, monkeypatch, edited, redone):
    workspace.run("files", ads_file([ad(1)]))
    code = shutil.copytree(keys.CORE, tmp_path / "code", ignore=shutil.ignore_patterns("__pycache__"))
    (code / edited).write_text((code / edited).read_text("utf-8") + "\n# edited\n", "utf-8")
    monkeypatch.setattr(keys, "CORE", code)
    keys.core_key.cache_clear()
    try:
        assert made(workspace.merge()) == redone
    finally:
        keys.core_key.cache_clear()
    assert len(cached(workspace, "*/files/*manifest.json.gz")) == 3  # superseded shards are gone


def test_an_edit_to_a_sources_normalise_method_leaves_its_extract_key(tmp_path):
    def key(stage, old, new):
        file = tmp_path / f"{stage}{len(old)}.py"
        file.write_text(Path(board.__file__).read_text().replace(old, new))
        return keys._home_key(file, stage)

    assert key("extract", "Leeds, UK", "York") == key("extract", "", "") != key("extract", "return reply", "return r")
    assert key("normalise", "Leeds, UK", "York") != key("normalise", "", "")


def test_a_large_file_becomes_bounded_shards_which_a_pool_makes_alike(workspace, ads_file, tmp_path, monkeypatch):
    path = ads_file(distinct_ads(25))
    workspace.run("files", path, workers=1)
    monkeypatch.setattr(stages, "PART_ADS", 10)
    other = Workspace(tmp_path / "an odd [name] with=it's*")
    other.download("files", path)
    other.extract("files", workers=1)
    normalised = other.merge(workers=2).stages["files"]["normalise"]
    assert [shard.accounts.out for shard in normalised.shards] == [10, 10, 5]
    assert rows(other) == rows(workspace)


@pytest.mark.parametrize(
    "pattern", ["extract/*/*.jsonl.gz", "normalise/*/*.parquet", "derive/*/*.parquet", "derive/*/*manifest.json.gz"]
)
def test_a_damaged_shard_is_made_again(workspace, ads_file, pattern):
    workspace.run("files", ads_file(distinct_ads(3)))
    before = rows(workspace)
    [file] = cached(workspace, pattern)
    file.write_bytes(file.read_bytes()[:-9] + b"\0" * 9)
    for stage in runner.STAGES[runner.STAGES.index(pattern.partition("/")[0]) + 1 :]:
        workspace.store.remove(f"cache/{stage}")
    workspace.store.remove("tables")
    assert not workspace.merge().problems and rows(workspace) == before


def test_a_damaged_raw_file_is_named_and_costs_no_other(workspace, ads_file):
    workspace.download("files", ads_file([ad(1)], "a.jsonl"), ads_file([ad(2, title="Welder")], "b.jsonl"))
    damaged = min(Path(workspace.store.url("raw/files")).iterdir())
    damaged.write_bytes(damaged.read_bytes().replace(b"Stock", b"Stick"))
    [problem] = workspace.merge().problems
    assert damaged.name in problem and "jobextract download files" in problem
    assert [job["title"] for job in rows(workspace)] == ["Welder"]


def test_a_removed_plug_in_keeps_its_ads(workspace, night, monkeypatch):
    night([job(1)])
    monkeypatch.delitem(registry._plug_in_modules(), "board")
    registry.source_class.cache_clear()
    assert "no source named 'board'" in workspace.merge().problems[0]
    assert len(rows(workspace)) == 1


def test_one_writer_at_a_time(workspace, ads_file):
    with writing(workspace.store), pytest.raises(JobextractError, match="Another jobextract is writing"):
        workspace.run("files", ads_file([ad(1)]))


def test_a_newer_format_and_a_folder_of_the_users_own_are_left_alone(workspace, ads_file):
    workspace.store.write("cache/mine.txt", b"keep")
    with pytest.raises(JobextractError, match="no workspace, yet has a folder named cache"):
        workspace.run("files", ads_file([ad(1)]))
    workspace.store.write("workspace.json", b'{"format": 99}')
    with pytest.raises(JobextractError, match="Upgrade jobextract"):
        workspace.run("files", ads_file([ad(1)]))
