from datetime import date

import pytest
from jobextract.sources.sample.publish import VACANCIES, sample_files

import jobextract


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    workspace = jobextract.Workspace(tmp_path_factory.mktemp("sample"))
    assert workspace.run("sample", workers=1).problems == []
    return workspace


def test_copies_and_reposts_merge_into_the_invented_vacancies(sample):
    assert len(sample.load("postings")) > 1.2 * VACANCIES
    assert len(sample.load()) == VACANCIES


def test_every_ad_is_marked_as_invented(sample):
    ads = sample.load("postings").df()
    assert ads.url.str.match(r"https://\w+\.example/").all()
    assert ads.attribution.str.startswith("Invented").all()
    assert ads.description.str.contains("invented|erfunden|verzonnen|inventée").all()


def test_it_has_something_to_show_in_every_chart(sample):
    jobs = sample.load().df()
    assert set(jobs.language) == {"en", "de", "nl", "fr"}
    assert jobs.posted_at.dt.to_period("M").nunique() >= 12
    assert 20 < jobs.live.sum() < 150
    assert 0.4 < jobs.salary_min.notna().mean() < 0.8
    assert not jobs.salary_is_estimate.any()
    for column, least in {"role": 10, "seniority": 5, "work_mode": 3, "education": 4, "visa_sponsorship": 2}.items():
        assert jobs[column].nunique() >= least
    for column in ("skills", "skills_optional", "benefits", "languages_required"):
        assert jobs[column].explode().nunique() >= 4


def test_a_second_run_saves_nothing(sample):
    done = sample.run("sample").downloads["sample"]
    assert (done.fetched, done.unchanged) == (0, 2)


def test_it_is_seeded():
    assert sample_files(date(2026, 5, 1))["invented-table.csv"] == sample_files(date(2026, 5, 1))["invented-table.csv"]
