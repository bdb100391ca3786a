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


def publish(workspace, db, has_log):
    workspace.publish(db.url)
    if not has_log:  # as the first release left it
        db("DROP TABLE changes; DELETE FROM jobextract_tables WHERE name = 'changes'")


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
    ("has_log", "listed", "filters", "reason"),
    [
        (True, [1, 2], {}, "log differs at change 1 of 2"),
        (False, [2], {}, "lacks 1 of"),
        (False, [1, 2], {}, "`first_seen` forward for 2"),
        (False, [1, 2], {"columns": "title"}, "first_seen"),
    ],
)
def test_an_empty_workspace_with_the_same_sources(workspace, night, db, has_log, listed, filters, reason):
    db(f"ALTER DATABASE {db.name} SET DateStyle = German; ALTER DATABASE {db.name} SET TimeZone = 'Asia/Kolkata'")
    night([job(1), job(2)])
    publish(workspace, db, has_log)
    shutil.rmtree(str(workspace.store))
    night(list(map(job, listed)))
    is_refused_until_replaced(workspace, db, reason, **filters)


@pytest.mark.parametrize("has_log", [True, False])
def test_an_older_copy(workspace, night, db, backup, has_log):
    night([job(1), job(2)])
    restore = backup()
    night([job(2)])
    publish(workspace, db, has_log)
    restore()
    is_refused_until_replaced(workspace, db, "older copy")


def test_a_copy_that_diverged_and_has_grown_longer(workspace, night, db, backup):
    night([job(1), job(2)])
    restore = backup()
    night([job(2)])
    workspace.publish(db.url)
    restore()
    night([job(2), job(3), job(4)])
    is_refused_until_replaced(workspace, db, "log differs at change 3 of 3")


def test_a_database_without_a_log_takes_its_own_workspace_after_a_removal(workspace, night, db):
    night([job(1), job(2)])
    publish(workspace, db, has_log=False)
    workspace.remove(*db.column("SELECT id FROM jobs WHERE source_id = '1'"))
    workspace.store.remove("changes")  # as if the log had begun after the removal
    workspace.store.remove("tables")
    night([job(1), job(2), job(3)])
    workspace.publish(db.url)
    assert db.column("SELECT source_id FROM jobs ORDER BY 1") == ["2", "3"]
