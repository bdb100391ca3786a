"""`remove` and `compact`."""

import csv
import gzip
import json
import zipfile
from datetime import UTC, datetime
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from click.testing import CliRunner

from jobextract.cli import main
from jobextract.pipeline import rewriting
from jobextract.util.errors import UsageError
from jobextract.workspace.answers import Answer, AnswerWriter
from tests.support import server
from tests.support.ads import ad, distinct_ads, prose, rows

slow = pytest.mark.slow
SYSTEMS = ["greenhouse", "lever", "workday", "careers"]
SECRET = "Quokka"


def holders(workspace, word=SECRET):
    """Return the workspace's files that hold the word, however they are compressed."""

    def content(file):
        if file.suffix == ".parquet":
            return str(pq.read_table(file).to_pylist()).encode()
        if zipfile.is_zipfile(file):
            return b"".join(map(zipfile.ZipFile(file).read, zipfile.ZipFile(file).namelist()))
        return gzip.decompress(data) if (data := file.read_bytes()).startswith(b"\x1f\x8b") else data

    root = Path(str(workspace.store))
    files = (file for file in root.rglob("*") if file.is_file() and word.encode() in content(file))
    return sorted({file.relative_to(root).parts[0] for file in files})


def tables(workspace):
    return [rows(workspace, name) for name in ("jobs", "postings", "companies", "changes")]


def test_a_removed_job_stays_out_with_its_reposts_until_it_is_restored(world, command):
    alder = world.add("greenhouse", "alder", 2)
    alder.edit(1, title=f"{SECRET} Keeper")
    world.night()
    job = world.job(alder, 1)["id"]
    assert command("remove", world.address(alder, 1)).stdout == f"Removed {job}: {SECRET} Keeper at Alder Works\n"
    assert holders(world.workspace) == ["cache", "raw"]
    alder.ads[7] = alder.ads.pop(1)
    world.night()
    alder.edit(7, title=f"Senior {SECRET} Keeper")
    world.night()
    assert (len(rows(world.workspace, "postings")), rows(world.workspace, "companies")[0]["jobs"]) == (1, 1)
    assert [(row["job_id"], row["change"]) for row in rows(world.workspace, "changes")[2:]] == [(job, "removed")]
    assert command("remove", "--list").stdout.split() == ["2026-03-02", "job", job, "removed"]
    assert command("remove", "--undo", job).exit_code == 0
    assert (world.job(alder, 7)["status"], world.workspace.removals()) == ("open", [])


@slow
def test_a_removed_employer_takes_its_later_jobs_but_an_agency_only_its_copies(world, ads_file):
    alder, cedar = world.add("greenhouse", "alder", 1), world.add("lever", "cedar", 1)
    copy = ad(1, title=cedar.ads[1].title, description=cedar.ads[1].text, company="Harnby Recruitment")
    world.night()
    world.workspace.run("files", ads_file([copy]))
    assert world.job(cedar, 1)["sources"] == ["files", "lever"]
    world.workspace.remove(company=["ALDER WORKS Ltd", "Harnby Recruitment"])
    alder.post(2)
    world.night()
    assert [(job["company"], job["sources"]) for job in rows(world.workspace)] == [("Cedar Works", ["lever"])]
    world.workspace.restore(company="alder works")
    assert world.statuses(alder) == ["open", "open"]


def test_a_name_that_matches_nothing_changes_nothing(workspace, ads_file, command):
    workspace.run("files", ads_file([ad(1)]))
    [job] = rows(workspace)
    for arguments, words in (
        ([job["id"], "0123456789abcdef"], "No job has the id"),
        (["--company", "Quenell Cycles"], "Did you mean Quennell Cycles?"),
        (["--undo", job["id"]], "was not removed"),
        ([], "Give IDs or --company"),
    ):
        result = command("remove", *arguments)
        assert result.exit_code == 2 and words in result.stderr
    refused = CliRunner().invoke(main, ["-w", str(workspace.store), "remove", job["id"], "--erase"], input="n\n")
    assert refused.exit_code == 1 and "Stock Controller at Quennell Cycles" in refused.stderr
    assert (rows(workspace), workspace.removals()) == ([job], [])


@slow
@pytest.mark.parametrize("system", SYSTEMS)
def test_an_erased_ad_is_nowhere_and_is_not_stored_again(world, system):
    alder = world.add(system, "alder", 3)
    alder.edit(1, title=f"{SECRET} Keeper", text=f"{prose(1)} {SECRET}")
    world.night()
    alder.edit(1, title=f"Head {SECRET} Keeper")
    world.night()
    others = [job for job in rows(world.workspace) if SECRET not in job["title"]]
    assert not world.workspace.remove(world.address(alder, 1), erase=True)["problems"]
    assert (holders(world.workspace), rows(world.workspace), world.workspace.verify()) == ([], others, [])
    for number in (4, 5):
        alder.post(number)
        assert not world.night(days=7).problems
        assert holders(world.workspace) == []
    alder.post(6)
    world.workspace.download(system)
    assert holders(world.workspace) == []
    world.workspace.restore(world.address(alder, 1))
    world.night()
    assert world.statuses(alder) == ["open"] * 6


@slow
@pytest.mark.parametrize("system", SYSTEMS)
def test_an_erased_employers_new_ads_are_not_stored(world, system):
    alder = world.add(system, "alder", 1, title=f"{SECRET} Keeper")
    world.night()
    world.workspace.remove(company=alder.name, erase=True)
    alder.post(2, title=f"{SECRET} Trainer")
    assert not world.night().problems
    assert (holders(world.workspace), rows(world.workspace)) == ([], [])


@slow
@pytest.mark.parametrize("suffix", ["csv", "zip", "pages"])
def test_erasing_from_a_users_file_keeps_its_other_ads_and_the_original(workspace, tmp_path, suffix):
    # In so small a table every row is among the sample values that travel with the others.
    ads = [*distinct_ads(5), ad(99, title=f"{SECRET} Keeper", description=f"{SECRET} {prose(99)}")]
    with (path := tmp_path / "ads.csv").open("w", newline="") as file:
        csv.writer(file).writerows([ads[0], *(each.values() for each in ads)])
    if suffix == "zip":
        with zipfile.ZipFile(path := tmp_path / "ads.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            archive.write(tmp_path / "ads.csv", "ads.csv")
    elif suffix == "pages":
        (path := tmp_path / "pages").mkdir()
        for number, each in enumerate(ads):
            markup = json.dumps({"@type": "JobPosting", "hiringOrganization": each["company"], **each})
            (path / f"{number}.html").write_text(f'<html><script type="application/ld+json">{markup}</script>')
    workspace.run("files", path)
    writer = AnswerWriter(workspace.store, "ads")
    for each in (ads[0], ads[-1]):
        text = f"{each['title']}\n{each['description']}"
        writer.save(Answer(key="", prompt="", model="", family=each["title"].lower(), at=datetime.now(UTC), text=text))
    others = [job for job in rows(workspace) if SECRET not in job["title"]]
    assert holders(workspace) == ["answers", "cache", "raw", "tables"]
    workspace.remove(ads[-1]["url"], erase=True)
    assert (holders(workspace), rows(workspace)) == ([], others)
    assert "answers" in holders(workspace, ads[0]["title"])
    assert workspace.run("files", path).downloads["files"].fetched == 0
    workspace.restore(ads[-1]["url"])
    workspace.run("files", path)
    assert len(rows(workspace)) == 6


@slow
def test_erasing_rows_one_by_one_leaves_the_others_their_columns(workspace, ads_file):
    ads = distinct_ads(4)
    ads[0] |= {"title": f"{SECRET} Keeper", "company": "title"}
    ads[1] |= {"title": f"{SECRET} Keeper"}
    workspace.run("files", ads_file(ads))
    before = rows(workspace)
    for number in (0, 1):
        workspace.remove(ads[number]["url"], erase=True)
        assert rows(workspace) == before[number + 1 :]
    assert holders(workspace) == []
    [raw] = Path(workspace.store.url("raw/files")).glob("*.jsonl")
    assert gzip.decompress(raw.read_bytes()).count(b'"columns"') == 1


@slow
def test_an_erased_employer_is_known_on_a_night_when_its_boards_page_fails(world):
    alder = world.add("lever", "alder", 1)
    world.night()
    world.workspace.remove(company=alder.name, erase=True)
    alder.post(2, title=f"{SECRET} Keeper")
    world.server.on("/alder", server.Answer(status=503))
    world.night()
    assert (holders(world.workspace), rows(world.workspace)) == ([], [])


@slow
def test_erasing_a_pages_only_ad_spares_those_that_later_stand_beside_it(world):
    def publish(*titles):
        ads = [{"@type": "JobPosting", "title": title, "description": prose(title)} for title in titles]
        world.server.on("/alder/jobs", f'<script type="application/ld+json">{json.dumps(ads)}</script>')
        world.night()

    world.add("careers", "alder", 0)
    publish(f"{SECRET} Keeper")
    world.workspace.remove(rows(world.workspace)[0]["id"], erase=True)
    publish(f"{SECRET} Keeper", "Mason", "Joiner")
    assert ([job["title"] for job in rows(world.workspace)], holders(world.workspace)) == (["Mason", "Joiner"], [])


@slow
def test_an_erased_ads_address_is_not_remembered(world):
    alder = world.add("careers", "alder", 2)
    world.night()
    world.workspace.remove(world.address(alder, 1), erase=True)
    assert holders(world.workspace, "role-1") == []
    world.night()
    assert (holders(world.workspace, "role-1"), world.statuses(alder)) == ([], ["open"])


@slow
def test_a_board_that_empties_just_after_an_undo_closes_nothing(world):
    alder = world.add("greenhouse", "alder", 2)
    world.night()
    world.workspace.remove(world.address(alder, 1), erase=True)
    world.workspace.restore(world.address(alder, 1))
    alder.shown = slice(0)
    assert world.night().problems and world.statuses(alder) == ["open"]
    alder.shown = slice(None)
    assert not world.night().problems and world.statuses(alder) == ["open"] * 2


@slow
def test_an_erased_ad_is_known_under_a_new_id(world):
    alder = world.add("greenhouse", "alder", 2)
    alder.edit(1, title=f"{SECRET} Keeper")
    world.night()
    world.workspace.remove(world.address(alder, 1), erase=True)
    alder.ads[7] = alder.ads.pop(1)
    world.night()
    assert holders(world.workspace) == []


@slow
def test_compacting_frees_room_and_leaves_the_tables_the_same(world, command):
    employers = [world.add(system, f"alder{system}", 8) for system in SYSTEMS]
    for night, pay in enumerate((41_000, 42_000, 43_000, 41_000, 41_000, None, 44_000), 1):
        for employer in employers:
            employer.edit(8, pay=pay)
            employer.post(10 + night)
            del employer.ads[night]
        world.night(days=7)
    before, status = tables(world.workspace), world.workspace.status()
    assert world.workspace.compact("52w")["replies"] == 0
    for age in ("20d", "0"):
        assert json.loads(command("compact", "--older-than", age, "--json").stdout)["bytes"] > 0
        assert tables(world.workspace) == before
    after = world.workspace.status()
    assert after["tables"]["ads"] < status["tables"]["ads"]
    assert all(after["sources"][name]["raw_bytes"] < status["sources"][name]["raw_bytes"] for name in SYSTEMS)
    assert (world.workspace.compact(0)["replies"], world.workspace.verify()) == (0, [])
    world.workspace.store.remove("cache")
    assert not world.night().problems and len(rows(world.workspace, "changes")) == len(before[-1])
    with pytest.raises(UsageError, match="no age"):
        world.workspace.compact("a while")


@slow
def test_a_rewrite_that_is_killed_halfway_is_finished_by_the_next_run(world, monkeypatch):
    alder = world.add("greenhouse", "alder", 3)
    for number in (4, 5, 6):
        alder.post(number)
        world.night()
    before = tables(world.workspace)

    def cut_short(new, old):
        old.write(new.read(100))
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(rewriting.shutil, "copyfileobj", cut_short)
        world.workspace.compact(0)
    assert world.workspace.verify()
    assert (world.workspace.merge().problems, world.workspace.verify(), tables(world.workspace)) == ([], [], before)
