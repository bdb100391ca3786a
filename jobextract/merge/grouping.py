"""Clusters the postings, comparing only what the merge before does not settle, and hands the result to the database."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyConnection

from jobextract.merge.candidates import Numbers
from jobextract.merge.clusters import Clustering, Outcome
from jobextract.merge.corrections import Corrections, contradiction, posting_numbers
from jobextract.merge.forests import walk_out
from jobextract.merge.inputs import MergeInputs
from jobextract.merge.reading import find_matches, read_ads
from jobextract.merge.remembered import Mask, Matches
from jobextract.workspace.store import Store

# A job that would close although its repost, which no longer matches since it was edited, is still offered.
EDITED_REPOSTS = """
WITH now AS (SELECT id, n, cluster, is_edited, status FROM postings JOIN lives USING (n) JOIN matched USING (n))
SELECT first.n, repost.n
FROM (SELECT id AS job_id, unnest(posting_ids) AS id FROM jobs_before WHERE len(posting_ids) > 1)
JOIN now AS repost USING (id)
JOIN now AS first ON first.id = job_id
WHERE repost.is_edited AND repost.cluster != first.cluster
    AND first.cluster IN (SELECT cluster FROM now GROUP BY cluster HAVING bool_and(status = 'closed'))
ORDER BY ALL
"""
FIRSTS = "SELECT arg_min(n, imported) AS n FROM postings JOIN clusters USING (n) GROUP BY cluster"


def group_postings(
    database: DuckDBPyConnection, store: Store, inputs: MergeInputs, corrections: Corrections, jobs_before: pa.Table
) -> None:
    """Register `clusters` and `reasons`. `jobs_before` has the `id` and `posting_ids` of the last merge's jobs."""
    same, different = (posting_numbers(database, lists) for lists in (corrections.same, corrections.different))
    corrected = [[ad for entry in entries for ad in entry] for entries in (*same, *different)]
    matches = find_matches(database, corrections.employer_keys(), f"{inputs.code} {inputs.settings.repost_days}")
    matches.recall(store)
    clustering = Clustering(len(database.table("postings")), inputs.settings.repost_days, different)
    clustering.join_as_told(corrected[: len(same)])
    _cluster(database, matches, clustering, corrected)
    matches.save(store, corrected)

    for members in corrected[: len(same)]:
        if apart := [ad for ad in members if clustering.jobs.find(ad) != clustering.jobs.find(members[0])]:
            ids = database.execute("SELECT id FROM postings WHERE n IN ?", [[members[0], apart[0]]]).fetchall()
            raise contradiction([row[0] for row in ids])

    database.register("jobs_before", jobs_before)
    database.register("matched", clusters := _as_table(clustering))
    if reposts := database.execute(EDITED_REPOSTS).fetchall():
        clustering.keep_together(reposts)
        clusters = _as_table(clustering)
    database.register("clusters", clusters)
    database.register("reasons", _reasons(matches, clustering, database.sql(FIRSTS).fetchnumpy()["n"]))


def _cluster(
    database: DuckDBPyConnection, matches: Matches, clustering: Clustering, corrected: Sequence[Sequence[int]]
) -> None:
    """Compare the new pairs, then the other pairs of the components that this changes, and take over the rest."""
    first, second, unsettled = matches.first, matches.second, matches.unsettled(corrected)
    is_read = np.zeros(clustering.size, np.bool_)
    is_read[first[unsettled]] = is_read[second[unsettled]] = True
    clustering.ads = read_ads(database, np.flatnonzero(is_read))

    def compare(chosen: Mask) -> None:
        places = np.flatnonzero(chosen)
        pairs = zip(first[places].data, second[places].data, strict=True)
        matches.outcomes[places] = np.frombuffer(clustering.compare(places.data, pairs), np.int8)

    compare(matches.is_new)
    unsettled = matches.unsettled(corrected)  # most new pairs prove unrelated, and leave their components as they were
    compare(unsettled & ~matches.is_new)
    matches.note_joined(clustering.join_matches())
    joined = matches.outcomes == Outcome.JOINED
    clustering.jobs.join_all(first[joined], second[joined])
    grouped = joined | (matches.outcomes == Outcome.ONE_AD_GROUP)
    clustering.ad_groups.join_all(first[grouped], second[grouped])


def _as_table(clustering: Clustering) -> pa.Table:
    jobs = clustering.jobs.find_all()
    return pa.table({"n": np.arange(len(jobs)), "cluster": jobs, "ad_group": clustering.ad_groups.find_all()})


def _reasons(matches: Matches, clustering: Clustering, firsts: Numbers) -> pa.Table:
    """Return through which posting each one joined its job, and why, walking out from the job's first."""
    joined, wordings = matches.outcomes == Outcome.JOINED, [*matches.wordings]
    forced = [(one, other, len(wordings) + at) for at, (one, other, _) in enumerate(clustering.forced)]
    wordings += [reason for _, _, reason in clustering.forced]
    compared = [each[joined] for each in (matches.first, matches.second, matches.reasons)]
    first, second, reasons = np.hstack((compared, np.array(forced, np.int64).reshape(-1, 3).T))
    through, pair = walk_out(clustering.size, first, second, firsts)
    n = np.flatnonzero(through >= 0)
    return pa.table({"n": n, "through": through[n], "reason": pa.array(wordings, pa.string()).take(reasons[pair[n]])})
