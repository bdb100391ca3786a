"""Finds the postings that the user's removals cover."""

from collections.abc import Mapping

import pyarrow as pa
from duckdb import DuckDBPyConnection

from jobextract.workspace.removals import read_removals
from jobextract.workspace.store import Store

# A removed job takes all its postings with it, and so does a removed employer's. But where the one removed is an agency
# or a board that has copied another employer's ad, only the copy goes.
REMOVED = """
CREATE TABLE removed AS
WITH clustered AS (SELECT id, company_id, is_agency, is_employers_ad, cluster FROM postings JOIN clusters USING (n)),
named AS (
    SELECT entry, id, cluster, true AS takes_job FROM clustered JOIN removed_jobs ON id = key
    UNION ALL
    SELECT entry, id, cluster, NOT is_agency AND (is_employers_ad OR cluster NOT IN (
        SELECT cluster FROM clustered WHERE is_employers_ad
    ))
    FROM clustered JOIN removed_companies ON company_id = key
    UNION ALL
    SELECT entry, id, cluster, false FROM clustered JOIN removed_postings ON id = key
)
SELECT entry, id FROM named
UNION
SELECT entry, id FROM (SELECT DISTINCT entry, cluster FROM named WHERE takes_job) JOIN clustered USING (cluster)
"""


def find_removed(database: DuckDBPyConnection, store: Store, employer_ids: Mapping[str, str]) -> None:
    """Create the table `removed`. Each removal remembers its postings, so that no later edit frees a repost."""
    removals = read_removals(store)
    keys: dict[str, list[tuple[int, str]]] = {"jobs": [], "companies": [], "postings": []}
    for number, entry in enumerate(removals.entries):
        kept = {employer_ids.get(company, company) for company in entry.companies}
        aliases = {other for other, first in employer_ids.items() if first in kept}
        keys["companies"] += [(number, company) for company in kept | aliases]
        keys["postings" if entry.companies else "jobs"] += [(number, posting) for posting in entry.postings]
    schema = pa.schema([("entry", pa.int64()), ("key", pa.string())])
    for name, pairs in keys.items():
        database.register(f"removed_{name}", pa.table(list(zip(*pairs, strict=True)) or [(), ()], schema=schema))
    database.execute(REMOVED)
    found = database.execute("FROM removed").fetchall()
    if new := [(number, posting) for number, posting in found if posting not in removals.entries[number].postings]:
        for number, posting in new:
            removals.entries[number].postings.add(posting)
        removals.save(store)
