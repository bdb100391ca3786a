"""Checks whether a source's latest ads miss a minimum fill rate, or lack a field that its earlier ads had.

A night brings only the boards that have changed, and employers differ in what they fill. So each board's ads are
compared with that board's own earlier ads.
"""

from collections.abc import Collection, Sequence
from math import sqrt
from typing import NamedTuple

from jobextract.pipeline.shards import Shard
from jobextract.pipeline.stages import ROWS
from jobextract.schema import Row
from jobextract.source import Source
from jobextract.workspace.database import connect, parquet
from jobextract.workspace.raw import DIGITS
from jobextract.workspace.store import Store

WATCHED = (
    *("title", "url", "apply_url", "description", "company", "posted_at", "expires_at", "location_raw", "country"),
    *("work_mode", "salary_min", "employment_types"),
)
HISTORY_SHARDS = 50
USUAL = 0.4  # a board has a field if this share of its ads had it
FEWEST = 10  # ads, for a verdict
LOST = 0.25  # of the ads that were expected to have the field, no more than this share do
SIGMAS = 3  # by which a floor must be missed


class Fill(NamedTuple):
    """The counts of ads that have one column on one board, now and before."""

    ads: int
    filled: int
    ads_before: int
    filled_before: int

    @property
    def usual(self) -> float:
        return self.filled_before / self.ads_before if self.ads_before else 0


class Finding(NamedTuple):
    sign: str
    certain: bool  # else there are too few ads to tell


def judge_fields(
    store: Store, source: Source, shards: Sequence[Shard], judged: str, ignored: Collection[str], compare: bool
) -> tuple[list[str], bool]:
    """Return the signs of lost fields after the raw file `judged`, and whether those shards are now settled."""
    columns = [name for name in Row.__struct_fields__ if name in (*WATCHED, *source.min_fill) and name not in ignored]
    latest = [shard for shard in shards if shard.raw_file > judged]
    earlier = [shard for shard in shards if shard.raw_file <= judged][-HISTORY_SHARDS:]
    if not latest or not columns:
        return [], True
    findings = []
    for column, boards in _fills(store, source, columns, latest, earlier).items():
        lost = lost_field(column, boards) if compare else None
        found = [lost, missed_floor(column, boards, source.min_fill.get(column, 0))]
        findings += sorted(filter(None, found), key=lambda finding: not finding.certain)[:1]
    signs = [finding.sign for finding in findings if finding.certain]
    return signs, bool(signs) or not findings


def lost_field(column: str, boards: Sequence[Fill]) -> Finding | None:
    having = [board for board in boards if board.usual >= USUAL]
    ads, filled = sum(board.ads for board in having), sum(board.filled for board in having)
    expected = sum(board.ads * board.usual for board in having)
    if not ads or filled > LOST * expected:
        return None
    known = sum(board.filled_before for board in having if board.ads)
    sign = f"lost {column} ({filled / ads:.0%} of {ads:,} ads, was {expected / ads:.0%})"
    return Finding(sign, expected >= FEWEST and known >= FEWEST / 2)


def missed_floor(column: str, boards: Sequence[Fill], floor: float) -> Finding | None:
    if sum(board.filled_before for board in boards) >= floor * sum(board.ads_before for board in boards):
        # The source is sound, so a board that was below the floor before is that employer's habit.
        boards = [board for board in boards if not board.ads_before or board.usual >= floor]
    ads, filled = sum(board.ads for board in boards), sum(board.filled for board in boards)
    clearly = filled + 1 < ads * floor - SIGMAS * sqrt(ads * floor * (1 - floor))
    if filled >= ads * floor or (ads >= FEWEST and not clearly):
        return None
    return Finding(f"misses a floor: {column} ({filled / ads:.0%} of {ads:,} ads, floor {floor:.0%})", ads >= FEWEST)


def _fills(
    store: Store, source: Source, columns: Sequence[str], latest: Sequence[Shard], earlier: Sequence[Shard]
) -> dict[str, list[Fill]]:
    site = "split_part(fetched_from, '/', 3)" if getattr(source, "any_site", False) else "NULL"
    # Where a listing's entry is a row by itself, only a new ad comes with its detail.
    fresh = "NOT seen_before" if getattr(source, "entries_are_ads", False) else "true"
    first = min(shard.raw_file for shard in latest)
    with connect(store) as database:
        files = parquet(store, (shard.path(ROWS) for shard in (*earlier, *latest)))
        rows = database.sql(f"SELECT {', '.join(columns)} FROM {files}")
        has = [
            f"bool_or({f'len({column}) > 0' if kind.id in ('list', 'map') else f'{column} IS NOT NULL'}) AS {column}_"
            for column, kind in zip(columns, rows.types, strict=True)
        ]
        counts = [
            f"[count(*) FILTER (is_latest), count(*) FILTER (is_latest AND {column}_), "
            f"count(*) FILTER (NOT is_latest), count(*) FILTER (NOT is_latest AND {column}_)]"
            for column in columns
        ]
        boards = database.execute(f"""
            WITH ads AS (
                SELECT id, raw_file >= '{first[:DIGITS]}' AS is_latest, any_value(coalesce(board, {site})) AS home,
                    bool_or(NOT is_latest) OVER (PARTITION BY id) AS seen_before, {", ".join(has)}
                FROM {files} GROUP BY id, is_latest
            )
            SELECT {", ".join(counts)} FROM ads WHERE NOT is_latest OR {fresh} GROUP BY home
        """).fetchall()
    return {column: [Fill(*board[at]) for board in boards] for at, column in enumerate(columns)}
