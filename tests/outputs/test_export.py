import json
import re
from datetime import UTC, datetime, timedelta
from pathlib import Path

import msgspec
import openpyxl
import pandas as pd
import pytest

import jobextract
from jobextract.formats.csv_writer import csv_field, csv_line
from jobextract.outputs.export import export_rows
from jobextract.query.views import records
from jobextract.util.errors import UsageError
from tests.support.ads import ad, prose, rows
from tests.support.market import invented_jobs, job, table_of

HOSTILE = ['=HYPERLINK("https://x.example")', "+1+1 Buyer", "@SUM(A1) Buyer", "{=1+1} Buyer"]
ADS = [
    ad(1, title="Python Developer", company="Åkerö Möbler", location="Malmö, Sweden", salary="45 000 kr per månad"),
    ad(2, title="Welder", description=prose(2, 7000), posted="2026-05-01", employment_type="Full-time, temporary"),
    *(ad(n, title=title, description=prose(n)) for n, title in enumerate(HOSTILE, 3)),
]


@pytest.fixture(scope="module")
def filled(tmp_path_factory):
    folder = tmp_path_factory.mktemp("export")
    (folder / "ads.jsonl").write_text("".join(json.dumps(ad) + "\n" for ad in ADS))
    workspace = jobextract.Workspace(folder / "workspace")
    workspace.run("files", folder / "ads.jsonl")
    return workspace


@pytest.mark.parametrize(
    ("name", "read"),
    [
        ("jobs.csv", pd.read_csv),
        ("jobs.XLSX", pd.read_excel),
        ("jobs.parquet", pd.read_parquet),
        ("new/jobs.jsonl", lambda path: pd.read_json(path, lines=True)),
    ],
)
def test_pandas_reads_every_format(filled, tmp_path, name, read):
    assert filled.export(tmp_path / name) == len(ADS)
    frame = read(tmp_path / name)
    assert list(frame.columns) == filled.load().columns and len(frame) == len(ADS)
    assert (frame.company[0], frame.salary_min[0], str(frame.posted_at[0])[:10]) == (
        "Åkerö Möbler",
        45000,
        "2026-03-02",
    )
    assert pd.isna(frame.salary_min[1])


def test_csv_suits_excel_and_holds_no_formula(filled, tmp_path):
    filled.export(tmp_path / "jobs.csv")
    assert (tmp_path / "jobs.csv").read_bytes().startswith(b"\xef\xbb\xbfid,")
    frame = pd.read_csv(tmp_path / "jobs.csv", keep_default_na=False)
    assert list(frame.title[2:5]) == ["'" + title for title in HOSTILE[:3]]
    assert (frame.employment_types[1], frame.remote_countries[1]) == ("full_time; temporary", "")
    assert json.loads(frame.locations[0])[0]["country"] == "SE"


@pytest.mark.parametrize("columns", ["*", "title", "skills"])
def test_csv_is_formatted_as_the_commands_print_it(tmp_path, columns):
    spaces = [chr(code) for code in range(0x3001) if chr(code).isspace()]
    texts = ["", 'a "b"', "a,b", "a\nb", "\ra", "-1", "＝1", "a=1", "#", '=","', *(f"{space}+1" for space in spaces)]
    numbers = [-3.0, 0.1, 1e-05, 1e16, 52.5]
    jobs = [
        job(n, title=text, skills=[text], extra={"a": text}, latitude=numbers[n % 5]) for n, text in enumerate(texts)
    ]
    table = table_of([*jobs, *invented_jobs(50)]).select(columns)
    export_rows(table, str(tmp_path / "jobs.csv"))
    lines = [table.columns, *(row.values() for row in records(table))]
    expected = "".join(csv_line(map(csv_field, line)) for line in lines)
    written = (tmp_path / "jobs.csv").read_bytes().decode("utf-8-sig")
    assert re.sub(r"\\u00..", lambda escape: escape[0].lower(), written) == expected  # JSON allows either case


def test_json_lines_hold_the_values_that_the_commands_print(tmp_path):
    times = [datetime(2026, 5, 1, 9, 30, 0, micro, UTC) for micro in (0, 120_000)]
    odd = [job(n, title='a "b"\n\x1f\\ é😀', extra={"a b": "1"}, first_seen=time) for n, time in enumerate(times)]
    table = table_of([*odd, job(2, latitude=float("nan")), *invented_jobs(50)])
    export_rows(table, str(tmp_path / "jobs.jsonl"))
    written = (tmp_path / "jobs.jsonl").read_bytes().splitlines()
    assert list(map(json.loads, written)) == [json.loads(msgspec.json.encode(row)) for row in records(table)]


def test_xlsx_has_real_dates_no_formula_and_cells_that_fit(filled, tmp_path, caplog):
    filled.export(tmp_path / "jobs.xlsx", columns="title,posted_at,description")
    sheet = openpyxl.load_workbook(tmp_path / "jobs.xlsx").active
    assert [(cell.value, cell.data_type) for cell in sheet["A"][3:]] == [(title, "s") for title in HOSTILE]
    assert sheet["B2"].value == datetime(2026, 3, 2)
    assert len(sheet["C3"].value) == 32_767 and "cut to Excel's" in caplog.text


@pytest.mark.parametrize(
    ("filters", "titles"),
    [
        ({"country": "se"}, ["Python Developer"]),
        ({"country": ["Sweden", "FR"]}, ["Python Developer"]),
        ({"tech": True}, ["Python Developer"]),
        ({"new_since": "2026-04-01"}, ["Welder"]),
        ({"where": "salary_min > 1 OR title = 'Welder' -- either", "country": "UK"}, ["Welder"]),
        ({"live": True}, []),
    ],
)
def test_filters(filled, filters, titles):
    assert [job["title"] for job in rows(filled, **filters)] == titles


def test_new_since_takes_a_time_ago(workspace, ads_file):
    now = datetime.now(UTC)
    ads = [ad(n, description=prose(n), scraped_at=(now - timedelta(hours=n)).isoformat()) for n in (3, 20, 100, 400)]
    workspace.run("files", ads_file(ads))
    assert [len(workspace.load(new_since=span)) for span in ("1h", "12H", "1d", "1w", "30d")] == [0, 1, 2, 3, 4]


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("jobs.txt", {}, "must end in one of .csv"),
        ("jobs.csv", {"columns": "titel"}, "Did you mean title"),
        ("jobs.csv", {"where": "wage > 1"}, "wage"),
        ("jobs.csv", {"where": "title > 1 +"}, "does not fit"),
        ("jobs.csv", {"where": "title::INT > 1"}, "does not fit"),
        ("jobs.csv", {"table": "ads"}, "jobs, postings, companies"),
        ("jobs.csv", {"new_since": "March"}, "2026-03-31"),
        ("jobs.csv", {"new_since": "3m"}, "12h, 7d or 2w"),
        ("jobs.csv", {"new_since": "99999999w"}, "is no date"),
        ("jobs.csv", {"country": "Atlantis"}, "ISO code"),
    ],
)
def test_a_wrong_request_leaves_the_old_file(filled, tmp_path, name, options, message):
    (tmp_path / name).write_text("old")
    with pytest.raises(UsageError, match=message):
        filled.export(tmp_path / name, **options)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    "place",
    ["gs://ads/a.csv", "https://ads.example/a.csv", "s3://me:secret@ads/a.csv", "s3://a.csv", Path("s3://ads/a.csv")],
)
def test_an_address_is_not_taken_for_a_path(filled, tmp_path, monkeypatch, place):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(UsageError, match="s3://BUCKET/NAME") as refusal:
        filled.export(place)
    assert "secret" not in str(refusal.value) and not list(tmp_path.iterdir())


def test_a_bucket_in_a_path_object_is_not_taken_for_a_folder():
    with pytest.raises(UsageError, match="s3://BUCKET/PATH"):
        jobextract.Workspace(Path("s3://ads/data"))


def test_load_gives_frames(filled):
    light = jobextract.load(str(filled.store), light=True)
    assert "description" not in light.columns and len(light.df()) == len(light.pl()) == len(ADS)
