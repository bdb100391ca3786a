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

CREATE TABLE chosen AS
SELECT
    id,
    arg_max(source, recency) AS source,
    arg_max(attribution, recency) AS attribution,
    arg_max(title_words, recency) AS title,
    arg_max(title_level, recency) AS level,
    arg_max(nullif(marks, ''), recency) AS marks,
    arg_max_null(reference, recency) FILTER (marks != '') AS reference,
    arg_max(employer_key, recency) AS employer,
    arg_max(company_id, recency) AS company_id,
    arg_max(requisition_id, recency) AS requisition,
    arg_max(posted_at, recency) AS posted_at,
    arg_max(expires_at, recency) AS expires_at,
    arg_max(host, recency) AS host,
    arg_max(link, recency) AS link,
    arg_max(apply_link, recency) AS apply_link,
    arg_max(url, recency) AS url,
    bool_or(own AND whole) AS is_employers_ad,
    bool_or(is_agency) AS is_agency,
    arg_max(version, has_place::INT * (1::BIGINT << 40) + recency) AS place_from,
    arg_max(coalesce(city, ''), has_place::INT * (1::BIGINT << 40) + recency) AS town,
    arg_max(version, text_grade * (1::BIGINT << 40) + recency) AS text_from
FROM rows JOIN (SELECT id, version, recency FROM needed WHERE is_current) USING (id, version)
GROUP BY id;

CREATE TABLE postings AS
SELECT row_number() OVER (ORDER BY id) - 1 AS n, *
FROM chosen JOIN (
    SELECT
        id, min(version) AS imported, min(fetched_at) AS first_fetched, max(fetched_at) AS last_fetched,
        count(*) > 1 AS is_edited, bit_xor(fingerprint) AS content
    FROM versions
    GROUP BY id
) USING (id);

DROP TABLE chosen;
