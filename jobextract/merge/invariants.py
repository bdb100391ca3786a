"""Checks the tables before they are published. A row that breaks a rule is flagged; a table is not published."""

from collections.abc import Iterator, Mapping
from typing import Literal, get_args, get_origin, get_type_hints

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from duckdb import DuckDBPyConnection

from jobextract.merge.candidates import Numbers
from jobextract.schema import Row
from jobextract.util.errors import JobextractError

# Flag: the column that must not exceed the other.
ROW_RULES = {
    "salary_min_above_max": ("salary_min", "salary_max"),
    "experience_min_above_max": ("experience_years_min", "experience_years_max"),
    "expires_before_posted": ("posted_at", "expires_at"),
}

# Rule: a query for how many rows break it.
TABLE_RULES = {
    "job ids are unique": "SELECT count(*) - count(DISTINCT id) FROM published_jobs",
    "posting ids are unique": "SELECT count(*) - count(DISTINCT id) FROM published_postings",
    "every posting is in exactly one job": """
        SELECT count(*) FROM (SELECT unnest(posting_ids) AS id, id AS job_id FROM published_jobs) AS listed
        FULL JOIN published_postings AS own ON listed.id = own.id
        WHERE listed.job_id IS DISTINCT FROM own.job_id""",
    "every normalised ad is in a posting": """
        SELECT count(*) FROM versions ANTI JOIN published_postings USING (id) ANTI JOIN removed USING (id)""",
    "the accounts add up": "SELECT abs(count(*) - getvariable('versions')) FROM versions",
    "times are in order": """
        SELECT count(*) FROM (FROM published_jobs UNION ALL BY NAME FROM published_postings)
        WHERE first_seen > last_seen OR first_seen > closed_at OR (status = 'closed') != (closed_at IS NOT NULL)""",
}


def broken_row_rules(columns: Mapping[str, pa.ChunkedArray]) -> Iterator[tuple[pa.Array, Numbers]]:
    """Yield each flag, repeated, with the rows that get it."""
    for flag, (low, high) in ROW_RULES.items():
        rows = np.flatnonzero(pc.greater(columns[low], columns[high]).fill_null(False).to_numpy())
        yield pa.array([flag] * len(rows), pa.string()), rows


def _enum_rules() -> Iterator[tuple[str, str]]:
    for column, hint in get_type_hints(Row).items():
        for kind in (hint, *get_args(hint)):
            if get_origin(kind) is Literal:
                values = f"unnest({column})" if get_origin(hint) is list else column
                unknown = f"FROM (SELECT {values} AS value FROM published_postings) WHERE value NOT IN {get_args(kind)}"
                yield f"{column} has only known values", f"SELECT count(*) {unknown}"


def check_tables(database: DuckDBPyConnection) -> None:
    for rule, query in (*TABLE_RULES.items(), *_enum_rules()):
        if broken := database.execute(query).fetchall()[0][0]:
            raise JobextractError(
                f'The merge broke the rule "{rule}" in {broken:,} rows, so the previous tables stay. '
                "Delete the workspace's cache folder and run `jobextract merge`; if it recurs, please report it."
            )
