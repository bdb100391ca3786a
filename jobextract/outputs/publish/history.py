"""Checks whether a publish would overwrite history that only the database has."""

from duckdb import DuckDBPyConnection

# The published columns that the checks read, beside each table's key.
COMPARED = {"jobs": {"first_seen": "timestamptz", "last_seen": "timestamptz"}, "job_ids": {"job_id": "text"}}

_MISSING = "SELECT count(*) FROM published_jobs ANTI JOIN postings USING (id)"
_SEEN_LATER = """
    SELECT count(*) FROM published_jobs JOIN (
        SELECT published_job_ids.job_id AS id, min(jobs.first_seen) AS first_seen
        FROM published_job_ids JOIN postings USING (id) JOIN jobs ON jobs.id = postings.job_id GROUP BY ALL
    ) AS now USING (id) WHERE now.first_seen > published_jobs.first_seen"""
_IS_BEHIND = """
    SELECT max(last_seen) > (SELECT max(last_seen) FROM jobs) FROM published_jobs SEMI JOIN postings USING (id)"""


def lost_history(duck: DuckDBPyConnection) -> str | None:
    """Say what the database knows and the workspace does not. Return None if nothing would be lost."""

    def value(query: str) -> int:
        return duck.sql(query).fetchall()[0][0] or 0

    columns = duck.table("published_jobs").columns
    if jobs := value(_MISSING):
        return f"it lacks {jobs:,} of the published jobs"
    if "first_seen" in columns and (jobs := value(_SEEN_LATER)):
        return f"it would move `first_seen` forward for {jobs:,} of the published jobs"
    if "last_seen" in columns and value(_IS_BEHIND):
        return "it is an older copy, whose last download came before the published one"
    return None
