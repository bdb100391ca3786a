"""Filters, options and folders as a newcomer gives them."""

import json

import pytest
from click.testing import CliRunner

import jobextract
from jobextract.analysis import Market, Share
from jobextract.cli import main
from jobextract.util.errors import JobextractError, UsageError
from tests.support.ads import ad, prose, rows

KINDS = [
    ("Senior Data Scientist", "Orrin Labs", "München, Germany", "You know Kubernetes and C++.", "€70,000 a year"),
    ("Junior Welder", "Parwick Steel", "Malmö, Sweden", "You know C#. This is a fully remote role.", None),
]


@pytest.fixture(scope="module")
def filled(tmp_path_factory):
    folder = tmp_path_factory.mktemp("typed")
    ads = [
        ad(n, title=title, company=f"{company} {'ABCDEF'[n // 2] * 4}", location=place, salary=pay)
        | {"description": f"{text} {prose(n)}"}
        for n, (title, company, place, text, pay) in enumerate(KINDS * 6)
    ]
    (folder / "ads.jsonl").write_text("".join(json.dumps(each) + "\n" for each in ads))
    workspace = jobextract.Workspace(folder / "data")
    workspace.run("files", folder / "ads.jsonl")
    return workspace


@pytest.mark.parametrize(
    ("filters", "warning"),
    [
        ({"skills": "Kubernets"}, "Did you mean Kubernetes?"),
        ({"seniority": "lead"}, "It holds: junior, senior."),
        ({"live": True}, "No job is live"),
        ({"sponsor": True}, "jobextract reference download"),
    ],
)
def test_an_empty_answer_says_why(filled, caplog, filters, warning):
    assert not len(filled.load(**filters)) and warning in caplog.text


@pytest.mark.parametrize(
    ("filters", "error"),
    [
        ({"seniority": "boss"}, "Give any of intern, junior"),
        ({"country": "DE,Austira"}, "'Austira' is not known"),
        ({"contry": "DE"}, "Did you mean country?"),
        ({"posted_before": "31/03/2026"}, "is no date"),
        ({"salary_min": float("nan")}, "salary_min: nan cannot be read"),
        ({"city": 3}, "city: 3 cannot be read"),
        ({"where": "titel = ''"}, "does not fit the table"),
    ],
)
def test_a_filter_that_cannot_be_read_is_an_error(filled, filters, error):
    for interface in jobextract.load, Market:
        with pytest.raises(UsageError, match=error):
            interface(filled, **filters)


def test_a_flag_that_is_off_is_no_filter(filled):
    assert len(filled.load(tech=False, live=False, sponsor=False, country=[], where=None)) == 12


def test_postings_take_the_filters_too(filled):
    assert filled.load("postings", source="Files", skills="k8s").select("city").distinct().fetchall() == [("Munich",)]


def test_companies_are_filtered_by_their_jobs(filled):
    names = filled.load("companies", country="SE", where="name LIKE '%AAAA'").select("name").fetchall()
    assert names == [("Parwick Steel AAAA",)]


def test_a_list_column_compared_with_text(filled, tmp_path):
    with pytest.raises(UsageError, match="'Python' IN skills"):
        filled.export(tmp_path / "jobs.csv", where="skills = 'C#'")
    assert len(filled.load(where="'C#' IN skills")) == 6


def test_a_market_from_a_folder_has_benchmarks_and_trends(filled):
    market = Market(str(filled.store), country="de", currency="eur")
    assert market.salary_benchmark().p50 == 70_000
    assert {"Kubernetes", "C++"} <= {row.skill for row in market.skill_trends("365d").rows}
    assert len(market.where(country=[]).selected()) == 12 and len(market.selected()) == 6


def test_what_a_market_cannot_take(filled):
    with pytest.raises(UsageError, match=r"before `\.df"):
        Market(filled.load().df())
    with pytest.raises(UsageError, match="without `columns`"):
        Market(filled.load(columns="title"))
    with pytest.raises(UsageError, match="not its class"):
        Market(filled).measure(Share)


def test_a_workspace_nearby_is_named(filled, monkeypatch):
    monkeypatch.delenv("JOBEXTRACT_WORKSPACE", raising=False)
    monkeypatch.chdir(f"{filled.store}/tables")
    with pytest.raises(JobextractError, match=f"there is one at {filled.store}"):
        jobextract.load()
    with pytest.raises(UsageError, match="is a file"):
        jobextract.load("current.json")


@pytest.mark.parametrize(
    ("words", "status", "said"),
    [
        (["export", "out.csv", "--skill", "k8s", "--role", "data science"], 0, "6 rows of jobs"),
        (["exprot", "out.csv"], 2, "Did you mean export?"),
        (["run", "my ads.csv"], 2, "jobextract run files 'my ads.csv'"),
        (["run", "https://jobs.example.com/acme"], 2, "jobextract add URL"),
        (["reference", "load", "NL_IND", "."], 2, "is a folder"),
        (["reference", "load", "nl-ind", "a.csv", "b.csv"], 2, "has one current file"),
    ],
)
def test_commands_with_the_workspace_last(filled, tmp_path, monkeypatch, words, status, said):
    monkeypatch.chdir(tmp_path)
    result = CliRunner().invoke(main, [*words, "-w", str(filled.store)])
    assert result.exit_code == status and said in result.stderr


@pytest.mark.slow
def test_filtered_employers_and_skills_keep_their_tables_order(workspace, ads_file):
    skills = ["Python", "SQL", "Excel", "Java", "Docker", "AWS", "Tableau"]
    texts = (f"{prose(n, 30)} You need experience with {skills[n % 7]}." for n in range(300))
    ads = [ad(n, title=f"Planner {n}0", company=f"Firm {n % 9}", description=text) for n, text in enumerate(texts)]
    workspace.run("files", ads_file(ads), workers=1)
    for table in "companies", "skills":
        chosen = rows(workspace, table, country="GB")
        assert len(chosen) > 5 and chosen == [row for row in rows(workspace, table) if row in chosen]
