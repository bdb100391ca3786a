"""Keeps the few short columns that every merge reads of every version, so that a night need not open all shards.

A summary covers neighbouring shards. Where it ends depends on their names alone, so new shards change only the last.
"""

from collections.abc import Iterator, Sequence
from hashlib import sha256

import duckdb
from duckdb import DuckDBPyConnection
from zlib_ng.zlib_ng import crc32

from jobextract.merge.inputs import MergeInputs
from jobextract.merge.parts import PART_OF, PARTS
from jobextract.merge.signature.marks import REFERENCE
from jobextract.merge.signature.text import KEYS
from jobextract.schema.arrow import to_parquet
from jobextract.workspace.database import parquet
from jobextract.workspace.store import Store

FOLDER = "cache/merge/summaries"
MEAN_SHARDS = 16
SORTED_BY = 8  # of a text's lowest hashes

SUMMARY = f"""
SELECT
    file_index::BIGINT AS shard, file_row_number AS row_in_file,
    id, source, fetched_at, fetched_from, url, url_raw, raw_file, raw_position, attribution, company_id, requisition_id,
    posted_at, expires_at, location_raw, city, locations, language,
    title_words, title_level, marks, employer_key, names_employer, host, own_site, text_shingles,
    status = 'closed' AS says_closed,
    list_contains(flags, 'agency') AS is_agency,
    location_raw IS NOT NULL OR country IS NOT NULL AS has_place,
    NOT partial AND text_shingles > 0 AND NOT list_contains(flags, 'cut_off_capture') AS is_captured,
    description_quality, board IS NOT NULL AS has_board,
    CASE WHEN link IS NOT NULL THEN (hash(link) >> 1)::BIGINT END AS link,
    CASE WHEN apply_link IS NOT NULL THEN (hash(apply_link) >> 1)::BIGINT END AS apply_link,
    list_min(regexp_extract_all(nullif(marks, ''), '(?:^| ){REFERENCE}[^= ]*=(\\S+)', 1)) AS reference,
    list_resize(text_keys, {KEYS}, 0) AS text_keys,
    (coalesce(text_sketch[:{4 * SORTED_BY}], '') || repeat('\\x00'::BLOB, {4 * SORTED_BY}))[:{4 * SORTED_BY}] AS lowest,
    hash({", ".join(f"{part.grade}, {part.better}" for part in PARTS)}) AS grades,
    {PARTS[PART_OF["description"]].grade} AS text_grade
"""


def update_summaries(database: DuckDBPyConnection, store: Store, inputs: MergeInputs) -> dict[str, int]:
    """Make the summaries that are missing or damaged, and delete the others. Return each one's number of shards."""
    saved = {name.partition(".")[0]: f"{FOLDER}/{name}" for name in store.names(FOLDER)}
    summaries = {}
    for shards in _groups([file.path for file in inputs.files]):
        key = sha256(repr((inputs.code, duckdb.__version__, shards)).encode()).hexdigest()[:24]
        if key not in saved or (path := _path(key, store.read(saved[key]) or b"")) != saved[key]:
            content = to_parquet(database.sql(f"{SUMMARY} FROM {parquet(store, shards)}").to_arrow_table())
            with store.open(path := _path(key, content), "wb") as file:
                file.write(content)
        summaries[path] = len(shards)
    store.remove_files([path for name in store.names(FOLDER) if (path := f"{FOLDER}/{name}") not in summaries])
    return summaries


def _path(key: str, content: bytes) -> str:
    return f"{FOLDER}/{key}.{crc32(content):08x}.parquet"


def _groups(shards: Sequence[str]) -> Iterator[Sequence[str]]:
    start = 0
    for end, path in enumerate(shards, 1):
        if crc32(path.encode()) % MEAN_SHARDS == 0 or end == len(shards):
            yield shards[start:end]
            start = end
