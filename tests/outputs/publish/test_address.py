"""The address, and the password in it."""

import traceback

import pytest

from jobextract import JobextractError
from tests.outputs.publish.cluster import PASSWORD
from tests.support.ads import distinct_ads


@pytest.fixture
def nowhere(tmp_path):
    """As a URL's query, an empty folder as the socket's: a misread address then reaches no host."""
    return f"?host={tmp_path}"


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://me:hush/hush@db/jobs{}",
        "postgresql://me:12/hush@db/jobs{}",
        "postgresql://me:hush%zz@db/jobs{}",
        "postgresql://me:hush hush@db/jobs{}",
        "postgresql://me:hush@[db/jobs{}",
        "postgresql+psycopg://me:hush@db/jobs{}",
        "password=two hush",
    ],
)
def test_an_unreadable_address_is_not_quoted(command, workspace, nowhere, url):
    url = url.format(nowhere)
    result = command("publish", url)
    assert result.exit_code == 2 and "cannot be read" in result.stderr and "hush" not in result.output
    with pytest.raises(JobextractError) as caught:
        workspace.publish(url)
    assert "hush" not in "".join(traceback.format_exception(caught.value))


def test_a_bare_at_sign_in_the_password_is_refused(command):
    result = command("publish", "postgresql://me:a@hush@db/jobs?hostaddr=none")  # libpq refuses that hostaddr itself
    assert result.exit_code == 2 and "@ as %40" in result.stderr and "hush" not in result.output


def test_a_surplus_argument_is_not_quoted(command, nowhere):
    result = command("publish", "--live", "yes", f"postgresql://me:hush@/jobs{nowhere}")
    assert result.exit_code == 2 and "hush" not in result.output


def test_no_address(command):
    result = command("publish")
    assert result.exit_code == 2 and "JOBEXTRACT_DATABASE_URL" in result.stderr


def test_no_server(command, nowhere):
    result = command("publish", f"postgresql://me:hush@/jobs{nowhere}")
    assert result.exit_code == 1 and result.stderr.count("\n") == 1
    assert "cannot be reached" in result.stderr and "hush" not in result.output


@pytest.mark.slow
def test_a_wrong_password(command, server):
    result = command("publish", server.url(password="mistyped"))
    assert result.exit_code == 1 and "authentication failed" in result.stderr and "mistyped" not in result.output


@pytest.mark.slow
def test_the_address_from_the_environment_or_dotenv(command, workspace, ads_file, db, monkeypatch, tmp_path):
    workspace.run("files", ads_file(distinct_ads(2)))
    (tmp_path / ".env").write_text(f"JOBEXTRACT_DATABASE_URL={db.url}\n")
    first = command("publish", "--light")
    (tmp_path / ".env").unlink()
    monkeypatch.setenv("JOBEXTRACT_DATABASE_URL", db.url)
    second = command("publish", "--light", "--where", "title = 'Planner 10'")
    assert "jobs: 2 rows; 2 added" in first.stderr and "jobs: 1 row; 1 removed" in second.stderr
    saved = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    assert PASSWORD not in first.output + second.output and PASSWORD.encode() not in saved
