"""A workspace that knows less than the database must not overwrite it."""

import shutil

import pytest

from jobextract import JobextractError, Workspace
from tests.support.ads import rows
from tests.support.board import job

pytestmark = pytest.mark.slow


@pytest.fixture
def backup(workspace, tmp_path):
    """Copy the workspace, and return the function that restores the copy."""

    def make():
        shutil.copytree(str(workspace.store), tmp_path / "backup")

        def restore():
            shutil.rmtree(str(workspace.store))
            shutil.copytree(tmp_path / "backup", str(workspace.store))

        return restore

    return make


def is_refused_until_replaced(workspace: Workspace, db, reason, **filters):
    before = db.records("jobs")
    db("CREATE TABLE bookmarks (job text REFERENCES job_ids); INSERT INTO bookmarks SELECT id FROM job_ids")
    with pytest.raises(JobextractError, match=f"would destroy history.*{reason}.*--replace"):
        workspace.publish(db.url, **filters)
    assert db.records("jobs") == before
    workspace.publish(db.url, replace=True)
    workspace.publish(db.url)
    assert sorted(db("SELECT id, first_seen, status FROM jobs")) == sorted(
        (row["id"], row["first_seen"], row["status"]) for row in rows(workspace)
    )


@pytest.mark.parametrize(
    ("listed", "filters", "reason"),
    [([2], {}, "lacks 1 of"), ([1, 2], {}, "`first_seen` forward for 2"), ([1, 2], {"columns": "title"}, "first_seen")],
)
def test_an_empty_workspace_with_the_same_sources(workspace, night, db, listed, filters, reason):
    db(f"ALTER DATABASE {db.name} SET DateStyle = German; ALTER DATABASE {db.name} SET TimeZone = 'Asia/Kolkata'")
    night([job(1), job(2)])
    workspace.publish(db.url)
    shutil.rmtree(str(workspace.store))
    night(list(map(job, listed)))
    is_refused_until_replaced(workspace, db, reason, **filters)


def test_an_older_copy(workspace, night, db, backup):
    night([job(1), job(2)])
    restore = backup()
    night([job(2)])
    workspace.publish(db.url)
    restore()
    is_refused_until_replaced(workspace, db, "older copy")
