"""The same filters, spelt as people type them, give the same jobs through every interface."""

import json
from datetime import date, timedelta

import pytest
from click.testing import CliRunner

from jobextract import Workspace
from jobextract.analysis import Market
from jobextract.cli import main
from jobextract.outputs.serve.api_keys import VARIABLE
from jobextract.query.filters import FILTERS
from tests.outputs.publish.conftest import db, new_database, no_other_database, server  # noqa: F401
from tests.outputs.site.test_files import content
from tests.support.api import serving

ENGLISH = (
    "We are a small firm that builds tools for farmers, and we are looking for a colleague who will work closely with "
    "the whole team. You will plan your own week, talk to our customers, and help us to decide what we make next. "
    "We care about careful work, and we give you the time that it takes. "
) * 2
GERMAN = (
    "Wir sind ein kleiner Betrieb und suchen eine Kollegin oder einen Kollegen, der gern im Team arbeitet. Sie planen "
    "Ihre Woche selbst, sprechen mit unseren Kunden und helfen uns bei der Entscheidung, was wir als Nächstes bauen. "
    "Uns ist sorgfältige Arbeit wichtig, und wir geben Ihnen die Zeit dafür. "
) * 2
TODAY = date.today()
ADS = {
    "backend": {
        "title": "Senior Backend Engineer",
        "company": "Orrin Labs GmbH",
        "location": "Munich, Germany",
        "description": f"{GERMAN} Sie kennen Kubernetes und C++.",
        "salary": "€80,000 a year",
        "employment_type": "Full-time",
        "date_posted": "2026-03-01",
        "scraped_at": "2026-03-02T09:00:00Z",
        "expires_at": "2026-04-01",
    },
    "data": {
        "title": "Junior Data Scientist",
        "company": "Parwick Steel",
        "location": "Malmö, Sweden",
        "description": f"{ENGLISH} You know C# and Kubernetes. This is a fully remote role.",
        "salary": "€50,000 a year",
        "employment_type": "Part-time",
        "date_posted": "2026-04-01",
        "scraped_at": "2026-04-02T09:00:00Z",
    },
    "welder": {
        "title": "Welder",
        "company": "Quennell Cycles",
        "location": "Amsterdam, Netherlands",
        "description": f"{ENGLISH} You have at least 3 years of experience.",
        "salary": "£90,000 a year",
        "date_posted": str(TODAY - timedelta(2)),
        "scraped_at": f"{TODAY - timedelta(1)}T09:00:00Z",
    },
}
CASES = [
    ({"skills": "k8s"}, "backend data"),
    ({"skills": "k8s, c++"}, "backend"),
    ({"skills": ["c#", "KUBERNETES"]}, "data"),
    ({"city": "München"}, "backend"),
    ({"place": "Munich, Bavaria, DE"}, "backend"),
    ({"city": "malmo,amsterdam"}, "data welder"),
    ({"country": "Deutschland"}, "backend"),
    ({"country": ["se", "the Netherlands"]}, "data welder"),
    ({"region": "Bayern"}, "backend"),
    ({"role": "backend developer"}, "backend"),
    ({"role": "Data Science"}, "data"),
    ({"role": "data_scientist"}, "data"),
    ({"isco": "25"}, "backend data"),
    ({"isco": "7212, 2511"}, "data welder"),
    ({"esco": "2511.4"}, "data"),
    ({"soc": "51-4121"}, "welder"),
    ({"company_id": "orrin labs"}, "backend"),
    ({"seniority": "Sr"}, "backend"),
    ({"work_mode": "Remote"}, "data"),
    ({"employment_type": "Vollzeit"}, "backend"),
    ({"experience": "3-4"}, "welder"),
    ({"persona": "Junior"}, "data"),
    ({"without_language": "German"}, "data welder"),
    ({"source": "Files", "status": "Expired"}, "backend"),
    ({"without_source": "adzuna", "status": "Expired"}, "backend"),
    ({"dataset": "Cycle Trade", "country": "NL"}, "welder"),
    ({"agency": False, "country": "NL"}, "welder"),
    ({"live": True}, "welder"),
    ({"sponsor": True}, "welder"),
    ({"visa": True}, "welder"),
    ({"tech": True}, "backend data"),
    ({"is_tech": True}, "backend data"),
    ({"is_tech": False}, "welder"),
    ({"posted_after": "2026-03-01", "posted_before": date(2026, 4, 1)}, "backend"),
    ({"posted_after": "1w"}, "welder"),
    ({"new_since": "7d"}, "welder"),
    ({"new_since": "2026-03-03", "new_before": "2026-04-02T12:00+02:00"}, "data"),
    ({"salary_min": 60_000}, "backend"),
    ({"salary_min": 60_000, "currency": "gbp"}, "welder"),
    ({"where": "salary_max < 60000", "country": "Sverige"}, "data"),
]
each_case = pytest.mark.parametrize(("filters", "expected"), CASES, ids=[str(filters) for filters, _ in CASES])


@pytest.fixture(scope="module")
def filled(tmp_path_factory):
    folder = tmp_path_factory.mktemp("filters")
    (folder / "ads.jsonl").write_text("".join(json.dumps(ad) + "\n" for ad in ADS.values()))
    (folder / "ind.csv").write_text("Organisation,KvK number\nQuennell Cycles B.V.,01234567\n")
    workspace = Workspace(folder / "data")
    workspace.reference_load("nl-ind", folder / "ind.csv")
    assert not workspace.run("files", folder / "ads.jsonl", dataset="cycle-trade").problems
    return workspace


@pytest.fixture(scope="module")
def api(filled):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(VARIABLE, " ")
        with serving(filled) as client:
            yield client


def named(titles):
    titles = set(titles)
    return " ".join(name for name, ad in ADS.items() if ad["title"] in titles)


def run(workspace, *words, filters):
    options, negated = [], {"is_tech": "--not-tech", "agency": "--no-agency"}
    for name, value in filters.items():
        flag = "--" + name.replace("_", "-")
        for each in value if isinstance(value, list) else [value]:
            options += [flag] if each is True else [negated[name]] if each is False else [flag, each]
    result = CliRunner().invoke(main, list(map(str, ["-w", workspace.store, *words, *options])))
    assert result.exit_code == 0 and "Warning" not in result.stderr, result.stderr


def test_the_cases_cover_every_filter():
    assert {name for filters, _ in CASES for name in filters} == set(FILTERS)


@each_case
def test_load_market_export_and_the_api(filled, api, tmp_path, caplog, filters, expected):
    for rows in filled.load(**filters), Market(filled, **filters).selected():
        assert named(title for (title,) in rows.select("title").fetchall()) == expected
    assert not caplog.messages
    run(filled, "export", tmp_path / "jobs.jsonl", filters=filters)
    assert named(json.loads(line)["title"] for line in (tmp_path / "jobs.jsonl").read_bytes().splitlines()) == expected
    if "where" not in filters:
        reply = api.ok("/v1/jobs", **filters)
        assert named(job["title"] for job in reply["data"]) == expected and not reply["meta"]["unmatched"]
        benchmark = api.ok("/v1/salaries/benchmark", **filters)["data"]
        assert benchmark["sample"] + benchmark["unknown"] == len(expected.split())


@pytest.mark.slow
@each_case
def test_the_site(filled, tmp_path, filters, expected):
    run(filled, "site", tmp_path, filters=filters)
    assert named(ad["title"] for ad in content((tmp_path / "ads/0.js").read_bytes()).values()) == expected


@pytest.mark.slow
@each_case
def test_serve(filled, monkeypatch, filters, expected):
    monkeypatch.setenv(VARIABLE, " ")
    with serving(filled, **filters) as api:
        assert named(api.titles()) == expected


@pytest.mark.slow
def test_publish(filled, db):  # noqa: F811
    for filters, expected in CASES:
        run(filled, "publish", db.url, filters=filters)
        assert named(db.column("SELECT title FROM jobs")) == expected, filters
