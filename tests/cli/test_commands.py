import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import jobextract
from jobextract.cli import COMMANDS
from tests.support.ads import ad, distinct_ads


def python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout


def test_help_imports_only_click():
    code = (
        "import sys; before = set(sys.modules); from jobextract.cli import main;"
        "main(['--help'], standalone_mode=False);"
        "print({name.partition('.')[0] for name in set(sys.modules) - before} - sys.stdlib_module_names)"
    )
    assert eval(python(code).splitlines()[-1]) == {"click", "jobextract"}


def test_normalisers_import_without_the_pipeline():
    code = "import sys; from jobextract.normalise import *; print(*sys.modules)"
    assert not {"jobextract.pipeline", "duckdb", "pyarrow", "requests", "dateparser"} & set(python(code).split())


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help(command, name):
    result = command(name, "--help")
    assert result.exit_code == 0 and len(result.stdout.split("\n\n")[1].split()) > 3


def test_the_stages_one_by_one(command, ads_file, tmp_path):
    path = ads_file([ad(1), ad(2)])
    assert str(path) in command("run", "--dry-run", "files", path).stdout
    assert not (tmp_path / "workspace").exists()
    for step in (["download", "files", path], ["extract", "files"], ["normalize", "files", "--workers", 1], ["merge"]):
        result = command(*step)
        assert (result.exit_code, result.stdout) == (0, "")
    assert "2 postings + 0 seen again, in 1 job\n" in result.stderr
    assert "2 in = 2 out + 0 skipped + 0 set aside" in command("status").stdout
    assert json.loads(command("status", "--json").stdout)["tables"]["up_to_date"]

    job = json.loads(command("show", ad(2)["url"], "--json").stdout)
    assert "100% of the text" in command("show", job["id"]).stdout
    assert ad(2)["url"] in command("show", job["postings"][1]["id"], "--raw").stdout
    assert command("export", tmp_path / "out.csv", "--columns", "title,city").exit_code == 0
    assert (tmp_path / "out.csv").read_text("utf-8-sig").split() == ["title,city", "Stock", "Controller,Leeds"]


def test_run_takes_its_sources_from_the_config(command, workspace, ads_file):
    workspace.store.write("jobextract.toml", f"\ufeff[sources.files]\ntargets = ['{ads_file([ad(1)])}']".encode())
    assert command("run").exit_code == 0 and len(workspace.load()) == 1
    assert {"name": "files", "configured": True}.items() <= next(
        source for source in json.loads(command("sources", "--json").stdout) if source["configured"]
    ).items()


@pytest.mark.parametrize("verb", ["run", "download"])
def test_a_missing_file_alone_begins_no_workspace(command, workspace, ads_file, verb):
    folder = Path(str(workspace.store))
    assert command(verb, "files", "nowhere.csv").exit_code == 1 and not folder.exists()
    (folder / "health").mkdir(parents=True)
    assert command(verb, "files", "nowhere.csv").exit_code == 1 and workspace.store.names("") == ["health"]
    workspace.run("files", ads_file([ad(1)]))
    assert command(verb, "files", "nowhere.csv").exit_code == 1 and len(workspace.load()) == 1


def test_an_unusable_cache_ends_the_run_and_keeps_the_tables(workspace, ads_file):
    workspace.run("files", ads_file([ad(1)]))
    more = ads_file(distinct_ads(3), "more.jsonl")
    arguments = [sys.executable, "-m", "jobextract", "-w", str(workspace.store), "run", "files", more]
    env = os.environ | {"JOBEXTRACT_CACHE": str(more / "below a file")}
    result = subprocess.run(arguments, capture_output=True, text=True, env=env)
    assert result.returncode == 1 and result.stderr.count("Set JOBEXTRACT_CACHE") == 1, result.stderr
    assert workspace.status()["runs"][0]["outcome"] == "stopped"
    assert len(workspace.load()) == 1 and not list(workspace.set_aside())


def test_a_missing_file_fails_and_the_rest_is_kept(command, workspace, ads_file):
    result = command("run", "files", "nowhere.csv", ads_file([ad(1)]))
    assert result.exit_code == 1 and "nowhere.csv" in result.stderr and len(workspace.load()) == 1


@pytest.mark.parametrize(
    ("args", "config", "status", "message"),
    [
        (["run", "filez"], None, 2, "Did you mean files?"),
        (["run"], None, 2, "jobextract add ADDRESS"),
        (["run", "files"], None, 2, "files needs a target"),
        (["run"], "[sources.files]\ntarget = 'a'", 2, "The settings are: targets"),
        (["run"], "[source.files]", 2, "[source] is unknown"),
        (["run"], "targets = [", 2, "not valid TOML"),
        (["status"], None, 1, "There is no workspace"),
        (["export", "jobs.csv"], None, 1, "There is no workspace"),
        (["extract", "files"], None, 1, "jobextract download files"),
    ],
)
def test_errors_are_one_line(command, workspace, args, config, status, message):
    if config:
        workspace.store.write("jobextract.toml", config.encode())
    result = command(*args)
    assert (result.exit_code, result.stderr.count("\n")) == (status, 1) and message in result.stderr


def test_parse_keeps_order_and_repeats_with_any_number_of_workers(command, ads_file, monkeypatch):
    monkeypatch.setattr("jobextract.pipeline.parsing.BATCH_BYTES", 1000)
    monkeypatch.setattr("jobextract.pipeline.parsing.BATCH_ADS", 4)
    ads = distinct_ads(10)
    paths = [ads_file(ads[:1], "a.jsonl"), ads_file(ads, "b.jsonl"), ads_file(ads[1:2], "c.jsonl")]
    alone, pooled = (command("parse", *paths, "--workers", count) for count in (1, 2))
    titles = [ad["title"] for ad in (ads[0], *ads, ads[1])]
    assert [json.loads(line)["title"] for line in alone.stdout.splitlines()] == titles
    assert pooled.stdout == alone.stdout and "12 in = 12 out" in pooled.stderr
    assert [ad["title"] for ad in jobextract.parse(*paths)] == titles


def test_the_librarys_parse_tells_of_a_bad_file(ads_file):
    with pytest.raises(jobextract.JobextractError, match="nowhere"):
        jobextract.parse("nowhere.csv")
    with pytest.warns(UserWarning, match="nowhere"):
        assert len(jobextract.parse("nowhere.csv", ads_file([ad(1)]))) == 1
    with pytest.raises(jobextract.JobextractError, match="takes paths, one an argument, and no list"):
        jobextract.parse(["ads.csv"])


def test_a_notebook_can_look_at_raw_and_extracted_records(workspace, ads_file):
    workspace.download("files", ads_file(distinct_ads(2)))
    assert [b"Planner 10" in reply.body for reply in workspace.raw_records("files")] == [False, True]
    assert ["Planner 10" in str(ad.fields) for ad in workspace.extracted("files")] == [False, True]


def test_a_removed_job_and_an_empty_list_are_explained(command, ads_file):
    assert (
        "1 job, none known to be open" in command("run", "files", ads_file([ad(1, company="Quennell Cycles")])).stderr
    )
    job = command("sql", "--csv", "SELECT id FROM jobs").stdout.split()[-1]
    assert "No record was set aside." in command("status", "--set-aside").stderr
    assert "Nothing was removed." in command("remove", "--list").stderr
    removed = command("remove", "--company", "Quennell Cycles")
    assert "1 ad = 0 postings + 1 seen again or removed" in removed.stderr
    assert "`jobextract remove --undo --company 'Quennell Cycles'` puts it back" in command("show", job).stderr


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("[sources.sample]\ntargets = 'a'", '`targets` must be a list, as in ["a", "b"].'),
        ("[merge]\nlive_day = 3", "There is no setting `live_day`. Did you mean live_days?"),
        ("[merge]\nlive_days = 'many'", "`live_days` must be a whole number."),
        ("[nightly]\npost = 'failures'", "`post`: Invalid value 'failures'; the choices are: always,"),
        ("[nightly]\nrates_url = 'of'", '`rates_url` must be "off", or begin with http'),
    ],
)
@pytest.mark.parametrize("options", [[], ["--dry-run"]])
def test_a_wrong_setting_is_explained_before_anything_is_fetched(command, workspace, table, message, options):
    workspace.store.write("jobextract.toml", table.encode())
    result = command("run", *options, "sample")
    assert result.exit_code == 2 and message in result.stderr
    assert not workspace.store.names("raw")
