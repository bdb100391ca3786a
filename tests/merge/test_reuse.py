"""A merge that takes over the work of the one before gives the tables of a merge from scratch."""

import os
import random
import shutil
from datetime import timedelta
from itertools import count
from pathlib import Path

import pytest

from jobextract import Workspace
from jobextract.merge import build, grouping, summaries
from jobextract.merge.changes import STATE
from jobextract.merge.remembered import load_arrays, save_arrays
from jobextract.schema.arrow import from_parquet, to_parquet
from jobextract.workspace.change_log import read_log_files, write_log_files
from tests.reference.test_rates import DAY, daily
from tests.support.ads import ad, prose, rows

TABLES = ("jobs", "postings", "companies", "changes")


@pytest.fixture(autouse=True)
def work(monkeypatch):
    """Make blocks small, and count the postings that the last merge compared, and the rows that it assembled."""
    monkeypatch.setattr("jobextract.merge.writing.MOST_ROWS", {"postings": 6, "jobs": 6})
    monkeypatch.setattr("jobextract.merge.summaries.MEAN_SHARDS", 2)
    monkeypatch.setattr("jobextract.pipeline.bundles.FULL_SHARDS", 4)
    monkeypatch.setattr("jobextract.reference.rates.CLOCK_MARGIN", timedelta(36_500))  # whatever the day is
    counts, read_ads, assemble = {}, grouping.read_ads, build.assemble

    def counted_ads(database, numbers):
        counts.update(compared=len(numbers), postings=0, jobs=0)
        return read_ads(database, numbers)

    def counted_rows(database, name, facts, **others):
        counts[name] = len(facts)
        return assemble(database, name, facts, **others)

    monkeypatch.setattr(grouping, "read_ads", counted_ads)
    monkeypatch.setattr(build, "assemble", counted_rows)
    return counts


def assert_as_from_scratch(workspace):
    """The copy keeps the log of changes, to which its merge must have nothing to add."""
    shutil.rmtree(place := f"{workspace.store}-copy", ignore_errors=True)
    copy = Workspace(shutil.copytree(str(workspace.store), place))
    copy.store.remove("tables"), copy.store.remove("cache/merge")
    assert copy.merge(workers=1).merged
    for table in TABLES:
        assert rows(workspace, table) == rows(copy, table), table


def pairs_of_ads(size):
    return [ad(n, title=f"Planner {n // 2}0", description=prose(n // 2)) for n in range(size)]


def test_one_more_ad_is_compared_with_its_like_and_only_its_job_is_assembled(workspace, ads_file, work):
    workspace.run("files", ads_file(pairs_of_ads(40)), workers=1)
    assert work == {"compared": 40, "postings": 40, "jobs": 20}
    copy = ad(99, title="Planner 30", description=prose(3), salary="£41,000 a year")
    workspace.run("files", ads_file([copy], "later.jsonl"), workers=1)
    assert work["compared"] < 20 and (work["postings"], work["jobs"]) == (1, 1)
    assert [len(job["posting_ids"]) for job in rows(workspace) if job["salary_min"]] == [3]
    assert_as_from_scratch(workspace)


@pytest.mark.slow
def test_a_night_that_only_sees_or_closes_ads_assembles_nothing(world, work):
    alder = world.add("greenhouse", "alder", 20)
    alder.post(21, title=alder.ads[1].title, text=alder.ads[1].text)
    world.night()
    del alder.ads[5]
    world.night()
    assert work == {"compared": 0, "postings": 0, "jobs": 0}
    assert (world.job(alder, 5)["status"], world.job(alder, 6)["last_seen"].date()) == ("closed", world.today)
    assert_as_from_scratch(world.workspace)


@pytest.mark.slow
@pytest.mark.parametrize("harm", ["cache/merge/matches.npz", "cache/merge/rows.npz", "tables/000001/jobs.parquet"])
def test_what_is_damaged_is_not_taken_over(workspace, ads_file, work, harm):
    workspace.run("files", ads_file(pairs_of_ads(20)), workers=1)
    content = workspace.store.read(harm)
    workspace.store.write(harm, content[:60] + bytes(300) + content[360:])
    assert not workspace.run("files", ads_file([ad(99)], "later.jsonl"), workers=1).problems
    assert work["compared" if "matches" in harm else "postings"] >= 20
    assert_as_from_scratch(workspace)


def test_remembered_arrays_count_as_absent_wherever_they_are_damaged(workspace, monkeypatch):
    store, path = workspace.store, "arrays.npz"
    save_arrays(store, path, numbers=[1, 2], wordings=["a"])
    assert {name: each.tolist() for name, each in load_arrays(store, path).items()} == {
        "numbers": [1, 2],
        "wordings": ["a"],
    }
    whole = store.read(path)
    flipped = [whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :] for at in range(len(whole))]
    for content in (*flipped, whole[:-1], bytes(4), b""):
        monkeypatch.setattr(store, "read", lambda _, content=content: content)
        assert load_arrays(store, path) == {}


@pytest.mark.slow
def test_new_rates_assemble_only_the_ads_of_their_days(workspace, ads_file, work, tmp_path):
    late = ad(99, salary="USD 60,000 a year", posted=str(DAY[2]))
    early = [each | {"posted": "2024-01-02"} for each in pairs_of_ads(20)]
    workspace.run("files", ads_file([*early, late]), workers=1)
    (tmp_path / "daily.xml").write_text(daily(DAY[1], 2))
    workspace.reference_load("ecb", tmp_path / "daily.xml")
    assert work["postings"] == work["jobs"] == 1 and rows(workspace)[-1]["salary_annual_eur_min"] == 30_000
    assert_as_from_scratch(workspace)


@pytest.mark.slow
def test_a_new_log_of_changes_gets_every_column(workspace, ads_file):
    workspace.run("files", ads_file(pairs_of_ads(20)), workers=1)
    workspace.store.remove("changes")
    workspace.run("files", ads_file([ad(99)], "later.jsonl"), workers=1)
    assert_as_from_scratch(workspace)


class Actions:
    """Holds what can happen between two merges. Each public method is one such thing."""

    def __init__(self, world, ads_file, folder, seed):
        self._world, self._workspace, self._ads_file, self._folder = world, world.workspace, ads_file, folder
        self._draw, self._numbers, self._removed, self._closed = random.Random(seed), count(100), [], []
        self._employers = [world.add("greenhouse", "alder", 14), world.add("lever", "birch", 14)]

    def _any_ad(self):
        employer = self._draw.choice(self._employers)
        return employer, self._draw.choice(list(employer.ads))

    def _any_job(self):
        return self._draw.choice(rows(self._workspace))

    def _correct(self, text):
        self._workspace.store.write("corrections.toml", text.encode())

    def edit(self):
        employer, number = self._any_ad()
        new = next(self._numbers)
        changes = [{"pay": 40_000 + new}, {"title": f"Senior Cooper {new}"}, {"text": prose(new)}]
        employer.edit(number, **self._draw.choice(changes))

    def close(self):
        employer, number = self._any_ad()
        self._closed.append((employer, number, employer.ads.pop(number)))

    def reopen(self):
        if self._closed:
            employer, number, old = self._closed.pop()
            employer.ads[number] = old

    def repost(self):
        employer, number = self._any_ad()
        old = employer.ads.pop(number) if self._draw.random() < 0.5 else employer.ads[number]
        employer.post(next(self._numbers), title=old.title, text=old.text)

    def copy(self):
        """Few addresses, so that a copy is often another's next version."""
        employer, number = self._any_ad()
        original, town = employer.ads[number], self._draw.choice(["Leeds, UK", "York, UK"])
        copy = ad(self._draw.randrange(8), title=original.title, company=employer.name, description=original.html)
        copy |= {"location": town, "salary": "USD 60,000 a year", "posted": str(self._draw.choice(DAY))}
        self._workspace.download("files", self._ads_file([copy], f"{next(self._numbers)}.jsonl"))

    def call_same(self):
        self._correct(f"same = [{[self._any_job()['id'], self._any_job()['id']]}]")

    def call_different(self):
        self._correct(f"different = [{max((job['posting_ids'] for job in rows(self._workspace)), key=len)}]")

    def correct_a_field(self):
        value = self._draw.choice(['work_mode = "remote"', 'status = "closed"'])
        self._correct(f'[jobs."{self._any_job()["id"]}"]\n{value}')

    def remove_or_restore(self):
        if self._removed:
            self._workspace.restore(self._removed.pop())
        else:
            self._removed.append(self._any_job()["id"])
            self._workspace.remove(*self._removed)

    def erase(self):
        self._workspace.store.remove("corrections.toml")  # it may name the job
        self._workspace.remove(self._any_job()["id"], erase=True)

    def compact(self):
        self._workspace.compact(1)

    def delete_a_raw_file(self):
        self._workspace.store.remove("corrections.toml")
        folder = self._draw.choice(["raw/greenhouse", "raw/lever"])
        names = [name for name in self._workspace.store.names(folder) if name[0].isdecimal()]
        number = self._draw.choice(names).partition(".")[0]
        self._workspace.store.remove_files([f"{folder}/{name}" for name in names if name.startswith(number)])

    def load_rates(self):
        (path := self._folder / "daily.xml").write_text(daily(self._draw.choice(DAY[1:]), next(self._numbers) / 100))
        self._workspace.reference_load("ecb", path)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(int(os.environ.get("MERGE_SEQUENCES", "2"))))
def test_random_nights(world, ads_file, work, tmp_path, seed):
    draw, actions, taken_over = random.Random(seed), Actions(world, ads_file, tmp_path, seed), 0
    of_ads = [actions.edit, actions.close, actions.reopen, actions.repost, actions.copy]
    of_users = [
        *(actions.call_same, actions.call_different, actions.correct_a_field),
        *(actions.remove_or_restore, actions.remove_or_restore, actions.load_rates),
        *(actions.erase, actions.compact, actions.delete_a_raw_file),
    ]
    world.night()
    for of_user in draw.sample(of_users, len(of_users)):
        for action in draw.choices(of_ads, k=5):
            action()
        assert not world.night(days=draw.choice([1, 1, 45])).problems
        taken_over += len(rows(world.workspace)) - work["jobs"]
        assert_as_from_scratch(world.workspace)
        of_user()
        if draw.random() < 0.5:
            world.workspace.merge(workers=1)
    world.night()
    assert_as_from_scratch(world.workspace)
    assert taken_over > 30


@pytest.mark.slow
def test_a_damaged_summary_is_made_again(workspace, ads_file):
    workspace.run("files", ads_file(pairs_of_ads(6)), workers=1)
    before, names = rows(workspace), workspace.store.names(summaries.FOLDER)
    for name in names:
        workspace.store.write(f"{summaries.FOLDER}/{name}", b"PAR1")
    workspace.store.remove("tables")
    assert workspace.merge(workers=1).merged and names
    assert rows(workspace) == before


@pytest.mark.slow
def test_a_release_that_adds_a_blank_column_to_the_log(workspace, ads_file):
    workspace.run("files", ads_file(pairs_of_ads(20)), workers=1)
    files = read_log_files(workspace.store)
    older = from_parquet(files[STATE]).drop_columns(["hash_company_stage"])
    write_log_files(workspace.store, files | {STATE: to_parquet(older)})
    workspace.store.remove("tables")
    workspace.merge(workers=1)  # it finds no change, so the log stays as it is
    assert not workspace.run("files", ads_file([ad(99)], "later.jsonl"), workers=1).problems
    assert_as_from_scratch(workspace)


@pytest.mark.slow
def test_a_correction_leaves_with_the_removed_copy_that_it_names(workspace, ads_file):
    copy = ad(2, company="Hays Recruitment")
    workspace.run("files", ads_file([ad(1), copy]), workers=1)
    workspace.store.write("corrections.toml", f'[jobs."{copy["url"]}"]\nwork_mode = "remote"'.encode())
    workspace.remove(company="Hays Recruitment")
    assert [job["work_mode"] for job in rows(workspace)] == ["remote"]
    workspace.run("files", ads_file([copy | {"title": "Cook", "description": prose(1)}], "later.jsonl"), workers=1)
    assert_as_from_scratch(workspace)


@pytest.mark.slow
@pytest.mark.parametrize("version", [1, 2])
def test_the_nights_after_an_upgrade(tmp_path, ads_file, work, version):
    old = Workspace(shutil.copytree(Path(__file__).parents[1] / f"pipeline/format-{version}", tmp_path / "old"))
    old.merge(workers=1)
    assert not old.run("files", ads_file([ad(99)]), workers=1).problems
    assert work["postings"] < len(rows(old, "postings"))
    assert_as_from_scratch(old)
