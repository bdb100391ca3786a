"""Shards: accounted for, whole or not at all, and redone only when something changed."""

import shutil
from contextlib import suppress
from pathlib import Path

import pytest

from jobextract import JobextractError, Workspace
from jobextract.pipeline import bundles, stages
from jobextract.pipeline import cache_keys as keys
from jobextract.pipeline import source_update as runner
from jobextract.source import registry
from jobextract.workspace.lock import writing
from jobextract.workspace.store import Store
from tests.support import board
from tests.support.ads import ad, comparable, distinct_ads, rows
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


def test_the_largest_input_of_a_stage_goes_first(workspace, ads_file, monkeypatch):
    ads, order = distinct_ads(12), []
    files = [ads_file(part, f"{len(part)}.jsonl") for part in (ads[:1], ads[1:9], ads[9:])]
    monkeypatch.setattr(runner, "run_task", lambda task: order.append(shard := stages.run_task(task)) or shard)
    workspace.run("files", *files, workers=1)
    assert [shard.accounts.out for shard in order if shard.stage != "extract"] == [8, 3, 1] * 2


def test_a_source_that_fails_on_every_record_is_a_problem(workspace, night):
    assert "failed to normalise any record" in night([job(1, name=7)]).problems[0]
    assert "failed to normalise any record" in workspace.merge().problems[0]


def test_only_new_input_is_worked_on(workspace, ads_file):
    first = ads_file(distinct_ads(3))
    assert made(workspace.run("files", first)) == ["extract", "normalise", "derive", "merge"]
    assert made(workspace.run("files", first)) == []
    derive = workspace.run("files", ads_file([ad(9)], "more.jsonl")).stages["files"]["derive"]
    assert [shard.accounts.records for shard in derive.made] == [1] and len(derive.shards) == 2


@pytest.mark.parametrize(
    ("edited", "redone"),
    [
        ("extract/stage.py", ["extract", "normalise", "derive", "merge"]),
        ("normalise/url.py", ["normalise", "derive", "merge"]),
        ("derive/fields.py", ["derive", "merge"]),
        ("merge/matching.py", ["merge"]),
        ("outputs/export.py", []),
    ],
)
@pytest.mark.slow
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


@pytest.mark.slow
def test_a_large_file_becomes_bounded_shards_which_a_pool_makes_alike(workspace, ads_file, tmp_path, monkeypatch):
    path = ads_file(distinct_ads(25))
    workspace.run("files", path, workers=1)
    monkeypatch.setattr(stages, "PART_ADS", 10)
    other = Workspace(tmp_path / "an odd [name] with=it's*")
    other.download("files", path)
    other.extract("files", workers=1)
    normalised = other.merge(workers=2).stages["files"]["normalise"]
    assert [shard.accounts.out for shard in normalised.shards] == [10, 10, 5]
    assert comparable(other) == comparable(workspace)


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


@pytest.mark.parametrize("harm", ["cut", "lost", "manifest damaged", "manifest lost"])
@pytest.mark.slow
def test_damaged_raw_data_keeps_what_was_read_and_the_way_out_works(workspace, ads_file, harm):
    paths = [ads_file([ad(1)], "a.jsonl"), ads_file([ad(2, title="Welder")], "b.jsonl")]
    workspace.run("files", *paths)
    ids = {job["id"] for job in rows(workspace)}
    file, manifest = sorted(Path(workspace.store.url("raw/files")).iterdir())[:2]
    damaged = manifest if "manifest" in harm else file
    damaged.unlink() if "lost" in harm else damaged.write_bytes(damaged.read_bytes()[:30])

    [problem] = workspace.merge().problems
    assert f"{damaged} is " in problem and "stay as they were" in problem and len(rows(workspace)) == 2
    assert workspace.status()["sources"]["files"]["problems"] == [problem]
    if harm != "manifest lost":  # without the cache, only the next import tells of that file
        workspace.store.remove("cache")
        assert "are left out" in workspace.merge().problems[0] and len(rows(workspace)) == 1

    for path in {damaged, manifest}:
        path.unlink(missing_ok=True)
    assert not workspace.run("files", *paths).problems and {job["id"] for job in rows(workspace)} == ids


@pytest.mark.slow
def test_replies_whose_manifest_is_damaged_are_not_lost(workspace, night):
    night([job(1)])
    [manifest] = Path(workspace.store.url("raw/board")).glob("*.manifest")
    manifest.write_text("{")
    workspace.store.remove("cache")
    assert manifest.name in night([job(2)]).problems[0]
    manifest.unlink()
    assert not night([job(2)]).problems
    assert [row["status"] for row in rows(workspace)] == ["closed", "open"]


def test_verify_finds_a_changed_byte_in_raw_data_that_is_read_already(command, workspace, ads_file):
    workspace.run("files", ads_file([ad(1)]))
    assert command("status", "--verify").exit_code == 0
    damaged = min(Path(workspace.store.url("raw/files")).iterdir())
    damaged.write_bytes(damaged.read_bytes().replace(b"Stock", b"Stick"))
    result = command("status", "--verify")
    assert result.exit_code == 1 and result.stdout.startswith(f"{damaged} is ")


@pytest.mark.parametrize("lost", ["raw/files/000000001*", "raw/files/*"])
def test_raw_data_that_is_gone_with_its_manifest_is_told_once(workspace, ads_file, night, caplog, lost):
    workspace.run("files", ads_file([ad(1)], "a.jsonl"), ads_file([ad(2, title="Welder")], "b.jsonl"))
    night([job(1)])
    for path in Path(workspace.store.root).glob(lost):
        path.unlink()
    with suppress(OSError):
        Path(workspace.store.url("raw/files")).rmdir()
    assert not workspace.merge().problems and not workspace.merge().problems
    [told] = [record.getMessage() for record in caplog.records if record.levelname == "WARNING"]
    assert "raw/files" in told and "restore from a backup" in told


def test_a_raw_folder_that_is_not_mounted_does_not_empty_the_tables(workspace, ads_file, tmp_path):
    workspace.run("files", ads_file([ad(1)]))
    raw = Path(workspace.store.url("raw"))
    raw.rename(tmp_path / "elsewhere")
    raw.mkdir()
    with pytest.raises(JobextractError, match="raw is missing or empty"):
        workspace.run("files", ads_file([ad(2)], "b.jsonl"))
    assert len(rows(workspace)) == 1 and not list(raw.iterdir())
    workspace.store.remove("tables")
    assert not workspace.run("files", ads_file([ad(2)], "b.jsonl")).problems


def test_an_old_counter_overwrites_no_raw_file(workspace, ads_file):
    workspace.download("files", ads_file([ad(1)], "a.jsonl"))
    workspace.store.write("raw/last-number", b"0")
    workspace.download("files", ads_file([ad(2)], "b.jsonl"))
    assert len(list(workspace.raw_records("files"))) == 2


def test_a_table_with_one_wrong_byte_is_refused_and_rebuilt(workspace, ads_file):
    path = Path(workspace.store.url(workspace.run("files", ads_file([ad(1)])).tables.path("jobs")))
    path.write_bytes(path.read_bytes().replace(b"Leeds", b"Leads", 1))
    with pytest.raises(JobextractError, match="is damaged"):
        workspace.load()
    assert not workspace.status()["tables"]["up_to_date"]
    assert workspace.merge().merged and rows(workspace)[0]["city"] == "Leeds"


def test_status_writes_nothing_and_its_way_out_works(workspace, night):
    def files():
        return {path: path.stat().st_mtime_ns for path in Path(workspace.store.root).rglob("*")}

    night([job(1), job(2, name="")])
    [file] = cached(workspace, "*/*/*set-aside*")
    file.write_text("{}")
    before = files()
    workspace.status()
    with pytest.raises(JobextractError, match="Delete it, and `jobextract merge`"):
        list(workspace.set_aside())
    assert files() == before
    file.unlink()
    workspace.merge()
    assert len(list(workspace.set_aside())) == 1


@pytest.mark.slow
def test_a_source_that_fails_halfway_through_new_code_keeps_its_last_whole_pass(workspace, night, monkeypatch):
    night([job(1), job(2)])
    night([job(2), job(3)])
    before, derive, calls = rows(workspace), stages._derive, iter([True])
    monkeypatch.setattr(runner, "core_key", lambda stage: "edited")
    monkeypatch.setattr(stages, "_derive", lambda *given: derive(*given) if next(calls, False) else 1 / 0)
    report = workspace.merge(workers=1)
    assert "stay as they were last read" in report.problems[0]
    assert not report.merged and rows(workspace) == before

    workspace.store.remove("cache")
    assert "lack the ads of 2 of board's raw files" in workspace.merge(workers=1).problems[0]


@pytest.mark.slow
def test_nights_leave_nothing_superseded_and_read_no_old_manifest(workspace, night, ads_file, monkeypatch):
    workspace.run("files", ads_file([ad(1)]))
    for number in range(3):
        night([job(number)])
    workspace.store.remove("raw/files")
    read, read_all = [], Store.read_all
    monkeypatch.setattr(Store, "read_all", lambda store, paths: read.extend(paths) or read_all(store, paths))
    night([job(9)])
    assert read and not [path for path in read if path.endswith("manifest.json.gz")]
    assert not cached(workspace, "*/files") and len(cached(workspace, "extract/*/*manifest*")) == 4
    assert len(workspace.store.names("tables")) == 3


@pytest.mark.slow
def test_small_shards_give_the_same_tables_in_bundles(workspace, night, ads_file, monkeypatch):
    copy = ad(1, title="Planner 10", description=job(1)["body"] + " Apply soon.")
    workspace.download("files", ads_file([copy]), fetched_at="2026-03-02")
    night([job(1), job(2)])
    workspace.download("files", ads_file([ad(5)], "undated.jsonl"))
    for number in (3, 4):
        night([job(1), job(number)])
    single = rows(workspace), rows(workspace, "postings")
    monkeypatch.setattr(bundles, "FULL_SHARDS", 2)
    for harmed in ("derive/*/*.parquet", "bundles/*/*.parquet"):
        for file in cached(workspace, harmed):
            file.write_bytes(b"damaged")
        workspace.store.remove("tables")
        assert not workspace.merge(workers=1).problems
        assert (rows(workspace), rows(workspace, "postings")) == single
        assert len(cached(workspace, "bundles/*/*.parquet")) == 3  # two of rows, one of sightings
    monkeypatch.setattr(bundles, "FULL_SHARDS", 5)
    night([job(1)])
    assert len(cached(workspace, "bundles/*/*.parquet")) == 1  # those before the undated file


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
