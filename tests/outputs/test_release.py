import hashlib
import json
from importlib.metadata import version

import frictionless
import pyarrow.parquet as pq
import pytest

from jobextract import Workspace
from jobextract.util.errors import UsageError
from tests.support.ads import ad, distinct_ads, prose, rows
from tests.support.markup import ad_page

# Each stands only in a part of an ad that must not be released.
TELLTALES = ("zqtext", "zqpay", "zqextra", "zqplace", "zqlevel", "zqtask", "zqmail", "zqpath", "zqlong", "7946")
TELLTALES += ("zqkey",)


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    folder = tmp_path_factory.mktemp("zqpath")
    text = (
        "Our zqtext team can work from home zqtext. Call 020 7946 0123 or write to zqmail@example.com.\n"
        f"Your tasks:\n- Maintain the zqtask pipelines in Python\n- Report on zqtask results\n{prose('one')}"
    )
    ad = {"title": "=Data Engineer", "company": "Orrin", "description": text, "salary": "£40,000 a year zqpay"}
    ad |= {"location": "Leeds, UK (zqplace office)", "seniority": "Senior zqlevel", "memo": "zqextra"}
    ad |= {"url": "https://scraper.example/?api_key=zqkey&page=orrin"}
    odd = {"id": str(folder / "7.html"), "title": "Cook " + "zqlong " * 40, "url": f"file://{folder}/7.html"}
    odd |= {"company": "Quennell", "industry": r"C:\Users\zqpath\list", "apply_url": "mailto:zqmail@example.com"}
    (folder / "ads.jsonl").write_text(f"{json.dumps(ad)}\n{json.dumps(odd)}\n")
    (folder / "page.html").write_text(ad_page(description=text))
    workspace = Workspace(folder / "data")
    workspace.download("sample")
    workspace.download("files", folder / "ads.jsonl", folder / "page.html")
    workspace.store.write("corrections.toml", b"same = []")
    assert workspace.release(folder / "out", title="Köche 2026")["problems"] == []
    return workspace, folder


@pytest.mark.slow
def test_frictionless_finds_the_package_valid_and_notices_a_change(released):
    workspace, folder = released
    workspace.release(part := folder / "part", country="DE")
    for package in (folder / "out", part):
        report = frictionless.validate(package / "datapackage.json")
        assert report.valid, report.flatten(["type", "message"])[:3]
    assert pq.read_table(part / "jobs.parquet")["country"].unique().to_pylist() == ["DE"]
    assert (
        sum(pq.read_table(part / "companies.parquet")["jobs"].to_pylist())
        <= pq.read_metadata(part / "jobs.parquet").num_rows
    )
    (part / "jobs.csv").write_bytes((part / "jobs.csv").read_bytes().replace(b",DE,", b",AT,", 1))
    assert frictionless.validate(part / "datapackage.json").flatten(["type"]) == [["hash-count"]]


@pytest.mark.slow
def test_no_text_contact_or_path_is_released(released):
    workspace, folder = released
    held = str(workspace.load("postings").fetchall())
    assert [word for word in TELLTALES if word not in held] == ["zqmail", "7946"]  # those never reach the tables
    for file in (folder / "out").iterdir():
        content = str(pq.read_table(file).to_pylist()) if file.suffix == ".parquet" else file.read_text("utf-8")
        assert [word for word in TELLTALES if word in content] == [], file.name
    [job] = (job for job in pq.read_table(folder / "out/jobs.parquet").to_pylist() if job["company"] == "Orrin")
    assert (job["title"], job["city"], job["salary_min"]) == ("=Data Engineer", "Leeds", 40000)
    assert {"field": "work_mode", "method": "rule"} in job["evidence"]
    assert "'=Data Engineer" in (folder / "out/jobs.csv").read_text("utf-8")


@pytest.mark.slow
def test_it_records_its_version_inputs_and_terms(released):
    workspace, folder = released
    package = json.loads((folder / "out/datapackage.json").read_text("utf-8"))
    assert (package["name"], package["software"]["version"]) == ("koche-2026", version("jobextract"))
    sources = {source["title"]: source for source in package["sources"]}
    assert sources["files"]["postings"] == 3 and "MIT" in sources["sample"]["terms"] and "GeoNames" in sources
    hashes = pq.read_table(folder / "out/inputs.parquet")["sha256"].to_pylist()
    for content in (folder / "ads.jsonl").read_bytes(), b"same = []":
        assert hashlib.sha256(content).hexdigest() in hashes
    workspace.export(folder / "jobs.parquet")
    for file in (folder / "jobs.parquet", *folder.glob("out/*.parquet"), *folder.glob("data/tables/*/*.parquet")):
        assert pq.read_schema(file).metadata[b"jobextract_version"].decode() == version("jobextract"), file


def test_a_release_is_never_overwritten_or_left_half_made(workspace, command, ads_file, tmp_path):
    workspace.run("files", ads_file([{"title": "Cook"}]), workers=1)
    with pytest.raises(UsageError, match="nothing to release"):
        workspace.release(tmp_path / "out", where="title = 'Baker'")
    assert not (tmp_path / "out").exists()
    assert command("release", tmp_path / "out", "--where", f"fetched_from = '{tmp_path}/ads.jsonl'").exit_code == 0
    assert json.loads((tmp_path / "out/datapackage.json").read_bytes())["filters"] == {"where": "(left out)"}
    with pytest.raises(UsageError, match="Name a new folder"):
        workspace.release(tmp_path / "out")


def test_an_employer_is_described_from_the_released_ads_alone(workspace, ads_file, tmp_path):
    hidden = ad(2, company="QUENNELL CYCLES LTD", location="Kassel, Germany", company_website="https://hidden.example")
    workspace.run("files", ads_file([ad(1), hidden]), workers=1)
    assert [(len(each["spellings"]), bool(each["website"])) for each in rows(workspace, "companies")] == [(2, True)]
    workspace.release(tmp_path / "out", country="GB")
    [company] = pq.read_table(tmp_path / "out/companies.parquet").to_pylist()
    assert (company["spellings"], company["website"], company["jobs"]) == (["Quennell Cycles"], None, 1)


@pytest.mark.slow
def test_rows_keep_the_tables_order_and_a_second_release_is_the_same(workspace, ads_file, tmp_path, monkeypatch):
    monkeypatch.setattr("jobextract.merge.writing.MOST_ROWS", {"postings": 6, "jobs": 6})
    monkeypatch.setattr("jobextract.outputs.release.BATCH", 4)
    workspace.run("files", ads_file(distinct_ads(200)), workers=1)
    where = "title LIKE 'Planner 1%'"
    for name in "first", "second":
        workspace.release(tmp_path / name, where=where)
        for table in "jobs", "postings":
            released = pq.read_table(tmp_path / name / f"{table}.parquet")["id"].to_pylist()
            assert released == [row["id"] for row in rows(workspace, table, where=where)] and len(released) == 111
    for file in (tmp_path / "first").iterdir():
        assert file.suffix == ".json" or file.read_bytes() == (tmp_path / "second" / file.name).read_bytes()
