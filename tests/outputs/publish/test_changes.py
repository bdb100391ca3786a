"""What arrives in PostgreSQL, night after night."""

from functools import partial

import msgspec
import pytest

from jobextract import JobextractError, Workspace
from jobextract.analysis.skill_trends import skill_trends_table
from jobextract.util.errors import UsageError
from tests.support.ads import ad, as_release_0_1_wrote, distinct_ads, prose, rows
from tests.support.board import job
from tests.support.market import company_signals_table

pytestmark = pytest.mark.slow

TABLES = ["jobs", "job_ids", "job_skills", "skills", "companies", "skill_trends", "company_signals", "changes"]


def changes(counts):
    return {action: count for action, count in counts.items() if count and action != "rows"}


def by_key(records, key="id"):
    return {row[key]: {name: value for name, value in row.items() if name[0] != "_"} for row in records}


def test_every_value_arrives(sample, db):
    report = sample.publish(db.url)
    jobs = rows(sample)
    assert by_key(db.records("jobs")) == by_key(jobs)
    assert by_key(db.records("companies"), "company_id") == by_key(rows(sample, "companies"), "company_id")
    skills = {(row["id"], skill, skill in row["skills_optional"]) for row in jobs for skill in row["skills"]}
    assert set(db("SELECT job_id, skill, optional FROM job_skills")) == skills
    assert not db("SELECT skill FROM job_skills EXCEPT SELECT name FROM skills")
    assert db("SELECT category, umbrella, 'k8s' = ANY(aliases) FROM skills WHERE name = 'Kubernetes'") == [
        ("DevOps", False, True)
    ]
    assert {optional for _, _, optional in skills} == {True, False}
    assert set(db("SELECT id, job_id FROM job_ids")) == {(row["id"], row["job_id"]) for row in rows(sample, "postings")}
    assert db("SELECT sum(total_jobs) FROM company_signals WHERE time_window = '30d'") == [(len(jobs),)]
    assert list(report) == TABLES
    for table, counts in report.items():
        assert db(f"SELECT count(*) FROM {table}") == [(counts["rows"],)] == [(counts["added"],)] != [(0,)]


def test_a_second_publish_writes_no_row(sample, db):
    sample.publish(db.url)
    versions = [db(f"SELECT xmin, ctid FROM {table}") for table in TABLES]
    assert not any(map(changes, sample.publish(db.url).values()))
    assert [db(f"SELECT xmin, ctid FROM {table}") for table in TABLES] == versions


def test_a_job_seen_again_keeps_its_stored_text(workspace, night, db):
    listing = [job(number, body=prose(number, 3000)) for number in range(3)]
    night(listing)
    workspace.publish(db.url)
    [toast] = db.column("SELECT reltoastrelid::regclass FROM pg_class WHERE relname = 'jobs'")
    texts, seen = db(f"SELECT chunk_id, xmin FROM {toast}"), db("SELECT max(last_seen) FROM jobs")
    night(listing)
    assert changes(workspace.publish(db.url)["jobs"]) == {"seen": 3}
    assert texts and db(f"SELECT chunk_id, xmin FROM {toast}") == texts
    assert db("SELECT min(last_seen) FROM jobs") > seen


def test_new_edited_closed_and_reopened_jobs(workspace, night, db):
    night([job(1, body=f"{prose(1)} You know Python."), job(2), job(3)])
    workspace.publish(db.url)
    night([job(1, body=f"{prose(1)} You know Kubernetes."), job(3), job(4)])
    assert changes(workspace.publish(db.url)["jobs"]) == {"added": 1, "changed": 1, "seen": 2}
    assert by_key(db.records("jobs")) == by_key(rows(workspace))
    assert db("SELECT source_id, live, closed_at IS NULL FROM jobs WHERE status = 'closed'") == [("2", False, False)]
    assert db.column("SELECT skill FROM job_skills WHERE skill IN ('Python', 'Kubernetes')") == ["Kubernetes"]
    assert changes(workspace.publish(db.url, live=True)["jobs"]) == {"removed": 1}
    night([job(2), job(3), job(4)])
    workspace.publish(db.url, live=True)
    assert db.column("SELECT source_id FROM jobs ORDER BY 1") == ["2", "3", "4"]
    assert db.column("SELECT skill FROM job_skills WHERE skill = 'Kubernetes'") == []


def test_a_merged_away_id_still_resolves(workspace, ads_file, db):
    workspace.run("files", ads_file(distinct_ads(2)))
    workspace.publish(db.url)
    ids = db.column("SELECT id FROM jobs")
    db("CREATE TABLE bookmarks (job text REFERENCES job_ids ON DELETE CASCADE)")
    db("INSERT INTO bookmarks SELECT id FROM jobs")
    workspace.store.write("corrections.toml", f"same = [{ids}]".encode())
    workspace.merge()
    workspace.publish(db.url)
    [kept] = db.column("SELECT id FROM jobs")
    assert db.column("SELECT job_id FROM bookmarks JOIN job_ids ON id = job") == [kept, kept]


def test_a_bookmarked_job_may_leave_the_filter(workspace, night, db):
    night([job(1), job(2)])
    workspace.publish(db.url, live=True)
    db("CREATE TABLE bookmarks (job text REFERENCES job_ids); INSERT INTO bookmarks SELECT id FROM jobs")
    night([job(2), job(3)])
    assert changes(workspace.publish(db.url, live=True)["job_ids"]) == {"added": 1}
    bookmarked = (
        "SELECT source_id FROM bookmarks JOIN job_ids ON id = job LEFT JOIN jobs ON jobs.id = job_id ORDER BY 1"
    )
    assert db.column(bookmarked) == ["2", None]
    workspace.publish(db.url, where="source_id = '3'")
    assert db.column(bookmarked) == [None, None] and db("SELECT count(job_id) FROM job_ids") == [(3,)]
    workspace.publish(db.url)
    assert db.column(bookmarked) == ["1", "2"]


def test_only_new_changes_are_sent(workspace, night, db):
    night([job(1), job(2)])
    workspace.publish(db.url, live=True)
    versions = db("SELECT xmin, ctid FROM changes ORDER BY sequence")
    night([job(2, name="Planner 99"), job(3)])
    assert changes(workspace.publish(db.url, live=True)["changes"]) == {"added": 3}
    assert db("SELECT xmin, ctid FROM changes ORDER BY sequence LIMIT 2") == versions
    assert by_key(db.records("changes"), "sequence") == by_key(rows(workspace, "changes"), "sequence")


@pytest.mark.parametrize("filters", [{}, {"country": "GB", "light": True}])
def test_a_removed_job_leaves_every_table_but_keeps_its_id(workspace, night, db, filters):
    night([job(1, name="Glassblower", body=f"{prose(1)} You know Kubernetes."), job(2)])
    workspace.publish(db.url)
    db("CREATE TABLE bookmarks (job text REFERENCES job_ids); INSERT INTO bookmarks SELECT id FROM jobs")

    def everything():
        return str([db.records(table) for table in TABLES if table != "skills"])  # the vocabulary owes nothing to ads

    workspace.remove(*db.column("SELECT id FROM jobs WHERE source_id = '1'"))
    workspace.publish(db.url, **filters)
    assert "Quennell" in everything() and "Glassblower" not in everything() and "Kubernetes" not in everything()
    workspace.remove(company="Quennell Cycles")  # the only employer
    workspace.publish(db.url, **filters)
    assert "quennell" not in everything().lower()
    assert db.column("SELECT job_id FROM bookmarks JOIN job_ids ON id = job") == [None, None]
    assert db.column("SELECT change FROM changes ORDER BY sequence") == ["new", "new", "removed", "removed"]


def test_filters_reach_every_table(sample, db):
    sample.publish(db.url)
    sample.publish(db.url, country="DE", live=True)
    ids = {row["id"] for row in rows(sample, country="DE", live=True)}
    assert ids and set(db.column("SELECT id FROM jobs")) == ids < set(db.column("SELECT job_id FROM job_ids"))
    assert set(db.column("SELECT job_id FROM job_skills")) <= ids
    counts = dict(db("SELECT company_id, count(*) FROM jobs GROUP BY 1"))
    assert dict(db("SELECT company_id, jobs FROM companies")) == counts
    assert set(db.column("SELECT company_id FROM company_signals")) == set(counts)
    ended_ones_too = skill_trends_table(sample.load(country="DE")).to_pylist()
    published = [{name: row[name] for name in ended_ones_too[0]} for row in db.records("skill_trends")]
    assert sorted(map(msgspec.json.encode, published)) == sorted(map(msgspec.json.encode, ended_ones_too))


def test_the_employers_of_ads_that_are_left_out_stay_out(workspace, ads_file, db):
    hidden = {"company_website": "https://hush.example", "location": "Oslo, Norway"}
    names = ["Open Works GmbH", "Open Works GmbH", "Hush Glass"]
    ads = [ad(number, description=prose(number), company=name, **hidden) for number, name in enumerate(names)]
    ads.append(ad(3, description=prose(3), company="Open Works", location="Malmö, Sweden"))
    workspace.run("files", ads_file(ads), workers=1)
    workspace.publish(db.url)
    assert set(db.column("SELECT name FROM companies WHERE website IS NOT NULL")) == set(names)
    workspace.publish(db.url, country="Sweden")
    assert db("SELECT name, spellings, website, countries FROM companies") == [
        ("Open Works", ["Open Works"], None, ["SE"])
    ]
    everything = str([db.records(table) for table in TABLES]).lower()
    assert "hush" not in everything and "gmbh" not in everything


def test_the_tables_of_an_earlier_release_are_published_until_the_next_merge(workspace, ads_file, db):
    workspace.run("files", ads_file([ad(1)]), workers=1)
    as_release_0_1_wrote(workspace)
    workspace.publish(db.url)
    assert db("SELECT dataset IS NULL, licences FROM jobs") == [(True, [])]
    workspace.merge(workers=1)
    workspace.publish(db.url)
    assert db("SELECT dataset IS NULL, licences FROM jobs") == [(False, [])]


def test_a_filter_that_keeps_nothing_and_one_that_is_wrong(sample, db):
    report = sample.publish(db.url, where="false")
    assert [table for table, counts in report.items() if counts["rows"]] == ["skills", "changes"]
    total = sample.publish(db.url)["jobs"]["rows"]
    for where in ("titel = 'x'", "title::INT > 0"):
        with pytest.raises(UsageError, match="The filter does not fit"):
            sample.publish(db.url, where=where)
    with pytest.raises(JobextractError, match=r"No job passes.*--replace"):
        sample.publish(db.url, country="AQ")
    assert db("SELECT count(*) FROM jobs") == [(total,)]
    assert sample.publish(db.url, new_since="2999-01-01")["jobs"]["removed"] == total
    sample.publish(db.url)
    assert sample.publish(db.url, country="AQ", replace=True)["jobs"]["removed"] == total


@pytest.mark.parametrize("batch", [1, 40])
def test_signals_made_in_batches_are_those_of_the_whole_table(sample, db, monkeypatch, batch):
    monkeypatch.setattr("jobextract.outputs.publish.tables.SIGNAL_BATCH", batch)
    sample.publish(db.url, country="NL")
    whole = company_signals_table(sample.load(country="NL")).to_pylist()
    published = [{name: row[name] for name in whole[0]} for row in db.records("company_signals")]
    as_text = partial(msgspec.json.encode, order="sorted")
    assert sorted(map(as_text, published)) == sorted(map(as_text, whole))


def test_columns_come_and_go(workspace, ads_file, db):
    workspace.run("files", ads_file(distinct_ads(2)))
    workspace.publish(db.url, columns="title")  # as an earlier release, with fewer columns
    assert list(db.records("jobs")[0]) == ["id", "title", "_hash", "_sighting_hash"]
    workspace.publish(db.url)
    assert by_key(db.records("jobs")) == by_key(rows(workspace))
    workspace.publish(db.url, light=True)
    assert db("SELECT count(description), count(title) FROM jobs") == [(0, 2)]
    workspace.publish(db.url)
    db("ALTER TABLE jobs DROP city; DELETE FROM jobs WHERE title = 'Planner 10'")
    workspace.publish(db.url)
    assert by_key(db.records("jobs")) == by_key(rows(workspace))


def test_hostile_text_stays_text(workspace, ads_file, db):
    title = "Clerk'); DROP TABLE jobs; -- %s \\N"
    notes = {"note\0": 'a\0b "\\u0000"'}
    workspace.run("files", ads_file([ad(1, title=title, **notes)]))
    workspace.publish(db.url)
    [published] = db.records("jobs")
    assert published["title"] == title
    assert published["extra"] and "\\u0000" in "".join(published["extra"].values())


def test_another_workspace_does_not_wipe_the_tables(workspace, ads_file, sample, db):
    workspace.run("files", ads_file(distinct_ads(2)))
    workspace.publish(db.url)
    with pytest.raises(JobextractError, match=r"would destroy history.*--replace"):
        sample.publish(db.url)
    assert db("SELECT count(*) FROM jobs") == [(2,)]
    assert sample.publish(db.url, replace=True)["jobs"]["removed"] == 2


def test_a_workspace_without_tables_leaves_nothing_behind(tmp_path, db):
    with pytest.raises(JobextractError, match="no tables yet"):
        Workspace(tmp_path / "none").publish(db.url, schema="board")
    assert db("SELECT 1 FROM pg_namespace WHERE nspname = 'board'") == []
