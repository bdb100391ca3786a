"""A stand-in takes the place of the library's one function, so that no test can reach those sites."""

import sys
from datetime import date
from functools import wraps
from types import SimpleNamespace

import pandas as pd
import pytest
from click.testing import CliRunner

from jobextract import Workspace
from jobextract.cli.stages import run
from jobextract.util.errors import UsageError


class Library:
    def __init__(self):
        self.calls, self.outcomes = [], {}

    # These parameters, and no others that we pass, are those of python-jobspy 1.4.
    def scrape_jobs(
        self,
        *,
        site_name,
        search_term,
        results_wanted,
        description_format,
        fetch_description,
        verbose,
        location=None,
        distance=50,
        country_indeed="usa",
        hours_old=None,
    ):
        self.calls.append((site_name, location))
        self.last = {"distance": distance, "country": country_indeed, "hours": hours_old, "most": results_wanted}
        outcome = self.outcomes.get((site_name, location))
        if isinstance(outcome, BaseException):
            raise outcome
        row = {
            "id": f"{site_name[:2]}-{len(location)}",
            "site": site_name,
            "job_url": f"https://example.com/{site_name}/{location}",
            "title": f"{search_term} in {location}",
            "company": "Ferrow",
            "location": f"{location}, Germany",
            "date_posted": date(2026, 3, 4),
            "job_type": "fulltime",
            "salary_source": "direct_data",
            "interval": "yearly",
            "min_amount": 41000.0,
            "max_amount": float("nan"),
            "currency": "EUR",
            "is_remote": False,
            "emails": "jobs@example.com",
            "description": "<p>You will bake rye bread before dawn and train two apprentices.</p>",
        }
        jobs = pd.DataFrame([] if outcome == "empty" else [row], columns=list(row))
        jobs.attrs = {"errors": {site_name: "429 from the site"} if outcome == "blocked" else {}, "warnings": {}}
        return jobs


@pytest.fixture(autouse=True)
def library(monkeypatch):
    stand_in = Library()
    monkeypatch.setitem(sys.modules, "jobspy", SimpleNamespace(scrape_jobs=stand_in.scrape_jobs))
    return stand_in


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path / "data")


def download(workspace, **settings):
    settings = {"location": ["Bonn", "Erfurt"], "country": "germany", "delay": 0, **settings}
    return workspace.download("jobspy", "Baker", **settings).downloads["jobspy"]


def test_half_an_emoji_costs_no_search(workspace, library, monkeypatch):
    @wraps(library.scrape_jobs)
    def scrape(**arguments):
        jobs = library.scrape_jobs(**arguments)
        return jobs.assign(title=pd.Series(["Baker\ud83d"], dtype=object))

    monkeypatch.setattr(sys.modules["jobspy"], "scrape_jobs", scrape)
    assert download(workspace).problems == []
    assert [ad.fields["_row"]["title"] for ad in workspace.extracted("jobspy")] == ["Baker"] * 4


def test_it_resumes_after_an_interruption(workspace, library):
    library.outcomes = {("indeed", "Bonn"): "empty", ("linkedin", "Erfurt"): KeyboardInterrupt()}
    with pytest.raises(KeyboardInterrupt):
        download(workspace)
    library.calls, library.outcomes = [], {}
    report = download(workspace)
    assert library.calls == [("linkedin", "Erfurt"), ("indeed", "Erfurt")]
    assert (report.fetched, report.unchanged, report.problems) == (2, 2, [])
    assert download(workspace, repeat_after=0).fetched == 4


@pytest.mark.parametrize(("outcome", "saved"), [("blocked", 3), (ValueError("429 from the site"), 2)])
def test_a_site_that_fails_is_left_alone_until_the_next_run(workspace, library, outcome, saved):
    library.outcomes = {("linkedin", "Bonn"): outcome}
    report = download(workspace)
    assert library.calls == [("linkedin", "Bonn"), ("indeed", "Bonn"), ("indeed", "Erfurt")]
    assert (report.fetched, report.failed) == (saved, ["Baker"])
    assert "429" in report.problems[0]
    library.calls, library.outcomes = [], {}
    download(workspace)
    assert library.calls == [("linkedin", "Bonn"), ("linkedin", "Erfurt")]


def test_settings_reach_the_library_in_its_units(workspace, library):
    download(workspace, site=["Indeed"], distance=40, days=2, max_ads=30)
    assert library.last == {"distance": 25, "country": "germany", "hours": 48, "most": 30}


def test_no_country_or_target_is_assumed(workspace, library):
    with pytest.raises(UsageError, match="--country"):
        download(workspace, country=None)
    with pytest.raises(UsageError, match="needs a target"):
        workspace.download("jobspy")
    assert library.calls == []


def test_a_setting_that_the_library_refuses(workspace, library):
    library.outcomes = {("indeed", "Bonn"): ValueError("Invalid country_indeed: 'atlantis'.")}
    with pytest.raises(UsageError, match="atlantis"):
        download(workspace, site=["indeed"], country="Atlantis")


def test_without_the_library(workspace, monkeypatch):
    monkeypatch.setitem(sys.modules, "jobspy", None)
    assert ".[jobspy]" in download(workspace).problems[0]


def test_the_help_warns():
    assert "terms forbid automated access" in " ".join(CliRunner().invoke(run, ["jobspy", "--help"]).output.split())


@pytest.mark.slow
def test_the_rows(workspace, library):
    library.outcomes = {("indeed", "Erfurt"): "empty"}
    download(workspace)
    download(workspace, repeat_after=0)
    assert workspace.merge(workers=1).problems == []
    rows = workspace.load("postings").order("url").to_arrow_table().to_pylist()
    assert [row["city"] for row in rows] == ["Bonn", "Bonn", "Erfurt"]
    wanted = {"source": "jobspy", "posted_at": date(2026, 3, 4), "salary_min": 41000, "salary_currency": "EUR"}
    assert wanted.items() <= rows[0].items()
    assert rows[0]["fetched_at"] and rows[0]["description"].startswith("You will bake")
    assert "jobs@example.com" not in str(rows)


def test_a_search_whose_manifest_is_lost_is_kept_and_an_interrupted_one_is_not(workspace):
    whole, cut = download(workspace, site=["linkedin"]).raw_files
    workspace.store.remove(f"raw/jobspy/{whole}.manifest")
    workspace.store.remove(f"raw/jobspy/{cut}.manifest")
    workspace.store.write(f"raw/jobspy/{cut}.manifest.draft", b"")
    download(workspace, site=["linkedin"], location=["Jena"])
    workspace.merge()
    assert sorted(workspace.load("postings").select("city").fetchall()) == [("Bonn",), ("Jena",)]
