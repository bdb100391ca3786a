"""Reports a workspace's record counts and health, without changing it."""

from collections.abc import Iterator
from itertools import islice

import msgspec

from jobextract.merge.joins import Joins
from jobextract.pipeline.config import Config
from jobextract.pipeline.merging import Merge
from jobextract.pipeline.run import problem_of
from jobextract.pipeline.run_record import recent_records
from jobextract.pipeline.shards import set_aside_records
from jobextract.pipeline.source_update import StageState, last_made, update
from jobextract.source import Json, Source
from jobextract.util.accounts import Accounts
from jobextract.workspace.lock import FORMAT_VERSION
from jobextract.workspace.raw import RawStore, raw_sources
from jobextract.workspace.store import Store
from jobextract.workspace.tables import published

UNPLACED_TITLES = 10
EXAMPLE_PAGES = 3
RECENT_RUNS = 30


def missed_floors(source: Source, normalised: Accounts) -> list[Json]:
    fills = {column: normalised.filled.get(column, 0) / normalised.out for column in source.min_fill if normalised.out}
    return [
        {"column": column, "filled": round(fill, 4), "floor": source.min_fill[column]}
        for column, fill in fills.items()
        if fill < source.min_fill[column]
    ]


def _look(store: Store, config: Config, name: str) -> tuple[dict[str, StageState], list[str]]:
    """Return a source's shards, and its fault if it cannot be loaded."""
    try:
        return update(store, config.source(name), "derive", None), []
    except Exception as error:
        problem = problem_of(name, error)
        return last_made(store, name), [problem]


def workspace_status(store: Store, config: Config, joins: Joins) -> Json:
    states, sources = {}, {}
    for name in raw_sources(store):
        states[name], errors = _look(store, config, name)
        floors = [] if errors else missed_floors(config.source(name), states[name]["normalise"].accounts)
        sources[name] = _source_status(store, name, states[name], floors, errors + states[name]["extract"].problems)
    tables = published(store)
    pending = any(state.pending for stages in states.values() for state in stages.values())
    return {
        "workspace": str(store),
        "format": FORMAT_VERSION,
        "sources": sources,
        "runs": [msgspec.to_builtins(record) for record in recent_records(store, RECENT_RUNS)],
        "tables": tables
        and {
            "rows": tables.rows,
            "ads": tables.versions,
            "as_of": tables.as_of,
            "files": {name: store.url(tables.path(name)) for name in tables.rows},
            "up_to_date": not pending and Merge(store, config, states, joins).current() is not None,
            "titles_without_role": _titles_without_role(store) if tables.is_whole(store) else {},
        },
    }


def _source_status(
    store: Store, name: str, states: dict[str, StageState], floors: list[Json], errors: list[str]
) -> Json:
    files = RawStore(store, name).files()
    accounts = {stage: states[stage].accounts for stage in ("extract", "normalise")}
    normalised = accounts["normalise"]
    problems = [problem for state in states.values() for shard in state.shards for problem in shard.problems]
    return {
        "raw_files": len(files),
        "raw_bytes": sum(file.size for file in files),
        "last_download": max((file.saved_at for file in files), default=None),
        **{
            stage: {"in": done.records, "out": done.out, "skipped": done.skipped, "set_aside": done.set_aside}
            for stage, done in accounts.items()
        },
        "possible_ads": _possible_ads(store, states["extract"]),
        "pending_shards": sum(state.pending for state in states.values()),
        "fill": {column: round(count / normalised.out, 4) for column, count in normalised.filled.items()},
        "missed_floors": floors,
        "unread_fields": dict(sorted(normalised.unread.items(), key=lambda item: (-item[1], item[0]))),
        "problems": errors + list(dict.fromkeys(problems)),
    }


def _possible_ads(store: Store, extracted: StageState) -> list[str]:
    """Return the addresses of a few pages that may be ads but gave none."""
    shards = (shard for shard in extracted.shards if "possible_ad" in shard.accounts.set_aside)
    records = (record for shard in shards for record in set_aside_records(store, shard))
    return list(islice((record.fetched_from for record in records if record.reason == "possible_ad"), EXAMPLE_PAGES))


def _titles_without_role(store: Store) -> dict[str, int]:
    from jobextract.query.views import open_tables

    query = "SELECT other_role, count(*) FROM jobs WHERE other_role IS NOT NULL GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT ?"
    with open_tables(store) as database:
        return dict(database.execute(query, [UNPLACED_TITLES]).fetchall())


def damaged_raw_files(store: Store) -> Iterator[str]:
    for source in raw_sources(store):
        raw = RawStore(store, source)
        sizes = store.sizes(raw.path(""))
        for name, file in raw.manifests().items():
            if file is None:
                yield raw.bad_manifest(name)
            elif sizes.get(name) != file.size or not raw.is_as_saved(file):
                yield raw.bad_content(file)


def set_aside(store: Store, source: str) -> Iterator[Json]:
    for stage, state in _look(store, Config(store), source)[0].items():
        for shard in state.shards:
            for record in set_aside_records(store, shard):
                name = f"{source}/{record.raw_file}#{record.position}"
                yield {"id": name, "source": source, "stage": stage, **msgspec.structs.asdict(record)}
