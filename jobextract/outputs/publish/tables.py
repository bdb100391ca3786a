"""What is published: each table as a DuckDB view named `wanted_<table>`, with its key."""

from itertools import zip_longest

from duckdb import DuckDBPyConnection, DuckDBPyRelation
from msgspec import Struct, structs

from jobextract.analysis.company_signals import CompanySignals, signals_by_company
from jobextract.analysis.facts import facts
from jobextract.analysis.periods import WINDOWS
from jobextract.analysis.skill_trends import skill_trends_table
from jobextract.analysis.timeline import Timeline
from jobextract.outputs.publish.wire import postgres_type
from jobextract.query.views import Filters, blaming_the_filter
from jobextract.schema.arrow import to_arrow
from jobextract.workspace.database import quoted

SIGNAL_FACTS = "company_id, company, status, live, day, month, usable, feeds, skills, salary_currency, pay"
SIGNAL_BATCH = 10_000  # jobs, rounded up to whole employers

# What moves when an ad is merely seen again, or no longer. Such a change is sent without the rest of the row.
SIGHTING = [
    "first_seen",
    "last_seen",
    "closed_at",
    "status",
    "live",
    "fetched_at",
    "fetched_from",
    "raw_file",
    "raw_position",
]

COMPANIES = """
    SELECT companies.* REPLACE (chosen.countries AS countries, chosen.jobs AS jobs, chosen.live_jobs AS live_jobs)
    FROM companies JOIN (
        SELECT company_id, list_sort(list_distinct(list(country))) AS countries,
            count(*) AS jobs, count(*) FILTER (live) AS live_jobs
        FROM chosen_jobs GROUP BY company_id
    ) AS chosen USING (company_id)"""
JOB_SKILLS = """
    SELECT id AS job_id, skill, list_contains(skills_optional, skill) AS optional
    FROM (SELECT id, unnest(list_distinct(skills)) AS skill, skills_optional FROM chosen_jobs)"""
# An id that was ever published keeps its row, since users' foreign keys point at it.
JOB_IDS = """
    SELECT id, postings.job_id
    FROM (SELECT unnest(posting_ids) AS id FROM chosen_jobs UNION SELECT id FROM published_job_ids)
    LEFT JOIN postings USING (id)"""


class Table(Struct):
    name: str
    columns: dict[str, str]  # and their PostgreSQL types
    key: list[str]
    indexed: list[str]

    @property
    def sighting(self) -> list[str]:
        return [column for column in self.columns if column in SIGHTING]


def define_tables(duck: DuckDBPyConnection, filters: Filters, categories: dict[str, str]) -> list[Table]:
    def table(name: str, query: str, key: str, indexed: str = "") -> Table:
        duck.execute(f"CREATE VIEW wanted_{name} AS {query}")
        view = duck.view(f"wanted_{name}")
        columns = dict(zip(view.columns, map(postgres_type, view.types), strict=True))
        return Table(name, columns, key.split(), [column for column in indexed.split() if column in columns])

    jobs = duck.view("jobs")
    with blaming_the_filter():  # it runs once, so that all tables hold the same jobs even where it reads the clock
        jobs.filter(filters.condition()).select("id").create("chosen_ids")
    duck.execute("CREATE VIEW chosen_jobs AS FROM jobs SEMI JOIN chosen_ids USING (id)")
    duck.execute("CREATE TABLE published_job_ids (id text)")  # until `fetch_published` replaces it
    # Among live or new jobs alone, every earlier period would look empty.
    measured = jobs.filter(_of_all_time(filters))
    with blaming_the_filter():
        duck.register("trends", skill_trends_table(measured, categories))
        _create_signals(duck, measured)
    columns = ", ".join(f'"{name}"' for name in dict.fromkeys(["id", *filters.kept_columns(jobs.columns)]))
    return [
        table("jobs", f"SELECT {columns} FROM chosen_jobs", "id", "company_id posted_at country role"),
        table("job_ids", JOB_IDS, "id", "job_id"),
        table("job_skills", JOB_SKILLS, "job_id skill", "skill"),
        table("companies", COMPANIES, "company_id"),
        table("skill_trends", "FROM trends", "time_window role country skill"),
        table("company_signals", "FROM signals SEMI JOIN chosen_jobs USING (company_id)", "company_id time_window"),
    ]


def _create_signals(duck: DuckDBPyConnection, jobs: DuckDBPyRelation) -> None:
    """The table `signals`. Its rows pass through Python, so it is made a range of employers at a time."""
    facts(jobs).select(SIGNAL_FACTS).order("company_id").create("by_employer")
    known = duck.table("by_employer")
    timeline = Timeline(known)
    duck.from_arrow(to_arrow([], CompanySignals)).create("signals")
    firsts = f"SELECT DISTINCT company_id FROM by_employer WHERE rowid % {SIGNAL_BATCH} = 0 AND company_id IS NOT NULL"
    starts = ["", *sorted(first for (first,) in duck.sql(firsts).fetchall())]
    for start, end in zip_longest(starts, starts[1:]):
        chosen = known.filter(f"company_id >= {quoted(start)}" + (f" AND company_id < {quoted(end)}" if end else ""))
        for window in WINDOWS:
            rows = list(signals_by_company(chosen, window, timeline).values())
            duck.from_arrow(to_arrow(rows, CompanySignals)).insert_into("signals")
    duck.execute("DROP TABLE by_employer")


def would_empty(duck: DuckDBPyConnection, filters: Filters) -> bool:
    """Return True if the filters keep no job, and would delete published jobs that the workspace still has.

    `live` and `new_since` do not count: on some nights no job is live or new.
    """
    lasting = duck.view("jobs").filter(_of_all_time(filters)).select("id").limit(1)
    at_stake = duck.sql("FROM published_jobs SEMI JOIN postings USING (id) LIMIT 1")
    return bool(at_stake.fetchall()) and not lasting.fetchall()


def _of_all_time(filters: Filters) -> str:
    return structs.replace(filters, live=False, new_since=None).condition()
