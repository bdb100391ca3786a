import base64
import io
import zipfile
from datetime import date

import pytest

from jobextract import Workspace
from tests.support.server import Answer, Server, redirect

TABLE = "job_title,job_description,date_added,salary,location\nShearer,Shear the flock.,03/04/2017,$30 per hour,Perth\n"
GUMTREE = "PromptCloudHQ/australian-jobs-on-gumtreecomau"
API = "/api/v1/datasets/download/"


@pytest.fixture(autouse=True)
def no_keys(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("KAGGLE_CONFIG_DIR", str(tmp_path))
    for name in ("KAGGLE_API_TOKEN", "KAGGLE_USERNAME", "KAGGLE_KEY"):
        monkeypatch.delenv(name, raising=False)


def test_a_zipped_set_gives_rows_once_and_the_token_stays_with_kaggle(tmp_path, monkeypatch):
    monkeypatch.setenv("KAGGLE_API_TOKEN", "invented-token")
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("ads.csv", TABLE)
    workspace = Workspace(tmp_path / "data")
    with Server() as kaggle, Server() as storage:
        kaggle.on(API + GUMTREE, redirect(f"{storage.url}/set.zip"))
        storage.on("/set.zip", Answer(packed.getvalue(), etag=True))
        for _ in range(2):
            # A private address is reached only if it is named, here as a target that is no data set.
            report = workspace.run("kaggle", GUMTREE, storage.url, base_url=kaggle.url, delay=0, workers=1)
            [problem] = report.problems
            assert "no data set's name" in problem
    assert kaggle.requests[0].headers["Authorization"] == "Bearer invented-token"
    assert [(r.headers["Authorization"], r.status) for r in storage.requests] == [(None, 200), (None, 304)]
    rows = workspace.load().select("title, posted_at, country, salary_currency").fetchall()
    assert rows == [("Shearer", date(2017, 4, 3), "AU", "AUD")]


def test_one_file_may_come_unzipped_and_the_key_from_kaggles_own_file(tmp_path):
    (tmp_path / "kaggle.json").write_text('{"username": "example", "key": "invented-key"}')
    workspace = Workspace(tmp_path / "data")
    with Server() as kaggle:
        kaggle.on(API + "example/farms/ads.csv", TABLE.encode())
        workspace.download("kaggle", "example/farms/ads.csv", base_url=kaggle.url, delay=0)
    assert base64.b64decode(kaggle.requests[0].headers["Authorization"].split()[1]) == b"example:invented-key"
    assert len(list(workspace.extracted("kaggle"))) == 1


def test_kaggles_token_file_comes_before_its_legacy_key(tmp_path):
    (tmp_path / "kaggle.json").write_text('{"username": "example", "key": "invented-key"}')
    (tmp_path / "access_token").write_text("invented-token\n")
    with Server() as kaggle:
        kaggle.on(API + "example/farms", TABLE.encode())
        Workspace(tmp_path / "data").download("kaggle", "example/farms", base_url=kaggle.url, delay=0)
    assert kaggle.requests[0].headers["Authorization"] == "Bearer invented-token"


def test_a_missing_key_says_how_to_get_one(tmp_path):
    with Server() as kaggle:
        kaggle.on(API + "example/farms", Answer(status=401))
        report = Workspace(tmp_path / "data").download("kaggle", "example/farms", base_url=kaggle.url, delay=0)
    [problem] = report.problems
    assert "kaggle.com/settings" in problem and "KAGGLE_API_TOKEN" in problem
