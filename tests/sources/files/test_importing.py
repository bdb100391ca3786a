"""Finding a user's files, and keeping them in a workspace."""

import json
import os
from datetime import date

import pytest
from jobextract.sources.files import Files
from jobextract.sources.files.copies import Copies

import jobextract
from jobextract.util.errors import BadInput
from jobextract.workspace.raw import RawStore


def page(number, title="Glazier"):
    ad = {
        "@type": "JobPosting",
        "title": title,
        "description": f"Fit pane {number}. " * 30,
        "hiringOrganization": "Klar",
    }
    ad["url"] = f"https://example.com/job/{number}"
    return f'<html><script type="application/ld+json">{json.dumps(ad)}</script></html>'


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content, encoding="utf-8")


def download(workspace, *paths, **options):
    done = workspace.download("files", *paths, **options).downloads["files"]
    return done.fetched, done.unchanged


def saved(workspace):
    return RawStore(workspace.store, "files").files()


def test_folders_and_patterns_give_the_known_files_in_order(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    unwanted = ["in/notes.md", "in/.hidden/a.csv", "in/~$b.xlsx", "in/p_files/frame.html", "in/LICENSE"]
    write(tmp_path, dict.fromkeys(["in/b.CSV", "in/a [1]/z.jsonl", "in/p.html", *unwanted], "x") | {"in/view": page(1)})

    def found(*paths):
        return [str(piece) if isinstance(piece, BadInput) else piece.origin for piece in Files().pieces(paths)]

    assert found("in") == ["in/a [1]/z.jsonl", "in/b.CSV", "in/p.html", "in/view"]
    assert found("in/notes.md", "**/*.jsonl", "in/a [1]") == ["in/notes.md", *["in/a [1]/z.jsonl"] * 2]
    assert found("gone.csv") == ["gone.csv: there is no such file or folder. Check the path."]


@pytest.mark.parametrize("place", [".", "data"])
def test_a_workspace_never_imports_itself(tmp_path, place):
    write(tmp_path, {"a.csv": "title\nCook\n"})
    workspace = jobextract.Workspace(tmp_path / place)
    assert download(workspace, tmp_path) == (1, 0)
    write(tmp_path / place, dict.fromkeys(["changes/current.json", "quota/adzuna.json", "removals.json"], "{}"))
    assert download(workspace, tmp_path, tmp_path / "**/*.csv") == (0, 1)


def test_only_changed_bytes_add_to_history(tmp_path, workspace):
    counts = []
    for title in ("Cook", "Cook", "Head Cook", "Cook"):
        write(tmp_path, {"a.csv": f"title,url\n{title},https://example.com/job/1\n"})
        counts.append(download(workspace, tmp_path / "a.csv"))
    assert counts == [(1, 0), (0, 1), (1, 0), (1, 0)]
    workspace.merge()
    assert workspace.load("postings").select("title").fetchall() == [("Cook",)]


def test_options_stay_with_a_path_except_the_scrape_date(tmp_path, workspace):
    path = tmp_path / "a.csv"
    path.write_text("x,y\nOne,Two\n")
    download(workspace, path, column={"title": "x"}, fetched_at="2026-01-01")
    assert download(workspace, path) == download(workspace, path, column={"company": "y"}) == (0, 1)
    path.write_text("x,y\nThree,Four\n")
    download(workspace, path)
    columns = {"column": {"title": "x", "company": "y"}}
    assert [file.options for file in saved(workspace)] == [columns | {"fetched_at": "2026-01-01"}, columns]


def test_the_config_applies_to_saved_files_and_yields_to_their_own_options(tmp_path, workspace):
    write(tmp_path, {"a.csv": "x,y,z,posted\nOne,Two,Three,yesterday\n"})
    download(workspace, tmp_path / "a.csv", column={"title": "x"})
    config = '[sources.files]\nfetched_at = "2026-05-10"\ncolumn = { title = "y", company = "z", salary = "absent" }\n'
    write(tmp_path, {"workspace/jobextract.toml": config})
    workspace.merge()
    assert workspace.load().select("title, company, posted_at").fetchall() == [("One", "Three", date(2026, 5, 9))]


def test_a_file_that_can_never_be_read_is_refused_and_not_kept(tmp_path, workspace, command):
    write(tmp_path, {"in/empty.csv": "", "in/good.csv": "title\nCook\n"})
    done = command("download", "files", tmp_path / "in")
    assert (done.exit_code, "empty.csv: it is empty" in done.stderr) == (1, True)
    assert [file.origin for file in saved(workspace)] == [str(tmp_path / "in/good.csv")]


def test_many_small_pages_share_a_shard(tmp_path, workspace):
    write(tmp_path, {f"pages/{number:02}.html": page(number) for number in range(30)})
    assert download(workspace, tmp_path / "pages") == (30, 0)
    write(tmp_path, {"pages/07.html": page(7, "Senior Glazier")})
    assert download(workspace, tmp_path / "pages") == (1, 29)
    assert download(workspace, tmp_path / "pages/08.html") == (0, 1)
    assert len(saved(workspace)) == 2
    workspace.merge()
    rows = workspace.load("postings").select("fetched_from, title, fetched_at").order("fetched_from").fetchall()
    assert (len(rows), rows[7]) == (30, (str(tmp_path / "pages/07.html"), "Senior Glazier", None))


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="no named pipes in folders")
def test_a_pipe_is_refused_and_not_waited_for(tmp_path):
    os.mkfifo(tmp_path / "ads.csv")
    with pytest.raises(jobextract.JobextractError, match="pipe or a device"):
        jobextract.parse(tmp_path / "*.csv")
    [problem] = jobextract.Workspace(tmp_path / "data").download("files", str(tmp_path / "ads.csv")).problems
    assert "pipe or a device" in problem


def test_a_copy_whose_manifest_is_lost_is_reported_and_kept_until_it_is_imported_again(workspace, tmp_path):
    write(tmp_path, {"old.html": page(1), "new.html": page(2)})
    download(workspace, tmp_path / "old.html")
    raw, [old] = RawStore(workspace.store, "files"), saved(workspace)
    workspace.store.remove(raw.path(old.name + ".manifest"))

    [problem] = workspace.download("files", tmp_path / "new.html").downloads["files"].problems
    assert f"{old.name} has no .manifest" in problem and raw.sha256(old.name) == old.sha256

    assert not workspace.download("files", tmp_path / "old.html").downloads["files"].problems
    assert raw.unsealed() == [] and old.sha256 in [file.sha256 for file in saved(workspace)]


@pytest.mark.parametrize("begun", [True, False])
def test_a_copy_that_was_interrupted_is_discarded(workspace, tmp_path, begun):
    write(tmp_path, {"ad.html": page(1)})
    download(workspace, tmp_path / "ad.html")
    copies = Copies(workspace.store, "files")
    name = copies.new_name(".html")
    if begun:
        workspace.store.write(copies.path(name), page(1).encode()[:40])
    assert not workspace.download("files", tmp_path / "ad.html").downloads["files"].problems
    [file] = saved(workspace)
    assert workspace.store.names("raw/files") == [file.name, file.name + ".manifest"]


def test_messages_on_packed_files_name_the_users_file(workspace, tmp_path, command):
    ads = {f"ads/{number}.json": f'{{"id": 1, "title": "Glazier {number}"}}' for number in range(25)}
    write(tmp_path, ads | {"ads/bad.json": '{"title": "Cut'})
    said = command("run", "files", tmp_path / "ads", "--workers", "1").output
    assert f"{tmp_path / 'ads'}: bad.json: the value" in said
    assert f"{tmp_path / 'ads'}: 0.json: columns" in said
    assert ".warc" not in said
    [loose] = jobextract.parse(tmp_path / "ads/0.json")
    assert (loose["id"],) in workspace.load("postings").select("id").fetchall()
