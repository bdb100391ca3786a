-- From `clusters` (each posting's job and ad group) to ids, order and the facts that span a job's postings.

CREATE VIEW members AS
SELECT
    n, id, imported, cluster, ad_group, posted_at, expires_at, content, is_employers_ad,
    lives.* EXCLUDE (n), status IN ('open', 'unknown') AS is_offered
FROM postings JOIN lives USING (n) JOIN clusters USING (n) ANTI JOIN removed USING (id);

CREATE TABLE posting_facts AS
WITH jobs AS (
    SELECT
        cluster,
        row_number() OVER (ORDER BY min(imported)) - 1 AS job_number,
        arg_min(id, imported) AS job_id,
        max((is_offered, known_at)) FILTER (is_employers_ad) AS employers_latest
    FROM members
    GROUP BY cluster
),
-- Assembling compares `standing` and `known` within a job only, so their order is all that counts.
standings AS (SELECT n, dense_rank() OVER (PARTITION BY cluster ORDER BY is_offered, status = 'open') AS standing FROM members),
knowns AS (SELECT n, dense_rank() OVER (PARTITION BY cluster ORDER BY coalesce(epoch(known_at)::BIGINT, 0)) AS known FROM members)
SELECT
    n, members.id, imported, job_number, job_id, ad_group, posted_at, expires_at,
    first_seen, last_seen, closed_at, known_at, status, live, standing, known,
    -- An employer's ad that has ended gives way to its repost.
    coalesce(is_employers_ad AND NOT is_offered AND (is_offered, known_at) < employers_latest, false) AS is_reposted,
    CASE WHEN reason IS NOT NULL THEN 'with ' || other.id || ': ' || reason END AS merge_reason,
    hash(content, first_seen) AS fingerprint
FROM members
JOIN jobs USING (cluster)
JOIN standings USING (n)
JOIN knowns USING (n)
LEFT JOIN reasons USING (n)
LEFT JOIN (SELECT n AS through, id FROM postings) AS other USING (through);

CREATE TABLE job_facts AS
WITH spans AS (
    SELECT
        job_number,
        any_value(job_id) AS id,
        any_value(ad_group) AS ad_group,
        min(first_seen) AS first_seen,
        max(last_seen) AS last_seen,
        bool_or(status = 'open') AS any_open,
        bool_or(status = 'unknown') AS any_unknown,
        bool_or(live) AS any_live,
        max(closed_at) AS last_closed,
        max(expires_at) FILTER (NOT is_reposted) AS deadline,
        -- A copy whose fate is unknown keeps a job from ending only if it is of a later day than that end.
        max(known_at) FILTER (status = 'unknown') AS unknown_seen,
        max(posted_at) FILTER (status = 'unknown') AS unknown_posted,
        bit_xor(hash(hash(fingerprint, is_reposted, standing, known))) AS fingerprint
    FROM posting_facts
    GROUP BY job_number
),
judged AS (
    SELECT
        *,
        CASE
            WHEN any_open THEN 'open'
            WHEN last_closed >= coalesce(unknown_seen, last_closed) THEN 'closed'
            WHEN deadline < getvariable('as_of')::DATE AND deadline >= coalesce(unknown_posted, deadline) THEN 'expired'
            WHEN any_unknown THEN 'unknown'
            ELSE 'expired'
        END AS status
    FROM spans
),
ad_groups AS (SELECT ad_group, arg_min(id, job_number) AS ad_group_id FROM judged GROUP BY ad_group HAVING count(*) > 1)
SELECT
    job_number, id, first_seen, last_seen, status, ad_group_id, fingerprint,
    NULL::TIMESTAMPTZ AS updated_at,  -- the log of changes fills it
    CASE WHEN status = 'closed' THEN last_closed END AS closed_at,
    status IN ('open', 'unknown') AND any_live AS live
FROM judged LEFT JOIN ad_groups USING (ad_group);
