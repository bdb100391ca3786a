"""The ECB's rates: kept, refreshed by a plain run, and applied by the merge."""

import io
import zipfile
from datetime import date, timedelta
from pathlib import Path

import pytest

from jobextract.normalise import to_eur
from jobextract.normalise.pay.euros import last_installed_day
from jobextract.reference import list_references, rates
from jobextract.util.errors import JobextractError
from tests.support.server import Answer, Server

HISTORY = "/stats/eurofxref/eurofxref-hist.zip"
LAST = last_installed_day()
DAY = [LAST + timedelta(days) for days in range(5)]


@pytest.fixture(autouse=True)
def rates_may_be_newer_than_today(monkeypatch):
    """The installed rates may end today."""
    monkeypatch.setattr(rates, "CLOCK_MARGIN", timedelta(10))


def history(*dollars):
    """The bank's zip, with a dollar rate for each day after the installed ones."""
    rows = [f"{day},{rate},N/A," for day, rate in zip(DAY[1:], dollars, strict=False)]
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("eurofxref-hist.csv", "\n".join(["Date,USD,GBP,", *reversed(rows), ""]))
    return file.getvalue()


def daily(day, rate):
    return (
        '<?xml version="1.0"?><gesmes:Envelope xmlns:gesmes="urn:a" xmlns="urn:b">'
        f"<Cube><Cube time='{day}'><Cube currency='USD' rate='{rate}'/></Cube></Cube></gesmes:Envelope>"
    )


def ad(title, **fields):
    return {"title": title, "url": f"https://tarn.example/{title}", "salary": "USD 60,000 a year", **fields}


def euros(workspace, table="jobs"):
    return dict(workspace.load(table).select("title, salary_annual_eur_min").fetchall())


def notes(workspace):
    entries = "SELECT title, unnest(evidence) AS entry FROM jobs"
    query = f"SELECT title, list(entry.note) FROM ({entries}) WHERE entry.field = 'salary_annual_eur_min' GROUP BY ALL"
    return dict(workspace.sql(query).fetchall())


def shards(workspace):
    folder = Path(workspace.store.url("cache"))
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*.parquet")}


@pytest.fixture
def bank():
    with Server() as server:
        yield server


def test_new_rates_reach_new_ads_and_redo_no_shard(workspace, ads_file, bank):
    days = {"Baker": date(2024, 1, 2), "Cook": DAY[1], "Waiter": DAY[4]}
    ads = [ad(title, date_posted=str(day)) for title, day in days.items()]
    workspace.run("files", ads_file([*ads, ad("Porter", date_posted=str(DAY[1]), salary="£30,000 a year")]), workers=1)
    assert euros(workspace)["Waiter"] == to_eur(60_000, "USD", LAST)
    assert notes(workspace)["Waiter"] == [f"at the ECB's rate of {LAST}"]
    before = shards(workspace)

    bank.on(HISTORY, history(2, 3))
    workspace.reference_download("ecb", base_url=bank.url)
    expected = {"Baker": 54_764.51, "Cook": 30_000, "Waiter": 20_000, "Porter": None}  # the pound is quoted no more
    assert euros(workspace) == euros(workspace, "postings") == expected
    assert notes(workspace) == {"Waiter": [f"at the ECB's rate of {DAY[2]}"]}
    assert shards(workspace) == before != {}


def test_later_rates_and_fetches_do_not_edit_a_job(workspace, ads_file, bank):
    night = f"{DAY[2]}T02:00:00Z"  # that day's rate is not out yet
    ads = [ad("Cook", date_posted=str(DAY[2]), scraped_at=night), ad("Baker", scraped_at=night)]
    workspace.run("files", ads_file(ads), workers=1)
    bank.on(HISTORY, history(2), history(2, 3, 4))
    workspace.reference_download("ecb", base_url=bank.url)
    first = euros(workspace), notes(workspace)
    assert first[0] == {"Cook": 30_000, "Baker": 30_000}

    workspace.run(
        "files", ads_file([each | {"scraped_at": f"{DAY[4]}T02:00:00Z"} for each in ads], "2.jsonl"), workers=1
    )
    workspace.reference_download("ecb", base_url=bank.url)
    assert (euros(workspace), notes(workspace)) == first


def test_daily_files_add_up_until_a_history_covers_them(workspace, ads_file, tmp_path):
    workspace.run(
        "files", ads_file([ad("Cook", date_posted=str(DAY[1])), ad("Baker", date_posted=str(DAY[2]))]), workers=1
    )
    for day, rate in ((DAY[1], 2), (DAY[2], 3)):
        (tmp_path / "daily.xml").write_text(daily(day, rate))
        workspace.reference_load("ecb", tmp_path / "daily.xml")
    assert euros(workspace) == {"Cook": 30_000, "Baker": 20_000}
    (tmp_path / "history.zip").write_bytes(history(2, 3, 4))
    assert [copy["entries"] for copy in workspace.reference_load("ecb", tmp_path / "history.zip")["copies"]] == [3]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (daily(DAY[1], 0), "is no rate"),
        (daily(DAY[1], "nan"), "is no rate"),
        (daily("2199-01-01", 2), "in the future"),
        (daily(DAY[1], 2)[:-30], "cut off"),
        ("Date,USD\n28/05/2026,1.1\n", "is no day"),
        ("<html><p>Back soon</p></html>", "no table"),
    ],
)
def test_a_bad_file_is_refused(workspace, tmp_path, content, cause):
    (tmp_path / "rates").write_text(content)
    with pytest.raises(JobextractError, match=f"rates is not usable as ecb: .*{cause}"):
        workspace.reference_load("ecb", tmp_path / "rates")


def follow(workspace, file, bank):
    config = f'[sources.files]\ntargets = ["{file.as_posix()}"]\n[nightly]\nrates_url = "{bank.url}"\n'
    workspace.store.write("jobextract.toml", config.encode())


def test_only_a_plain_run_refreshes_the_rates_and_once_a_day(workspace, ads_file, bank):
    follow(workspace, ads_file([ad("Cook", date_posted=str(DAY[1]))]), bank)
    bank.on(HISTORY, history(2))
    workspace.run("files", workers=1)
    assert bank.paths == []
    for _ in range(2):
        workspace.run(workers=1)
    assert bank.paths == [HISTORY]
    assert euros(workspace) == {"Cook": 30_000}


@pytest.mark.parametrize(
    "answer", [Answer(status=404), "<p>Maintenance</p>", history(2)[:40]], ids=["404", "page", "cut"]
)
def test_a_failed_refresh_does_not_fail_the_run(workspace, ads_file, bank, command, answer):
    follow(workspace, ads_file([ad("Cook", date_posted=str(DAY[1]))]), bank)
    bank.on(HISTORY, answer)
    result = command("run", "--workers", 1)
    assert result.exit_code == 0
    assert "euro rates were not refreshed" in result.output
    assert euros(workspace) == {"Cook": to_eur(60_000, "USD", LAST)}
    assert not any(reference["copies"] for reference in list_references(workspace.store))


@pytest.mark.slow
def test_the_banks_own_files(shared):
    from currency_converter import CURRENCY_FILE

    [(day, quoted)] = rates.read_rates((shared / "services/boards/ecb/eurofxref-daily.xml").read_bytes()).items()
    assert len(quoted) == 29
    assert rates.read_rates(Path(CURRENCY_FILE).read_bytes())[day] == quoted
