"""The log of changes through `load`, `export` and `sql`."""

import csv

from jobextract.llm.ask.limits import Limits
from jobextract.llm.ask.query import run_guarded
from jobextract.workspace.tables import POINTER, require_tables
from tests.support.ads import ad, prose, rows

LIMITS = Limits(max_rows=10, max_seconds=60, max_memory=1000)
COUNT = "SELECT count(*) AS n FROM changes"


def test_filters_keep_the_changes_of_the_chosen_jobs_and_every_removal(workspace, ads_file, command, tmp_path):
    places = ["Lyon, France", "Oslo, Norway", "Bergen, Norway"]
    ads = [ad(n, title=f"Planner {n}0", location=place, description=prose(n)) for n, place in enumerate(places)]
    workspace.run("files", ads_file(ads))
    ids = {row["city"]: row["id"] for row in rows(workspace)}
    workspace.remove(ids["Bergen"])
    assert command("export", tmp_path / "log.csv", "--table", "changes", "--country", "France").exit_code == 0
    with (tmp_path / "log.csv").open(encoding="utf-8-sig") as file:
        exported = [(row["job_id"], row["change"]) for row in csv.DictReader(file)]
    assert exported == [(ids["Lyon"], "new"), (ids["Bergen"], "removed")]
    assert workspace.load("changes", where="sequence > 2", columns="sequence").fetchall() == [(3,), (4,)]
    assert workspace.export(tmp_path / "log.xlsx", "changes") == 4
    assert workspace.sql(COUNT).fetchall() == [(4,)]
    assert run_guarded(workspace.store, COUNT, LIMITS)["rows"] == [{"n": 4}]


def test_tables_of_the_first_release_have_an_empty_log(workspace, ads_file):
    workspace.run("files", ads_file([ad(1)]))
    tables = require_tables(workspace.store)
    for by_table in tables.rows, tables.sizes, tables.checksums:
        del by_table["changes"]
    workspace.store.write_json(POINTER, tables)
    workspace.store.remove(tables.path("changes"))
    assert rows(workspace, "changes", source="files") == [] and workspace.sql(COUNT).fetchall() == [(0,)]
    assert run_guarded(workspace.store, COUNT, LIMITS)["rows"] == [{"n": 0}]
