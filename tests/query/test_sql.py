import csv
import io
import json

import pytest
from click.testing import CliRunner

from jobextract import Workspace
from jobextract.cli import main

LONG = "word " * 40


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sql")
    (folder / "ads.csv").write_text(f"title,company,description\nWelder,=Pipewell,{LONG}\nCook,Quillon,Python\n")
    Workspace(folder / "data").run("files", folder / "ads.csv", workers=1)
    return Workspace(folder / "data")


def test_a_table(command):
    result = command("sql", "SELECT title, 1 / 4 AS share, NULL AS none, ['a', 'b'] AS list FROM jobs ORDER BY 1")
    assert result.stdout.splitlines() == [
        "title   share  none  list",
        "------  -----  ----  ----",
        "Cook    0.25         a; b",
        "Welder  0.25         a; b",
    ]


def test_only_the_table_cuts_cells_and_rows(command):
    query = "SELECT description FROM jobs, range(1001) WHERE title = 'Welder'"
    table = command("sql", query)
    assert "…" in table.stdout and table.stdout.count("\n") == 1002 and "first 1,000 rows" in table.stderr
    assert command("sql", "--csv", query).stdout.count(LONG.strip()) == 1001
    assert json.loads(command("sql", "--json", query).stdout) == [{"description": LONG.strip()}] * 1001


@pytest.mark.parametrize("form", ["table", "csv", "json"])
def test_text_cannot_steer_the_terminal(command, form):
    output = command("sql", "--format", form, "SELECT chr(27) || ']0;x' || chr(7) || chr(155) AS a, [a] AS b").stdout
    assert "]0;x" in output and not set(output) & set("\x1b\x07\x9b")


def test_text_is_no_formula_and_no_column_is_lost(command):
    query = "SELECT '=1+1' AS a, [chr(1) || '@b'] AS a, -3 AS c, INTERVAL 2 DAY AS d"
    rows = list(csv.reader(io.StringIO(command("sql", "--csv", query).stdout)))
    assert rows == [["a", "a_1", "c", "d"], ["'=1+1", "' @b", "-3", "2 days"]]


@pytest.mark.parametrize(
    ("query", "status", "cause"),
    [
        ("", 2, "empty"),
        ("SELEC 1", 2, "syntax error"),
        ("SELECT titel FROM jobs", 2, '"title"'),
        ("SELECT title::INT FROM jobs", 2, "Could not convert"),
        ("SELECT 'infinity'::DATE", 1, "failed"),
    ],
)
def test_a_wrong_query_gets_one_line(command, query, status, cause):
    result = command("sql", query)
    assert result.exit_code == status and cause in result.stderr and result.stderr.count("\n") == 1


def test_a_query_from_standard_input(workspace):
    arguments = ["-w", str(workspace.store), "sql", "--json", "-"]
    assert CliRunner().invoke(main, arguments, input="\ufeffFROM jobs WHERE false;\r\n".encode()).stdout == "[]\n"


def test_the_library_gives_a_relation(workspace):
    assert workspace.sql("CREATE TABLE mine AS FROM companies; SELECT count(*) FROM mine").fetchall() == [(2,)]
