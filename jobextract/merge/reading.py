"""Reads what matching needs from the database: the keys of all postings, and the signatures of those to compare."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyConnection

from jobextract.merge.ads import Ad, Location, Profile
from jobextract.merge.candidates import Numbers, candidate_pairs
from jobextract.merge.remembered import NO_DAY, Matches
from jobextract.merge.signature.text import KEYS
from jobextract.merge.summaries import SORTED_BY

BATCH = 20_000

DATED = """
CREATE VIEW dated AS
SELECT
    postings.* REPLACE (coalesce(kept, employer) AS employer),
    coalesce(posted_at, first_seen::DATE, listed_until::DATE) - DATE '1970-01-01' AS start,
    greatest(start, listed_until::DATE - DATE '1970-01-01') AS "end"
FROM postings JOIN lives USING (n) LEFT JOIN employer_keys ON employer = name
"""
TEXT_KEYS = "SELECT n, text_keys, lowest FROM rows JOIN postings ON version = text_from"
# Ads are ranked by title and town, and by town and title, which puts a longer form of a title beside it.
KEYED = f"""
WITH named AS (
    SELECT
        *, title || ' ' || level AS whole_title, coalesce(employer, '') AS firm, coalesce(start, 0) AS day,
        coalesce(nullif(requisition, ''), nullif(reference, '')) AS number,
        nullif(split_part(employer, ' ', 1), '') AS brand
    FROM dated JOIN texts USING (n)
)
SELECT
    title, coalesce(link, 0) AS link, coalesce(apply_link, 0) AS apply_link,
    CASE WHEN number IS NULL THEN 0 ELSE hash(number, employer) END AS by_number,
    CASE WHEN brand IS NULL THEN 0 ELSE hash(brand, title) END AS by_brand,
    CASE WHEN firm = '' THEN 0 ELSE hash(firm) END AS by_employer,
    row_number() OVER (ORDER BY whole_title, town, firm, text, day, n) - 1 AS title_first,
    row_number() OVER (ORDER BY town, whole_title, firm, day, n) - 1 AS town_first,
    coalesce(start, {NO_DAY}) AS start, coalesce("end", {NO_DAY}) AS "end",
    hash(content, employer, start, ?) AS fingerprint
FROM named ORDER BY n
"""
FACTS = """
SELECT
    n, dated.title, level, coalesce(dated.marks, ''), employer, requisition, dated.host,
    list_transform(locations, lambda p: [p.city, p.region, p.country]),
    list_transform(locations, lambda p: [p.latitude, p.longitude]),
    nullif(trim(regexp_replace(lower(location_raw), '[^\\pL,]+', ' ', 'g'), ' ,'), ''),
    start, "end", coalesce(dated.link, 0), coalesce(dated.apply_link, 0)
FROM rows JOIN dated ON version = place_from SEMI JOIN compared USING (n)
"""
TEXTS = """
SELECT n, language, names_employer, own, text_shingles, text_sketch
FROM sketches JOIN (FROM rows JOIN postings ON version = text_from SEMI JOIN compared USING (n)) USING (version)
"""


def find_matches(database: DuckDBPyConnection, employer_keys: Mapping[str, str], settings: str) -> Matches:
    """Return the pairs that are worth comparing. `settings` stands for all else that decides their outcome."""
    names = pa.schema([("name", pa.string()), ("kept", pa.string())])
    database.register("employer_keys", pa.table([list(employer_keys), list(employer_keys.values())], schema=names))
    database.execute(DATED)
    numbers = np.arange(len(database.table("postings")))
    text_keys, texts = np.zeros((len(numbers), KEYS), np.int64), np.zeros(len(numbers), np.int64)
    for batch in database.sql(TEXT_KEYS).to_arrow_reader(BATCH):
        rows, lowest = batch["n"].to_numpy(), np.frombuffer(b"".join(batch["lowest"].to_pylist()), np.uint32)
        text_keys[rows] = batch["text_keys"].flatten().to_numpy().reshape(-1, KEYS)
        texts[rows] = lowest.reshape(-1, SORTED_BY).sum(axis=1)
    database.register("texts", pa.table({"n": numbers, "text": texts}))
    keyed = database.sql(KEYED, params=[settings]).to_arrow_table()
    columns = {name: keyed[name].to_numpy() for name in keyed.column_names[1:]}
    blockings = [
        (np.tile(numbers, 2), np.concatenate((columns["link"], columns["apply_link"]))),
        *((numbers, columns[name]) for name in ("by_number", "by_brand", "by_employer")),
        *((numbers, keys) for keys in text_keys.T),
    ]
    pairs = candidate_pairs(blockings, [columns["title_first"], columns["town_first"]], keyed["title"])
    return Matches(pairs, columns["fingerprint"], columns["start"].astype(np.int64), columns["end"].astype(np.int64))


def read_ads(database: DuckDBPyConnection, numbers: Numbers) -> dict[int, Ad]:
    database.register("compared", pa.table({"n": numbers}))
    ads: dict[int, Ad] = {}
    shared: dict[Any, Any] = {}  # one object for equal values, which keeps a million ads small
    no_text = np.empty(0, np.uint32)
    result = database.execute(FACTS)
    while rows := result.fetchmany(BATCH):
        for n, title, level, marks, employer, requisition, host, names, points, place, start, end, link, apply in rows:
            places = tuple(Location(*name, *point) for name, point in zip(names, points, strict=True))
            pairs = frozenset(mark.partition("=")[::2] for mark in marks.split())
            values = (title, level, pairs, employer, requisition, places, place, host)
            profile = Profile(*map(shared.setdefault, values, values))
            ads[n] = Ad(shared.setdefault(profile, profile), start, end, link, apply, no_text)
    for batch in database.sql(TEXTS).to_arrow_reader(BATCH):
        columns = (column.to_pylist() for column in batch.columns)
        for n, language, names_employer, own_site, shingles, sketch in zip(*columns, strict=True):
            ad = ads[n]
            ad.language = shared.setdefault(language, language)
            ad.names_employer, ad.own_site = names_employer, own_site
            ad.shingles, ad.sketch = shingles, np.frombuffer(sketch or b"", np.uint32)
    return ads
