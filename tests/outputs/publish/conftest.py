from itertools import count

import psycopg
import pytest

from jobextract import Workspace
from tests.outputs.publish.cluster import cluster, programs
from tests.support.programs import missing

numbers = count()


class Database:
    """Call it with SQL for the rows."""

    def __init__(self, server, name):
        self.name, self.url = name, server.url(name)
        self.connection = psycopg.connect(self.url, autocommit=True)

    def __call__(self, query, *values):
        cursor = self.connection.execute(query, values or None)
        return cursor.fetchall() if cursor.description else None

    def column(self, query, *values):
        return [value for (value,) in self(query, *values)]

    def records(self, table):
        return self.connection.cursor(row_factory=psycopg.rows.dict_row).execute(f"TABLE {table}").fetchall()


@pytest.fixture(autouse=True)
def no_other_database(monkeypatch, tmp_path):
    """Whoever runs the tests may have a real database in the environment, or in ./.env."""
    monkeypatch.delenv("JOBEXTRACT_DATABASE_URL", raising=False)
    for name in ("PGHOSTADDR", "PGSERVICE", "PGOPTIONS"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("PGHOST", str(tmp_path))
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def server():
    if not programs():
        missing("PostgreSQL")
    with cluster() as running:
        yield running


@pytest.fixture
def new_database(server):
    made = []

    def make(options=""):
        name = f"test{next(numbers)}"
        with psycopg.connect(server.url(), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} {options}")
        made.append(Database(server, name))
        return made[-1]

    yield make
    for database in made:
        database.connection.close()


@pytest.fixture
def db(new_database):
    return new_database()


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("publish") / "sample")
    workspace.run("sample")
    return workspace
