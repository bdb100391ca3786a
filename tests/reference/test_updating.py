import gzip
import json
from io import BytesIO
from zipfile import ZipFile

import pytest
from openpyxl import Workbook

from jobextract.derive import list_roles
from jobextract.reference import Wages, list_references, occupation_wages, role_wages
from jobextract.reference.catalogue import REFERENCES
from jobextract.reference.contents import read_contents
from jobextract.reference.wages import soc_codes
from jobextract.util.errors import BadInput, JobextractError
from jobextract.workspace.lock import writing
from tests.support.server import Answer, Server

IND = 'Organisation,KVK number\nCafé Orrin & Vale B.V.,01234567\n"Zorvanta, Noord",\n'
UK = "Organisation Name,Town/City,County,Type & Rating,Route\n Orrin Ltd ,Leeds,,Worker (A rating),Skilled Worker\n"
WAGES = [
    ["AREA", "NAICS", "OCC_CODE", "OCC_TITLE", "A_PCT10", "A_PCT25", "A_MEDIAN", "A_PCT75", "A_PCT90"],
    ["99", "000000", "15-1252", "Software Developers", 70000, "90,000", 120000, 160000, "#"],
    ["06", "000000", "15-1252", "Software Developers", 1, 2, 3, 4, 5],
]


def workbook(rows, title="Sheet"):
    book, file = Workbook(), BytesIO()
    book.active.title = title
    for row in rows:
        book.active.append(row)
    book.save(file)
    return file.getvalue()


def zipped(name, data):
    with ZipFile(file := BytesIO(), "w") as archive:
        archive.writestr(name, data)
    return file.getvalue()


def ind_page(count=0, rows=""):
    rows += "".join(f'<tr><th scope="row">Firm {n} B.V.</th><td>{n + 1:08}</td></tr>' for n in range(count))
    return (
        "<html><meta charset=utf-8><p>The overview was last updated on 3 August 2026.</p>"
        f"<table><tr><th>Organisation</th><th>KVK number</th></tr>{rows}</table></html>"
    )


def copies(workspace, name):
    return next(each["copies"] for each in list_references(workspace.store) if each["name"] == name)


@pytest.fixture
def server():
    with Server() as running:
        yield running


@pytest.fixture
def download(workspace, server):
    return lambda name, **more: workspace.reference_download(name, base_url=server.url, delay=0, retries=0, **more)


@pytest.mark.parametrize(
    "data",
    [
        IND.encode(),
        gzip.compress(IND.encode()),
        zipped("folder/ind.csv", IND),
        IND.encode("utf-16"),
        "Register\r\n\r\nKvK-nummer;Organisatie\r\n1234567;Café Orrin & Vale B.V.\r\n;Zorvanta, Noord\r\n".encode(
            "utf-8-sig"
        ),
        workbook([["Organisation", "KVK"], ["Café Orrin & Vale B.V.", 1234567], ["Zorvanta, Noord"]]),
        ind_page(rows="<tr><td>Caf&eacute; Orrin &amp; Vale B.V.<td>001234567<tr><th>Zorvanta, Noord<td>").encode(),
    ],
    ids=["csv", "gzip", "zip", "utf-16", "excel-csv", "xlsx", "page"],
)
def test_a_register_reads_the_same_however_it_was_saved(data):
    found = [(sponsor.name, sponsor.number) for sponsor in read_contents("nl-ind", data).sponsors]
    assert found == [("Café Orrin & Vale B.V.", "01234567"), ("Zorvanta, Noord", None)]


def test_load_starts_a_workspace_and_keeps_the_file_as_it_is(command, tmp_path):
    (file := tmp_path / "register 2026-07-01.csv.gz").write_bytes(gzip.compress(IND.encode()))
    assert command("reference", "load", "nl-ind", file).exit_code == 0
    [copy] = json.loads(command("reference", "list", "--json").stdout)[0]["copies"]
    assert (copy["date"], copy["source"], copy["entries"]) == ("2026-07-01", str(file), 2)
    assert (tmp_path / "workspace/reference/nl-ind" / copy["file"]).read_bytes() == file.read_bytes()
    assert "2026-07-01" in command("reference", "list").stdout


@pytest.mark.parametrize(
    ("name", "data", "status", "cause"),
    [
        ("nl-ind", UK.encode(), 1, 'no table with the headings "Organisation" and "KVK number"'),
        ("nl-ind", b"", 1, "it is empty"),
        ("nl-ind", b"Organisation,KVK\n", 1, "no entries"),
        ("nl-ind", b"Organisation,KVK\nOrrin,1.23E+07\n", 1, "rounded the KvK number"),
        ("nl-ind", b"Organisation,KVK\nOrrin,1\nVale, Noord,2\n", 1, "line 3 has 3 cells"),
        ("nl-ind", gzip.compress(IND.encode() * 99)[:-20], 1, "cut off"),
        ("uk-sponsors", UK.encode() + b"Vale Ltd,Lee", 1, "cut off"),
        ("bls-oews", workbook(WAGES)[:-99], 1, "cut-off"),
        ("ind", IND.encode(), 2, "Choose one of: nl-ind"),
    ],
    ids=range(9),
)
def test_a_bad_file_gets_one_line_and_changes_nothing(command, tmp_path, name, data, status, cause):
    (tmp_path / "file").write_bytes(data)
    result = command("reference", "load", name, tmp_path / "file")
    assert (result.exit_code, result.stderr.count("\n")) == (status, 1)
    assert cause in result.stderr
    assert not (tmp_path / "workspace").exists()


def test_load_respects_the_lock(workspace, tmp_path):
    (tmp_path / "uk.csv").write_text(UK)
    with writing(workspace.store), pytest.raises(JobextractError, match="Another jobextract"):
        workspace.reference_load("uk-sponsors", tmp_path / "uk.csv")


@pytest.mark.parametrize(
    "broken",
    [
        "<html>Down for maintenance</html>",
        ind_page(200)[:-500],
        ind_page(120),
        Answer(status=503),
        Answer(ind_page(200), cut_at=900),
    ],
    ids=["maintenance", "cut page", "shrunk", "503", "hung up"],
)
def test_a_broken_download_leaves_the_good_copy(workspace, server, download, broken):
    server.on(REFERENCES["nl-ind"].path, ind_page(200), broken)
    [good] = download("nl-ind")["copies"]
    assert (good["date"], good["entries"]) == ("2026-08-03", 200)
    with pytest.raises(JobextractError):
        download("nl-ind")
    assert copies(workspace, "nl-ind") == [good]
    assert workspace.store.read(f"reference/nl-ind/{good['file']}") == ind_page(200).encode()


def test_force_takes_a_shorter_register(workspace, server, download, command):
    server.on(REFERENCES["nl-ind"].path, ind_page(200), ind_page(9))
    download("nl-ind")
    assert command("reference", "download", "nl-ind", "--base-url", server.url, "--force").exit_code == 0
    [copy] = copies(workspace, "nl-ind")
    assert copy["entries"] == 9
    assert workspace.store.names("reference/nl-ind") == [copy["file"], "manifest.json"]


def test_the_uk_file_is_found_on_its_page(server, download):
    file = "/media/6a1/2026-07-24_-_Workers.csv"
    server.on(
        REFERENCES["uk-sponsors"].path, f'<a href="/csv-preview/6a1/x.csv">View</a><a href="{file}">CSV</a>', "<p>"
    )
    server.on(file, UK)
    [copy] = download("uk-sponsors")["copies"]
    assert (copy["date"], copy["source"]) == ("2026-07-24", server.url + file)
    with pytest.raises(JobextractError, match="no link to the file"):
        download("uk-sponsors")


def test_the_uk_file_is_found_through_the_content_api_and_read_in_the_layout_of_june_2026(server, download):
    file = "/media/6a1/Web_Register_-_2026-06-29.csv"
    data = (
        "Sponsor Licence Number,Organisation Name,TierRating,Migrant Classification,Sponsor Status\n"
        "AB12,Orrin Ltd,Worker (B rating),Skilled Worker,Licensed and Fully Active\n"
        "CD34,Vale Ltd,Worker (A rating),Skilled Worker,Revoked\n"
    )
    files = [{"url": "/guidance"}, {"url": server.url + file}]
    server.on(REFERENCES["uk-sponsors"].api_path, {"details": {"attachments": files}})
    server.on(file, data)
    assert download("uk-sponsors")["copies"][0]["date"] == "2026-06-29" and len(server.requests) == 2
    found = [(each.name, each.number, each.note) for each in read_contents("uk-sponsors", data.encode()).sponsors]
    assert found == [("Orrin Ltd", "AB12", "licensed for Skilled Worker (B rating)")]


def test_the_refusal_of_bls_names_the_option_that_helps(server, command):
    def guarded(body):
        return lambda request: body if "@" in request.headers["User-Agent"] else Answer("Access Denied", 403)

    server.on(REFERENCES["bls-oews"].path, guarded('<a href="/oesm25nat.zip">National</a>'))
    server.on("/oesm25nat.zip", guarded(zipped("national_M2025_dl.xlsx", workbook(WAGES))))
    line = ("reference", "download", "bls-oews", "--base-url", server.url)
    assert "--contact you@example.com" in (error := command(*line).stderr) and "delay" not in error
    assert command(*line, "--contact", "you@example.com").exit_code == 0


def test_years_of_petitions_add_up(server, download):
    for year in (2019, 2022, 2023):
        server.on(
            REFERENCES["us-h1b"].path.format(year=year), f"Fiscal Year,Employer,Initial Approvals\n{year},ORRIN,1\n"
        )
    download("us-h1b")
    assert [copy["date"] for copy in download("us-h1b", years=[2019, 2023])["copies"]] == ["2019", "2022", "2023"]


def test_a_count_is_read_in_any_notation_or_refused():
    def approved(cell):
        return (
            read_contents("us-h1b", f"Fiscal Year;Employer;Approvals\n2023;ORRIN;{cell}\n".encode())
            .sponsors[0]
            .approved
        )

    assert [approved(cell) for cell in ("1200", "1,200", "1200.0", "1.2E+03", "1,20e3", "-")] == [1200] * 5 + [0]
    with pytest.raises(BadInput, match="'12 or so', in the row of ORRIN, is no plain number"):
        approved("12 or so")


def test_a_wage_is_null_only_where_it_is_withheld():
    def median(cell):
        return read_contents("bls-oews", workbook([WAGES[0], [*WAGES[1][:6], cell, 1, 1]])).wages[0].p50

    assert [median(cell) for cell in ("$90,000", "90000 USD", "9E+04", "*", ">=239,200")] == [90000] * 3 + [None] * 2
    with pytest.raises(BadInput, match="'90k', in the row of 15-1252"):
        median("90k")


def test_wages_for_a_role(workspace, server, download):
    assert role_wages(workspace.store, "backend") is None
    server.on("/oes/tables.htm", "".join(f'<a href="/oes/r/oesm{year}nat.zip">XLS</a>' for year in (23, 24, 22)))
    server.on("/oes/r/oesm24nat.zip", zipped("oesm24nat/national_M2024_dl.xlsx", workbook(WAGES)))
    download("bls-oews")
    wages = Wages("Software Developers", "15-1252", 2024, 70_000, 90_000, 120_000, 160_000, None)
    assert role_wages(workspace.store, "backend") == occupation_wages(workspace.store, "15-1252") == wages
    assert [role_wages(workspace.store, role) for role in ("nursing", "policy", None)] == [None] * 3


def test_every_role_has_a_code_or_is_known_to_lack_one():
    assert {role.id for role in list_roles()} ^ set(soc_codes()) == {"product_management", "policy"}


@pytest.mark.slow
def test_every_code_is_in_the_publishers_table(workspace, shared):
    workspace.reference_load("bls-oews", shared / "reference/oews/national_M2024_dl.xlsx")
    assert all(role_wages(workspace.store, role).p25 for role in soc_codes())
