from datetime import timedelta

import pytest

from jobextract.workspace.raw import RawStore
from tests.support.ads import ad, prose, rows
from tests.support.board import Board, job
from tests.support.server import Answer, Server


def statuses(workspace):
    return [row["status"] for row in rows(workspace)]


def test_a_whole_listing_closes_and_reopens(workspace, night):
    night([job(1), job(2)])
    assert statuses(workspace) == ["open", "open"]
    night([job(1)])
    kept, dropped = rows(workspace)
    assert (kept["status"], kept["live"], dropped["status"], dropped["live"]) == ("open", True, "closed", False)
    assert dropped["last_seen"] < dropped["closed_at"] == kept["last_seen"]

    night([job(1)])  # an unchanged page repeats its sightings, and the time of closing stays
    assert rows(workspace)[0]["last_seen"] > kept["last_seen"]
    assert rows(workspace)[1]["closed_at"] == dropped["closed_at"]

    night([job(1), job(2)])
    assert [(row["status"], row["closed_at"]) for row in rows(workspace)] == [("open", None)] * 2
    assert night([]).problems and not night([]).problems
    assert statuses(workspace) == ["closed", "closed"]


@pytest.mark.slow
def test_a_page_that_is_gone_closes_a_listed_ad_until_it_answers_again(workspace, night, monkeypatch):
    def download(self, http, target):
        for entry in http.get(f"{self.base_url}/{target}").json()["jobs"]:
            http.detail(f"{pages.url}/ad", source_id=entry["id"], version=entry["name"])

    monkeypatch.setattr(Board, "download", download)
    monkeypatch.setattr(Board, "extract", lambda self, reply: [reply.json()] if reply.role == "ad" else [])
    with Server() as pages:
        seen = []
        for name, answer in (("a", job(1)), ("b", Answer(status=404)), ("b", Answer(status=404)), ("a", job(1))):
            pages.on("/ad", answer)
            pages.on("/quennell", {"jobs": [job(1, name=name)]})
            assert not workspace.run("board", "quennell", base_url=pages.url, delay=0, workers=1).problems
            seen += rows(workspace)
    assert [row["status"] for row in seen] == ["open", "closed", "closed", "open"]
    assert seen[1]["closed_at"] == seen[2]["closed_at"] >= seen[2]["last_seen"]


@pytest.mark.slow
def test_an_ad_on_two_boards_closes_when_the_last_drops_it(workspace, night, monkeypatch):
    monkeypatch.setattr(Board, "ids_within_target", False)
    seen = []
    with Server() as server:
        for board, jobs in (
            ("north", [job(1)]),
            ("south", [job(1)]),
            *[("north", [])] * 2,
            ("south", [job(1)]),
            *[("south", [])] * 2,
        ):
            server.on(f"/{board}", {"jobs": jobs})
            workspace.run("board", board, base_url=server.url, delay=0, workers=1)
            seen += statuses(workspace)
    assert seen == ["open"] * 6 + ["closed"]


@pytest.mark.slow
def test_a_failure_or_an_unreadable_ad_closes_nothing(workspace, night):
    night([job(1), job(2)])
    assert night(Answer(status=404)).problems and night({"maintenance": True}).problems
    assert statuses(workspace) == ["open", "open"]
    night([job(1), job(2, name=None)])
    assert statuses(workspace) == ["open", "open"]


@pytest.mark.slow
def test_a_board_that_is_no_longer_fetched_becomes_unknown(workspace, night, ads_file):
    night([job(1)])
    workspace.download("files", ads_file([ad(1, title="Welder")]))
    raw = RawStore(workspace.store, "files")
    [later] = raw.files()
    later.saved_at += timedelta(days=31)
    raw.describe(later)
    workspace.merge()
    assert [(row["status"], row["live"]) for row in rows(workspace, where="source = 'board'")] == [("unknown", False)]


@pytest.mark.slow
def test_a_job_is_open_while_any_posting_is_and_an_old_copy_does_not_keep_it_open(workspace, night, ads_file):
    workspace.run("files", ads_file([ad(1, title="Planner 10", description=prose(1), posted=None)]))
    night([job(1)])
    night([job(2, name="Planner 10", body=prose(1))])
    [merged] = rows(workspace)
    assert [posting["status"] for posting in rows(workspace, "postings")] == ["unknown", "closed", "open"]
    assert (merged["status"], merged["source_id"], merged["sources"]) == ("open", "2", ["board", "files"])
    night([job(3)])
    assert statuses(workspace) == ["closed", "open"]
