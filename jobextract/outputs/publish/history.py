"""Checks whether a publish would overwrite history that only the database has."""

from duckdb import DuckDBPyConnection

from jobextract.workspace.removals import read_removals
from jobextract.workspace.store import Store

# The published columns that the checks read, beside each table's key.
COMPARED = {
    "jobs": {"first_seen": "timestamptz", "last_seen": "timestamptz"},
    "job_ids": {"job_id": "text"},
    "changes": {"at": "timestamptz", "job_id": "text", "change": "text"},
}

_UNKNOWN_CHANGE = 'SELECT min(sequence) FROM published_changes ANTI JOIN changes USING (sequence, "at", job_id, change)'
_MISSING = """
    SELECT count(*) FROM published_jobs ANTI JOIN postings USING (id)
    WHERE id NOT IN (SELECT job_id FROM changes UNION ALL SELECT unnest($removed::text[]))"""
_SEEN_LATER = """
    SELECT count(*) FROM published_jobs JOIN (
        SELECT published_job_ids.job_id AS id, min(jobs.first_seen) AS first_seen
        FROM published_job_ids JOIN postings USING (id) JOIN jobs ON jobs.id = postings.job_id GROUP BY ALL
    ) AS now USING (id) WHERE now.first_seen > published_jobs.first_seen"""
_IS_BEHIND = """
    SELECT max(last_seen) > (SELECT max(last_seen) FROM jobs) FROM published_jobs SEMI JOIN postings USING (id)"""


def lost_history(duck: DuckDBPyConnection, store: Store) -> str | None:
    """Say what the database knows and the workspace does not. Return None if nothing would be lost."""

    def value(query: str, **parameters: object) -> int:
        return duck.execute(query, parameters).fetchall()[0][0] or 0

    if last := value("SELECT max(sequence) FROM published_changes"):
        if not (first := value(_UNKNOWN_CHANGE)):
            return None
        if first > value("SELECT count(*) FROM changes"):
            return f"it is an older copy, whose log ends at change {first - 1:,} of {last:,}"
        return f"it is another workspace or a diverged copy, whose log differs at change {first:,} of {last:,}"
    # A database that an earlier release published has no log.
    columns = duck.table("published_jobs").columns
    if jobs := value(_MISSING, removed=[id for entry in read_removals(store).entries for id in entry.postings]):
        return f"it lacks {jobs:,} of the published jobs"
    if "first_seen" in columns and (jobs := value(_SEEN_LATER)):
        return f"it would move `first_seen` forward for {jobs:,} of the published jobs"
    if "last_seen" in columns and value(_IS_BEHIND):
        return "it is an older copy, whose last download came before the published one"
    return None
