"""The same ads, however they were saved, give the same rows."""

import bz2
import csv
import gzip
import io
import json
import lzma
import subprocess
import sys
import tarfile
import zipfile
from datetime import date

import openpyxl
import pandas
import pytest
from hypothesis import given
from hypothesis import strategies as st
from jobextract.sources.files import Files
from jobextract.sources.files.reading import json_rows

import jobextract
from jobextract.extract.stage import extract_piece
from jobextract.formats import delimited as csv_reader
from jobextract.formats import streams
from jobextract.source import Reply
from jobextract.util import limits
from jobextract.util.accounts import Accounts, Ledger
from jobextract.util.errors import BadInput, JobextractError

ADS = [
    {
        "title": "Bäcker",
        "company": "Müller & Söhne",
        "posted": "2026-03-14",
        "description": 'Früh auf.\nSag "Hallo"; gern.',
    },
    {
        "title": "Chef, de partie",
        "company": "Café d’Été",
        "posted": "2026-03-02",
        "description": "Une équipe agréable.",
    },
    {
        "title": "Night Porter",
        "company": "Harbour Inn",
        "posted": "2026-04-25",
        "description": "Keys, calls and £ notes.",
    },
]
WANTED = [(ad["title"], ad["company"], date.fromisoformat(ad["posted"]), ad["description"]) for ad in ADS]
GRID = [list(ADS[0]), *(list(ad.values()) for ad in ADS)]
LINES = "".join(json.dumps(ad, ensure_ascii=False) + "\n" for ad in ADS)
POSTING = {
    "@type": "JobPosting",
    "title": "Glazier",
    "description": "Fit panes. " * 40,
    "hiringOrganization": "Klar AG",
}
PAGE = f'<html><script type="application/ld+json">{json.dumps(POSTING)}</script></html>'


def delimited(rows=GRID, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return content.getvalue()


def tarred(name, data):
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w:gz") as archive:
        member = tarfile.TarInfo(name)
        member.size = len(data)
        archive.addfile(member, io.BytesIO(data))
    return content.getvalue()


def workbook(**sheets):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


def save(folder, name, content):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder / name


def records(path):
    source, found = Files(), []
    try:
        found.extend(source.read(next(source.pieces([str(path)]))))
    except BadInput as error:
        found.append(error)
    return found


CSV, FRAME = delimited(), pandas.DataFrame(ADS)
SAVED = {
    "plain.csv": CSV,
    "bom.csv": CSV.encode("utf-8-sig"),
    "windows.csv": delimited(delimiter=";").encode("cp1252"),
    "unicode.txt": delimited(delimiter="\t").encode("utf-16"),
    "bars.csv": delimited(delimiter="|", quoting=csv.QUOTE_ALL),
    "old-mac.csv": delimited(lineterminator="\r", quoting=csv.QUOTE_ALL),
    "backslashes.csv": delimited(doublequote=False, escapechar="\\", quoting=csv.QUOTE_ALL),
    "sep.csv": "sep=;\r\n" + delimited(delimiter=";"),
    "titled.csv": "Jobs\nExported on,2026-05-01\n\n" + CSV + ",,,\nTotal,,,\n",
    "fenced.csv": f"```csv\n{CSV}```\n",
    "appended.csv": delimited([*GRID[:2], GRID[0], *GRID[2:]]),
    "from-r.tsv": delimited([GRID[0], *([n, *row] for n, row in enumerate(GRID[1:], 1))], delimiter="\t"),
    "indexed.csv": FRAME.to_csv(),
    "really-csv.xlsx": CSV,
    "not-really.csv.gz": CSV,
    "a.csv.gz": gzip.compress(CSV.encode()),
    "a.csv.bz2": bz2.compress(CSV.encode()),
    "a.jsonl.xz": lzma.compress(LINES.encode()),
    "a.tar.gz": tarred("a.csv", CSV.encode()),
    "kaggle.zip": zipped(
        {"d/ads.csv": CSV, "firms.csv": "name,size\nInn,4\n", "__MACOSX/._ads.csv": "\0", "a.md": "#"}
    ),
    "nested.zip": zipped({"a.xlsx": workbook(ads=GRID)}),
    "lines.json": LINES,
    "powershell.json": json.dumps(ADS, indent=4).encode("utf-16"),
    "glued.json": "".join(json.dumps(ad, indent=1) for ad in ADS),
    "reply.json": json.dumps({"title": "Our jobs", "total": 3, "jobs": ADS}),
    "deep-reply.json": json.dumps({"data": {"search": {"found": ADS}}}),
    "wrapped.jsonl": "".join(json.dumps({"job": ad, "score": float("nan")}) + "\n" for ad in ADS),
    "by-column.json": FRAME.to_json(),
    "by-index.json": FRAME.to_json(orient="index"),
    "split.json": FRAME.to_json(orient="split"),
    "a.parquet": FRAME.to_parquet(),
    "a.parquet.gz": gzip.compress(FRAME.to_parquet()),
    "later-sheet.xlsx": workbook(notes=[["Collected in May"]], ads=[["Report"], [], *GRID], sums=[["Title", "Count"]]),
}


@pytest.mark.parametrize("name", SAVED)
def test_every_way_of_saving_gives_the_same_ads(tmp_path, name):
    ads = jobextract.parse(save(tmp_path, name, SAVED[name]))
    assert [(ad["title"], ad["company"], ad["posted_at"], ad["description"]) for ad in ads] == WANTED


def test_accents_that_first_come_late_are_read(tmp_path):
    text = "title,company\n" + "Cook,Plain Kitchen Company\n" * 8000 + "Bäcker,Müller und Söhne\n"
    for encoding in ("utf-8", "cp1252"):
        last = records(save(tmp_path, "late.csv", text.encode(encoding)))[-1]
        assert last.json()["_row"]["company"] == "Müller und Söhne"


def test_the_encoding_can_be_named(tmp_path):
    path = save(tmp_path, "a.csv", "title\nKoch für Köln\n".encode("cp850"))
    assert jobextract.parse(path, encoding="cp850")[0]["title"] == "Koch für Köln"


def test_a_cell_merged_downwards_holds_for_each_row(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Spring"], ["Company", "Title"], ["Orrin", "Welder"], [None, "Fitter"], [None, "Painter"]):
        book.active.append(row)
    book.active.merge_cells("A1:B1")
    book.active.merge_cells("A3:A4")
    book.save(tmp_path / "a.xlsx")
    assert [ad["company"] for ad in jobextract.parse(tmp_path / "a.xlsx")] == ["Orrin", "Orrin", None]
    book.active["XFD1048576"] = "stray"
    book.save(tmp_path / "a.xlsx")
    assert [ad["company"] for ad in jobextract.parse(tmp_path / "a.xlsx")] == ["Orrin", "Orrin", None]


def test_far_cells_move_no_link_and_a_note_beside_a_row_costs_no_ad(tmp_path):
    book = openpyxl.Workbook()
    for number, row in ((5, ["Title", "Company"]), (900, ["Welder", "Orrin"]), (901, ["Fitter", "Orrin"])):
        book.active.cell(number, 3, row[0])
        book.active.cell(number, 30, row[1])
    book.active["C901"].hyperlink = "https://orrin.example/jobs/2"
    book.active["XFD900"] = "ring back"
    book.save(tmp_path / "a.xlsx")
    welder, fitter = jobextract.parse(tmp_path / "a.xlsx")
    assert (welder["company"], welder["url"], list(welder["extra"].values())) == ("Orrin", None, ["ring back"])
    assert fitter["url"] == "https://orrin.example/jobs/2"


def test_a_markdown_table_within_an_ads_text_is_text(tmp_path):
    text = 'title,description\nCook,"Shifts:\n| Day | Hours |\n|---|---|\n| Monday | 8 |"\n'
    assert [ad["title"] for ad in jobextract.parse(save(tmp_path, "a.csv", text.encode()))] == ["Cook"]


def test_a_link_behind_a_cell_is_the_address(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Title", "Company"])
    book.active.append(["Welder", "Orrin"])
    book.active["A2"].hyperlink = "https://example.com/job/7"
    book.save(tmp_path / "a.xlsx")
    assert jobextract.parse(tmp_path / "a.xlsx")[0]["url"] == "https://example.com/job/7"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.html", PAGE),
        ("a.html.gz", gzip.compress(PAGE.encode())),
        ("page.csv", PAGE),
        ("pages.zip", zipped({"a.htm": PAGE})),
        ("a.mhtml", "MIME-Version: 1.0\nContent-Type: text/html\n\n" + PAGE),
        ("a.json", json.dumps({"@graph": [{"@type": "WebSite"}, POSTING]})),
        ("a.jsonl", json.dumps(POSTING)),
    ],
    ids=lambda value: value if len(value) < 20 else "",
)
def test_pages_and_schema_org_objects(tmp_path, name, content):
    assert [(ad["title"], ad["company"]) for ad in jobextract.parse(save(tmp_path, name, content))] == [
        ("Glazier", "Klar AG")
    ]


BAD = {
    "empty.csv": (b"", "is empty"),
    "header.csv": ("title,company\n", "no rows"),
    "none.json": ("[]", "no rows"),
    "binary.csv": (bytes(range(256)) * 9, "binary"),
    "zeros.jsonl": (bytes(9000), "binary"),
    "scan.html": (b"%PDF-1.7 ...", "PDF"),
    "pointer.parquet": ("version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
    "cut.xlsx": (workbook(ads=GRID)[:900], "cut-off"),
    "cut.parquet": (FRAME.to_parquet()[:900], "cut-off"),
    "cut.csv.gz": (gzip.compress(CSV.encode())[:12], "cut off"),
    "letter.docx": (zipped({"word/document.xml": "<w/>"}), "without pages or tables"),
    "deep.json": ('{"a":' * 100_000, "nested"),
    "deep.csv.gz": (gzip.compress(gzip.compress(gzip.compress(gzip.compress(CSV.encode())))), "deep"),
    "prices.csv": ("item,price\nbolt,3\nnut,2\n", "among: item, price. Say which with --column title=NAME"),
}


@pytest.mark.parametrize("name", BAD)
def test_bad_input_gets_one_line_with_the_file_and_the_cause(tmp_path, command, name):
    content, cause = BAD[name]
    done = command("parse", save(tmp_path, name, content), save(tmp_path, "good.csv", CSV))
    [line] = [line for line in done.stderr.splitlines() if name in line]
    assert cause in line
    assert (done.exit_code, len(done.stdout.splitlines())) == (1, 3)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("in-quotes.csv", CSV[: CSV.index("Keys") + 3]),
        ("in-row.csv", CSV[: CSV.index("Harbour") + 3]),
        ("lines.jsonl", LINES[:-20]),
        ("array.json", json.dumps(ADS)[:-20]),
        ("between.json", json.dumps(ADS[:2])[:-1]),
        ("reply.json", json.dumps({"jobs": ADS})[:-20]),
        ("stored.csv.gz", gzip.compress(CSV.encode(), 0)[:-20]),
        ("stored.jsonl.gz", gzip.compress(LINES.encode(), 0)[:-20]),
    ],
    ids=lambda value: value if len(value) < 20 else "",
)
def test_a_cut_off_table_gives_its_whole_rows_and_says_so(tmp_path, name, content):
    with pytest.warns(UserWarning, match="cut off"):
        ads = jobextract.parse(save(tmp_path, name, content))
    assert [ad["title"] for ad in ads] == ["Bäcker", "Chef, de partie"]


def test_a_broken_line_or_member_costs_no_other(tmp_path):
    with pytest.warns(UserWarning, match="line 2"):
        assert len(jobextract.parse(save(tmp_path, "a.jsonl", LINES.replace('de partie"', "")))) == 2
    with pytest.warns(UserWarning, match="a.csv: it is empty"):
        assert len(jobextract.parse(save(tmp_path, "a.zip", zipped({"a.csv": "", "b.csv": CSV})))) == 3


def test_a_row_with_a_stray_separator_is_set_aside(tmp_path):
    found = records(save(tmp_path, "a.csv", "title,company\nCook,Inn\nCook, head,Inn\nPorter,Inn\nBaker,Inn\n"))
    assert [getattr(record, "reason", None) for record in found] == [None, "too_many_cells", None, None]


@pytest.mark.parametrize("start", ["title,text\nCook,", '{"title": "Cook", "text": "', "<html>"])
def test_a_record_past_the_limit_is_refused(tmp_path, monkeypatch, start):
    monkeypatch.setattr(limits, "RECORD_BYTES", 100_000)
    with pytest.raises(JobextractError, match="limit"):
        jobextract.parse(save(tmp_path, "big", start + "word " * 200_000))


@pytest.mark.parametrize("block", [7, 64 * 1024])
def test_empty_rows_are_counted_and_keep_line_numbers_and_quoted_text(tmp_path, monkeypatch, block):
    monkeypatch.setattr(streams, "BLOCK_BYTES", block)
    text = "title,text\nBaker,Bread\n" + '\n,\n"", \n' * 5 + ',"a\n\n,\n\nb"\n\n\nCook,head,Inn\nPorter,Keys\n'
    source, ledger = Files(), Ledger(accounts=Accounts())
    ads = list(extract_piece(source, next(source.pieces([str(save(tmp_path, "a.csv", text))])), ledger))
    assert [ad.fields["_row"]["text"] for ad in ads] == ["Bread", "a\n\n,\n\nb", "Keys"]
    assert (ledger.accounts.records, ledger.accounts.skipped) == (21, {"empty_row": 17})
    assert ledger.set_aside[0].detail.startswith("line 25 ")


def test_a_markdown_table_with_an_empty_header_does_not_join_the_one_above(tmp_path):
    text = "| Title | Company |\n|-|-|\n| Cook | Inn |\n\n\n| | |\n|-|-|\n| Licence | MIT |\n"
    assert [ad["title"] for ad in jobextract.parse(save(tmp_path, "a.md", text))] == ["Cook"]


def test_a_compression_bomb_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "RECORD_BYTES", 100_000)
    with pytest.raises(JobextractError, match="unpacks to over"):
        jobextract.parse(save(tmp_path, "a.json.bz2", bz2.compress(b"[" + b" " * 3_000_000)))


@given(st.lists(st.text(max_size=30), min_size=1, max_size=6), st.sampled_from([None, 2]), st.integers(1, 40))
def test_json_is_read_alike_wherever_a_block_ends(titles, indent, block):
    ads = [{"title": title, "pay": [1.5, None, True]} for title in titles]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(json_rows, "READ_CHARS", block)
        patch.setattr(streams, "BLOCK_BYTES", block)
        assert list(json_rows.JsonRows(io.BytesIO(json.dumps(ads, indent=indent).encode()), "utf-8")) == ads


@given(st.sampled_from(sorted(SAVED)), st.integers(0, 600), st.binary(max_size=4), st.booleans())
def test_damage_anywhere_never_raises_anything_else(tmp_path_factory, name, at, junk, is_cut):
    content = SAVED[name].encode() if isinstance(SAVED[name], str) else SAVED[name]
    at %= len(content)
    found = records(save(tmp_path_factory.mktemp("d"), name, content[:at] + junk + content[at + 1 :] * (not is_cut)))
    assert found
    assert all(isinstance(record, Reply) or record.reason for record in found)


@pytest.mark.slow
def test_small_text_tables_need_no_data_frame_library(tmp_path):
    paths = [str(save(tmp_path, name, SAVED[name])) for name in ("plain.csv", "lines.json")]
    code = f"import sys, jobextract; jobextract.parse(*{paths}); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "csv" in loaded
    assert {"pyarrow", "duckdb", "pandas"}.isdisjoint(loaded)


@pytest.mark.parametrize("kept", [0, 900, 10**9])
@pytest.mark.parametrize("block", [1, 7, 4096])
def test_rows_do_not_depend_on_the_blocks_or_on_how_much_is_kept(tmp_path, monkeypatch, kept, block):
    monkeypatch.setattr(csv_reader, "KEPT_CHARS", kept)
    monkeypatch.setattr(csv_reader, "text_blocks", lambda *args: cut_up(streams.text_blocks(*args), block))
    text = "title,description\r\n" + "".join(f'Köchin {n},"a\r\n\r\nb\u2028c"\r\n' for n in range(80)) + 'Cook,"cut'
    *whole, cut = records(save(tmp_path, "a.csv", text.encode()))
    assert "line 242 never closes" in str(cut)
    found = [record.json()["_row"] for record in whole]
    assert found == [{"title": f"Köchin {n}", "description": "a\n\nb\u2028c"} for n in range(80)]


def cut_up(blocks, size):
    return (block[at : at + size] for block in blocks for at in range(0, len(block), size))
