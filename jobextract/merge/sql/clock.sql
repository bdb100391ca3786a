-- The times that a wrong clock gave, from `misdated`. They are put just after the last sound time, in their order.

CREATE TABLE corrected_times AS
SELECT
    raw_file AS misdated_file, wrong_time,
    sound_before + to_microseconds(row_number() OVER (PARTITION BY sound_before ORDER BY raw_file, wrong_time)) AS time
FROM (SELECT raw_file, "at" AS wrong_time FROM sightings UNION SELECT raw_file, fetched_at FROM summaries)
JOIN misdated USING (raw_file)
WHERE wrong_time BETWEEN saved_at - INTERVAL 1 DAY AND saved_at;  -- a crawl's or a table's own times are sound

UPDATE sightings SET "at" = time FROM corrected_times WHERE raw_file = misdated_file AND "at" = wrong_time;

CREATE VIEW corrected_summaries AS
SELECT summaries.* REPLACE (coalesce(time, fetched_at) AS fetched_at)
FROM summaries LEFT JOIN corrected_times ON raw_file = misdated_file AND fetched_at = wrong_time;
