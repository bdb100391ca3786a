"""Other people's tables, other publishers, and dying half-way."""

import subprocess
import sys
import time

import psycopg
import pytest

from jobextract import JobextractError
from tests.outputs.publish.cluster import programs
from tests.support.ads import ad, distinct_ads

pytestmark = pytest.mark.slow


@pytest.fixture
def two_jobs(workspace, ads_file):
    workspace.run("files", ads_file(distinct_ads(2)))
    return workspace


@pytest.fixture
def start(db):
    """Start the command as a process of its own."""
    started = []

    def run(workspace, *args):
        program = [sys.executable, "-c", "from jobextract.cli import main; main()", "-w", str(workspace.store)]
        started.append(subprocess.Popen([*program, "publish", db.url, *args], stderr=subprocess.PIPE, text=True))
        return started[-1]

    yield run
    for process in started:
        process.kill()
        process.wait()
        process.stderr.close()


def until_waiting(db, publishers):
    query = "SELECT query FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND datname = current_database()"
    for _ in range(2400):
        if len(waiting := db.column(query)) == publishers:
            return waiting
        time.sleep(0.05)
    pytest.fail("No publisher came to wait")


@pytest.mark.parametrize("theirs", ["TABLE jobs (id text)", "TABLE company_signals ()", "VIEW companies AS SELECT 1"])
def test_a_table_of_the_same_name_is_left_alone(two_jobs, db, theirs):
    db(f"CREATE {theirs}")
    with pytest.raises(JobextractError, match=r"publish did not create it.*--schema"):
        two_jobs.publish(db.url, replace=True)
    assert db("SELECT count(*) FROM information_schema.tables WHERE table_schema = 'public'") == [(1,)]


def test_so_is_one_put_in_the_place_of_ours(two_jobs, db):
    two_jobs.publish(db.url)
    db("ALTER TABLE jobs RENAME TO before; CREATE TABLE jobs AS TABLE before")
    with pytest.raises(JobextractError, match="publish did not create it"):
        two_jobs.publish(db.url)
    db("DROP TABLE jobs")
    assert two_jobs.publish(db.url)["jobs"]["added"] == 2


def test_any_schema_name_is_only_a_name(two_jobs, db):
    db("CREATE TABLE jobs AS SELECT 'mine' AS id")
    for where, count in ("true", 2), ("title = 'Planner 10'", 1):
        two_jobs.publish(db.url, schema='Board"; --%s', where=where)
        assert db('SELECT count(*) FROM "Board""; --%s".jobs') == [(count,)]
    assert db("TABLE jobs") == [("mine",)]
    with pytest.raises(JobextractError, match="1 to 63 bytes"):
        two_jobs.publish(db.url, schema="x" * 64)


def test_your_own_columns_keep_their_values(two_jobs, db):
    two_jobs.publish(db.url, light=True)
    db("ALTER TABLE jobs ADD featured boolean, ADD tasks text; UPDATE jobs SET featured = true, tasks = 'mine'")
    db("ALTER TABLE jobs ADD words tsvector GENERATED ALWAYS AS (to_tsvector('simple', title)) STORED")
    with pytest.raises(JobextractError, match="column tasks that publish did not create"):
        two_jobs.publish(db.url)
    db("ALTER TABLE jobs RENAME tasks TO chores")
    assert two_jobs.publish(db.url)["jobs"]["changed"] == 2
    assert db("SELECT featured, chores FROM jobs WHERE words @@ 'planner'") == [(True, "mine")] * 2


def test_a_foreign_key_in_the_way_changes_nothing(two_jobs, db):
    two_jobs.publish(db.url)
    db("CREATE TABLE reviews (company text REFERENCES companies); INSERT INTO reviews SELECT company_id FROM companies")
    with pytest.raises(JobextractError, match=r"^[^\n]*reviews.*Nothing is half published"):
        two_jobs.publish(db.url, where="false", replace=True)
    assert db("SELECT count(*) FROM jobs") == [(2,)]


def test_a_restored_dump_is_still_ours(two_jobs, db, new_database):
    two_jobs.publish(db.url)
    copy = new_database()
    dump = subprocess.run([programs() / "pg_dump", db.url], capture_output=True, check=True).stdout
    subprocess.run([programs() / "psql", "-X", copy.url], input=dump, capture_output=True, check=True)
    assert two_jobs.publish(copy.url)["jobs"] == {"rows": 2, "added": 0, "changed": 0, "seen": 0, "removed": 0}


def test_a_role_needs_only_a_schema_of_its_own(two_jobs, server, db):
    db("CREATE ROLE board LOGIN PASSWORD 'x'; CREATE SCHEMA listings AUTHORIZATION board")
    url = server.url(db.name, "board", "x")
    with pytest.raises(JobextractError, match=r"permission denied.*--schema"):
        two_jobs.publish(url, schema="other")
    assert two_jobs.publish(url, schema="listings")["jobs"]["added"] == 2


def test_a_database_in_another_encoding(workspace, ads_file, new_database):
    db = new_database("ENCODING LATIN1 TEMPLATE template0")
    workspace.run("files", ads_file([ad(1, company="Łąka Rowery")]))
    with pytest.raises(JobextractError, match="encoding is UTF8"):
        workspace.publish(db.url)


def test_a_kill_half_way_leaves_the_tables_as_they_were(sample, db, start):
    tables = list(sample.publish(db.url, country="DE"))
    sample.publish(db.url, country="DE", schema="undisturbed")

    def contents(schema):
        return [db(f"SELECT row::text FROM {schema}.{table} AS row ORDER BY 1") for table in tables]

    before = contents("public")
    with psycopg.connect(db.url) as blocker:
        blocker.execute("LOCK companies IN SHARE MODE")  # jobs, ids and skills are written by then
        publisher = start(sample, "--country", "NL")
        assert until_waiting(db, 1)[0].startswith(("DELETE", "UPDATE"))
        assert db("SELECT count(*) FROM jobs WHERE xmax::text = '0'") == [(0,)]  # each has a deletion pending
        assert contents("public") == before  # readers neither wait nor see it
        publisher.kill()
        publisher.wait()
    until_waiting(db, 0)
    assert contents("public") == before
    sample.publish(db.url, country="NL")
    sample.publish(db.url, country="NL", schema="undisturbed")
    assert contents("public") == contents("undisturbed") != before


def test_two_first_publishers_take_turns(two_jobs, db, start):
    db(f"ALTER DATABASE {db.name} SET default_transaction_isolation = 'serializable'")
    with psycopg.connect(db.url) as blocker:
        blocker.execute("CREATE SCHEMA board")  # holds up the first to create it
        publishers = [start(two_jobs, "--schema", "board") for _ in range(2)]
        until_waiting(db, 2)
        blocker.rollback()
    messages = sorted((publisher.communicate()[1] for publisher in publishers), key=lambda text: "Waiting" in text)
    assert [publisher.returncode for publisher in publishers] == [0, 0]
    assert "jobs: 2 rows; 2 added" in messages[0] and "jobs: 2 rows; no change" in messages[1]
