-- From `rows` (every version of every posting, numbered in the order of import) to one row of facts a posting.

CREATE TABLE versions AS
SELECT
    id, version, fetched_at, fetched_from, url_raw, grades, raw_file, raw_position, own, whole,
    CASE WHEN says_closed THEN coalesce(fetched_at, saved_at) END AS noticed_at,  -- the ad says that it is closed
    row_number() OVER (ORDER BY coalesce(fetched_at, saved_at), version) AS recency,
    -- A shard's path is a key of its content. Hashing twice keeps differences from cancelling out below.
    hash(hash(path, row_in_file, from_employer, coalesce(fetched_at, saved_at))) AS fingerprint
FROM rows;

-- Of the versions that are filled alike, only the latest can give a value. A whole ad outdates all before it.
CREATE TABLE needed AS
SELECT *, recency >= coalesce(max(recency) FILTER (whole) OVER (PARTITION BY id), 0) AS is_current
FROM (
    SELECT id, whole, arg_max(version, recency) AS version, max(recency) AS recency
    FROM versions
    GROUP BY id, grades, whole
);

CREATE TABLE postings AS
WITH numbered AS (
    SELECT
        row_number() OVER (ORDER BY id) - 1 AS n, id, min(version) AS imported, count(*) > 1 AS is_edited,
        min(fetched_at) AS first_fetched, max(fetched_at) AS last_fetched, bit_xor(fingerprint) AS content
    FROM versions
    GROUP BY id
),
giving AS (
    SELECT n, version, recency, count(*) OVER (PARTITION BY n) = 1 AS is_alone
    FROM needed JOIN numbered USING (id)
    WHERE is_current
),
given AS NOT MATERIALIZED (
    SELECT
        n, source, attribution, title_words AS title, title_level AS level, nullif(marks, '') AS marks,
        CASE WHEN marks != '' THEN coalesce(reference, '') END AS reference,  -- it goes with the latest marks
        employer_key AS employer, company_id, requisition_id AS requisition, posted_at, expires_at, host, link,
        apply_link, url, own AND whole AS is_employers_ad, is_agency,
        version AS place_from, coalesce(city, '') AS town, version AS text_from,
        is_alone, recency, has_place::INT * (1::BIGINT << 40) + recency AS place_rank,
        text_grade * (1::BIGINT << 40) + recency AS text_rank
    FROM rows JOIN giving USING (version)
),
chosen AS (
    -- Most postings have one version, and grouping texts is slow.
    SELECT * EXCLUDE (is_alone, recency, place_rank, text_rank) FROM given WHERE is_alone
    UNION ALL BY NAME
    SELECT
        n,
        arg_max(COLUMNS([
            'source', 'attribution', 'title', 'level', 'marks', 'reference', 'employer', 'company_id', 'requisition',
            'posted_at', 'expires_at', 'host', 'link', 'apply_link', 'url'
        ]), recency),
        bool_or(COLUMNS(['is_employers_ad', 'is_agency'])),
        arg_max(COLUMNS(['place_from', 'town']), place_rank),
        arg_max(text_from, text_rank) AS text_from
    FROM given WHERE NOT is_alone
    GROUP BY n
)
FROM chosen JOIN numbered USING (n);
