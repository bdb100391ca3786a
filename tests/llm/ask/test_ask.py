import json

import duckdb
import pytest

from jobextract import Workspace
from jobextract.llm.ask.limits import Limits
from jobextract.llm.ask.sandbox import check_query, locked_database
from jobextract.util.errors import JobextractError
from tests.support.model import completion, model_for, sent

TOUCH_FILES = [
    "COPY (SELECT 1) TO '{folder}/out.csv'",
    "ATTACH '{folder}/out.db'",
    "EXPORT DATABASE '{folder}/out'",
    "SELECT content FROM read_text('{folder}/private.csv')",
    "FROM '{folder}/private.csv'",
    "SELECT (SELECT max(file) FROM glob('{folder}/*')) FROM jobs",
    "FROM query('FROM read_csv(''{folder}/private.csv'')')",
    "SELECT 1; COPY (SELECT 1) TO '{folder}/out.csv'",
    "SET enable_external_access = true",
    "SET memory_limit = '99GB'",
    "LOAD '{folder}/private.duckdb_extension'",
]
LOOK_AROUND = [
    "DROP VIEW jobs",
    "CREATE TABLE mine AS FROM jobs",
    "SELECT 1; SELECT 2",
    "PRAGMA database_list",
    "FROM duckdb_settings()",
    "SELECT current_setting('threads')",
    "FROM information_schema.tables",
    "WITH pg_settings AS (FROM pg_settings) FROM pg_settings",
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ask")
    (folder / "private.csv").write_text("word\nsesame\n")
    (folder / "ads.csv").write_text("title,company,location\nJunior Welder,Pipewell,Utrecht\nCook,Quillon,Leeds\n")
    Workspace(folder / "data [1]").run("files", folder / "ads.csv", workers=1)
    return folder


@pytest.fixture
def workspace(folder):
    return Workspace(folder / "data [1]")


@pytest.fixture
def model(workspace):
    with model_for(workspace) as server:
        yield server


@pytest.fixture(scope="module")
def database(folder):
    return locked_database(Workspace(folder / "data [1]").store, Limits(max_rows=200, max_seconds=20, max_memory=1000))


@pytest.mark.slow
def test_the_answer_comes_with_its_sql(model, command):
    sql = "WITH dutch AS (FROM jobs WHERE country = 'NL') SELECT company FROM dutch WHERE seniority = 'junior'"
    model.says(completion(f"Try this:\n```sql\n{sql}\n```"))
    result = command("ask", "who hires juniors?")
    assert result.stdout == f"{sql}\n\ncompany\n--------\nPipewell\n"
    prompt = model.requests[0].json()["messages"][0]["content"]
    assert "seniority VARCHAR: The stated level. Values: intern, junior" in prompt and "Pipewell" not in prompt


@pytest.mark.parametrize("sql", TOUCH_FILES + LOOK_AROUND)
def test_the_parser_refuses(database, folder, sql):
    with pytest.raises(JobextractError, match="refused"):
        check_query(database, sql.format(folder=folder))


@pytest.mark.parametrize("sql", TOUCH_FILES)
def test_the_database_refuses_even_unchecked(database, folder, sql):
    with pytest.raises(duckdb.Error, match=r"disabled|locked"):
        database.execute(sql.format(folder=folder))
    assert not list(folder.glob("out*"))


@pytest.mark.slow
def test_a_mistake_is_sent_back_once_and_rows_are_capped(model, command):
    model.says(
        completion({"sql": "SELECT wage FROM jobs"}), completion({"sql": "SELECT i FROM range(1e12::INT8) t(i)"})
    )
    answer = json.loads(command("ask", "--json", "--max-rows", 2, "count").stdout)
    assert (answer["rows"], answer["cut"]) == ([{"i": 0}, {"i": 1}], True)
    assert "wage" in sent(model.requests[1])["its_error"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("sql", "cause"),
    [
        (TOUCH_FILES[0], "refused"),
        (TOUCH_FILES[3], "refused"),
        ('WITH "{folder}/private.csv" AS (FROM \'{folder}/private.csv\') FROM "{folder}/private.csv"', "disabled"),
        ("WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n", "stopped"),
        ("SELECT list(i) FROM range(1000000000) t(i)", "100 MB"),
        ("SELECT length(repeat('x', 4000000000))", "100 MB"),
        ("SELECT levenshtein(repeat('a', 900000), repeat('b', 900000))", "stopped after"),
        (None, "no query"),
    ],
)
def test_a_lying_endpoint_gets_nowhere(model, workspace, folder, sql, cause):
    model.says(completion({"sql": sql and sql.format(folder=folder)}))
    before = {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    with pytest.raises(JobextractError, match=cause) as raised:
        workspace.ask("anything", max_seconds=1 if "stopped" in cause else 60, max_memory=100)
    assert "sesame" not in str(raised.value)
    assert {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()} == before
