-- Whether each posting is still offered, from `sightings`. Only a whole listing, a 404 or 410, or its own notice closes one.

CREATE TABLE listings AS
SELECT source, target, "at", bool_or(whole) AS whole, bool_or(by_employer) AS by_employer
FROM sightings WHERE kind = 'page' GROUP BY ALL;

CREATE TABLE reads AS
SELECT id, max("at") AS read_at FROM (
    SELECT posting_id AS id, "at" FROM sightings WHERE kind = 'read'
    UNION ALL
    SELECT id, "at" FROM sightings JOIN versions ON url = fetched_from WHERE kind = 'read' AND posting_id IS NULL
) GROUP BY id;

CREATE TABLE listed AS
SELECT posting_id AS id, source, target, min(first_at) AS first_at, max(last_at) AS last_at
FROM (SELECT DISTINCT posting_id, source, target, page FROM sightings WHERE kind = 'entry')
LEFT JOIN (
    SELECT source, target, page, min("at") AS first_at, max("at") AS last_at
    FROM sightings WHERE kind = 'page' GROUP BY ALL
) USING (source, target, page)
GROUP BY ALL;

CREATE TABLE lives AS
WITH seen AS (
    SELECT
        n, id, posted_at, expires_at, listed_until,
        greatest(last_fetched, read_at) AS last_read,
        least(first_fetched, first_at) AS first_seen,
        greatest(last_read, listed_until) AS last_seen
    FROM postings
    LEFT JOIN reads USING (id)
    LEFT JOIN (SELECT id, min(first_at) AS first_at, max(last_at) AS listed_until FROM listed GROUP BY id) USING (id)
),
boards AS (
    SELECT
        source, target, max("at") AS latest, max("at") FILTER (whole) AS latest_whole,
        bool_or(by_employer) AS by_employer, latest > coalesce(max(unfollowed_at), '-infinity') AS is_followed
    FROM listings LEFT JOIN (
        SELECT source, target, max("at") AS unfollowed_at FROM sightings WHERE kind = 'unfollowed' GROUP BY ALL
    ) USING (source, target)
    GROUP BY source, target
),
whole_listings AS (SELECT source, target, "at" FROM listings WHERE whole),
in_boards AS (
    SELECT id, source, target, last_at, last_seen, latest, latest_whole, by_employer,
        is_followed AND last_at >= coalesce(latest_whole, latest) AS is_offered
    FROM seen JOIN listed USING (id) JOIN boards USING (source, target)
),
verdicts AS (
    SELECT
        id,
        bool_or(is_offered) AS offered,
        max(last_at) FILTER (is_offered AND by_employer) AS employer_listed_at,
        -- A posting on several boards closes when the last of them drops it.
        CASE WHEN bool_and(last_at < latest_whole) THEN max(lacking."at") END AS dropped_at
    FROM in_boards
    ASOF LEFT JOIN whole_listings AS lacking
        ON in_boards.source = lacking.source AND in_boards.target = lacking.target AND last_seen < lacking."at"
    GROUP BY id
),
gone AS (
    SELECT id, min("at") AS gone_at
    FROM seen JOIN (
        SELECT posting_id AS id, "at", true AS own FROM sightings WHERE kind = 'gone'
        UNION
        SELECT id, "at", false FROM sightings JOIN versions ON url = fetched_from WHERE kind = 'gone'
        UNION
        SELECT id, "at", false FROM sightings JOIN versions ON url = url_raw WHERE kind = 'gone'
    ) USING (id)
    -- A listing may lag behind its own ads' pages. Those are asked for again, so only an answer reopens them.
    WHERE "at" > CASE WHEN own THEN last_read ELSE last_seen END
    GROUP BY id
),
noticed AS (
    SELECT id, min(noticed_at) AS noticed_at
    FROM (
        SELECT id, noticed_at FROM versions
        -- A later whole ad without the notice reopens it.
        QUALIFY recency > coalesce(max(recency) FILTER (whole AND noticed_at IS NULL) OVER (PARTITION BY id), 0)
    )
    GROUP BY id
),
judged AS (
    SELECT
        n, first_seen, last_seen, listed_until,
        least(dropped_at, gone_at, noticed_at) AS closed_at,
        -- An ad was there on the day it was posted, even if nobody says when it was fetched.
        coalesce(last_seen, posted_at::TIMESTAMPTZ) AS known_at,
        coalesce(known_at >= getvariable('as_of') - to_days(getvariable('live_days')), false) AS recent,
        CASE
            WHEN closed_at IS NOT NULL THEN 'closed'
            WHEN recent AND employer_listed_at::DATE > expires_at THEN 'open'  -- the employer has let it run on
            WHEN expires_at < getvariable('as_of')::DATE THEN 'expired'
            WHEN offered AND recent THEN 'open'
            ELSE 'unknown'
        END AS status
    FROM seen LEFT JOIN verdicts USING (id) LEFT JOIN gone USING (id) LEFT JOIN noticed USING (id)
)
SELECT
    * EXCLUDE (recent) REPLACE (least(last_seen, closed_at) AS last_seen),
    status IN ('open', 'unknown') AND recent AS live
FROM judged;
