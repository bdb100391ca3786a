"""Reads the postings' signatures, clusters them, and hands the result back to the database."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyConnection

from jobextract.merge.ads import Ad, Location, Profile
from jobextract.merge.candidates import Numbers, candidate_pairs
from jobextract.merge.clusters import Clustering
from jobextract.merge.corrections import Corrections, contradiction, posting_numbers
from jobextract.merge.likeness import references
from jobextract.merge.signature.text import KEYS

BATCH = 20_000

FACTS = """
SELECT
    n, postings.title, level, coalesce(postings.marks, ''), employer, requisition, postings.host,
    list_transform(locations, lambda p: [p.city, p.region, p.country]),
    list_transform(locations, lambda p: [p.latitude, p.longitude]),
    nullif(trim(regexp_replace(lower(location_raw), '[^\\pL,]+', ' ', 'g'), ' ,'), ''),
    coalesce(postings.posted_at, lives.first_seen::DATE) - DATE '1970-01-01' AS start,
    greatest(start, listed_until::DATE - DATE '1970-01-01'),
    coalesce(postings.link, 0), coalesce(postings.apply_link, 0)
FROM rows JOIN postings ON version = place_from JOIN lives USING (n)
"""
TEXTS = """
SELECT
    n, language, names_employer, own, text_shingles, text_sketch,
    list_resize(text_keys, {keys}, 0) AS text_keys
FROM rows JOIN postings ON version = text_from
"""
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


def group_postings(
    database: DuckDBPyConnection, corrections: Corrections, repost_days: int, jobs_before: pa.Table
) -> None:
    """Register `clusters` and `reasons`. `jobs_before` has the `id` and `posting_ids` of the last merge's jobs."""
    ads = _read_ads(database, corrections.employer_keys())
    text_keys = _read_texts(database, ads)
    first, second = candidate_pairs(_blockings(ads, text_keys), _orders(ads), [ad.profile.title for ad in ads])
    del text_keys

    same = [[ad for entry in entries for ad in entry] for entries in posting_numbers(database, corrections.same)]
    clustering = Clustering(ads, repost_days, posting_numbers(database, corrections.different))
    clustering.run(_in_batches(first, second), same)
    for members in same:
        if apart := [ad for ad in members if clustering.jobs.find(ad) != clustering.jobs.find(members[0])]:
            ids = database.execute("SELECT id FROM postings WHERE n IN ?", [[members[0], apart[0]]]).fetchall()
            raise contradiction([row[0] for row in ids])

    database.register("jobs_before", jobs_before)
    database.register("matched", clusters := _as_table(clustering))
    if reposts := database.execute(EDITED_REPOSTS).fetchall():
        clustering.keep_together(reposts)
        clusters = _as_table(clustering)
    database.register("clusters", clusters)
    firsts = (
        "SELECT arg_min(n, imported) AS n FROM postings JOIN clusters USING (n) GROUP BY cluster HAVING count(*) > 1"
    )
    reasons = list(zip(*clustering.reasons(database.sql(firsts).fetchnumpy()["n"].tolist()), strict=True))
    schema = pa.schema([("n", pa.int64()), ("through", pa.int64()), ("reason", pa.string())])
    database.register("reasons", pa.table(reasons or [(), (), ()], schema=schema))


def _as_table(clustering: Clustering) -> pa.Table:
    numbers = range(len(clustering.ads))
    columns = {
        "n": np.arange(len(numbers)),
        "cluster": np.fromiter(map(clustering.jobs.find, numbers), np.int64),
        "ad_group": np.fromiter(map(clustering.ad_groups.find, numbers), np.int64),
    }
    return pa.table(columns)


def _read_ads(database: DuckDBPyConnection, employer_keys: Mapping[str, str]) -> list[Ad]:
    ads: dict[int, Ad] = {}
    shared: dict[Any, Any] = {}  # one object for equal values, which keeps a million ads small
    no_text = np.empty(0, np.uint32)
    result = database.execute(FACTS)
    while rows := result.fetchmany(BATCH):
        for n, title, level, marks, employer, requisition, host, names, points, place, start, end, link, apply in rows:
            places = tuple(Location(*name, *point) for name, point in zip(names, points, strict=True))
            pairs = frozenset(mark.partition("=")[::2] for mark in marks.split())
            values = (title, level, pairs, employer_keys.get(employer, employer), requisition, places, place, host)
            profile = Profile(*map(shared.setdefault, values, values))
            start = end if start is None else start
            ads[n] = Ad(shared.setdefault(profile, profile), start, end, link, apply, no_text)
    return [ads[n] for n in range(len(ads))]


def _read_texts(database: DuckDBPyConnection, ads: list[Ad]) -> Numbers:
    keys = np.zeros((len(ads), KEYS), np.int64)
    languages: dict[str | None, str | None] = {}
    for batch in database.sql(TEXTS.format(keys=KEYS)).to_arrow_reader(BATCH):
        keys[batch["n"].to_numpy()] = batch["text_keys"].flatten().to_numpy().reshape(-1, KEYS)
        columns = (column.to_pylist() for column in batch.columns[:-1])
        for n, language, names_employer, own_site, shingles, sketch in zip(*columns, strict=True):
            ad = ads[n]
            ad.language = languages.setdefault(language, language)
            ad.names_employer, ad.own_site = names_employer, own_site
            ad.shingles, ad.sketch = shingles, np.frombuffer(sketch or b"", np.uint32)
    return keys


def _blockings(ads: list[Ad], text_keys: Numbers) -> Iterator[tuple[Numbers, Numbers]]:
    numbers = np.arange(len(ads))
    profiles = [ad.profile for ad in ads]
    brands = [(profile.employer or "").partition(" ")[0] for profile in profiles]
    yield np.tile(numbers, 2), np.array([ad.link for ad in ads] + [ad.apply_link for ad in ads], np.int64)
    yield (
        numbers,
        _numbered([(key := p.requisition or min(references(p), default="")) and (key, p.employer) for p in profiles]),
    )
    yield numbers, _numbered([brand and (brand, p.title) for brand, p in zip(brands, profiles, strict=True)])
    yield numbers, _numbered([profile.employer for profile in profiles])
    for keys in text_keys.T:
        yield numbers, keys


def _numbered(keys: list[Any]) -> Numbers:
    numbers: dict[Any, int] = {}
    return np.array([numbers.setdefault(key, len(numbers) + 1) if key else 0 for key in keys], np.int64)


def _orders(ads: list[Ad]) -> list[Numbers]:
    """Rank the ads by title and town, and by town and title, which puts a longer form of a title beside it."""
    title = _ranks([f"{ad.profile.title} {ad.profile.level}" for ad in ads])
    town = _ranks([(ad.profile.places and ad.profile.places[0].city) or "" for ad in ads])
    employer = _ranks([ad.profile.employer or "" for ad in ads])
    text = np.array([ad.sketch[:8].sum() for ad in ads], np.int64)
    day = np.array([ad.start or 0 for ad in ads], np.int64)
    return [np.lexsort(keys).argsort() for keys in ((day, text, employer, town, title), (day, employer, title, town))]


def _ranks(values: list[str]) -> Numbers:
    rank = {value: number for number, value in enumerate(sorted(set(values)))}
    return np.array([rank[value] for value in values], np.int64)


def _in_batches(first: Numbers, second: Numbers) -> Iterator[tuple[int, int]]:
    for start in range(0, len(first), BATCH):
        yield from zip(first[start : start + BATCH].tolist(), second[start : start + BATCH].tolist(), strict=True)
