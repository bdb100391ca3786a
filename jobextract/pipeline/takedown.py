"""Implements `remove`, which takes jobs and employers out of the tables for good, lists them, and puts them back."""

from collections.abc import Callable, Sequence
from contextlib import closing
from datetime import UTC, datetime

from duckdb import DuckDBPyConnection
from msgspec.structs import replace

from jobextract.download.history import forget
from jobextract.download.resuming import FOLDER as UNFINISHED_DOWNLOADS
from jobextract.merge.corrections import read_corrections
from jobextract.normalise.company import company_id
from jobextract.normalise.url import canonical_url
from jobextract.pipeline.erasure import address_fingerprint
from jobextract.pipeline.run import Run
from jobextract.pipeline.stages import ROWS
from jobextract.query.views import open_tables
from jobextract.schema import Json, Row
from jobextract.schema.arrow import from_arrow
from jobextract.util.errors import UsageError
from jobextract.util.wording import counted, did_you_mean
from jobextract.workspace.database import connect, parquet
from jobextract.workspace.raw import RawStore, last_number, name_after, raw_sources
from jobextract.workspace.removals import Removal, Removals, read_removals
from jobextract.workspace.store import Store
from jobextract.workspace.tables import remove_earlier_tables

# An address that another job has too, such as that of a listing or a file, does not identify this one.
OWN_ADDRESSES = """
    SELECT address FROM (SELECT job_id, unnest([url, fetched_from]) AS address FROM postings)
    WHERE address IS NOT NULL GROUP BY address HAVING bool_and(job_id = ?)
"""


def plan_removal(store: Store, ids: Sequence[str], companies: Sequence[str]) -> list[tuple[Removal, str]]:
    """Return an entry for each job and employer, with a line that describes it. An unknown one is an error."""
    if not ids and not companies:
        raise UsageError("Name a job by its id or address, or an employer with --company.")
    removals = read_removals(store)
    with closing(open_tables(store)) as database:
        planned = [_job(database, removals, name.strip()) for name in ids]
        planned += [_employer(database, store, removals, name.strip()) for name in companies]
    return list({entry.name: (entry, line) for entry, line in planned}.values())


def remove(
    run: Run, ids: Sequence[str], companies: Sequence[str], erase_answers: Callable[[Store, list[Row]], None] | None
) -> Json:
    """Take jobs and employers down. Given `erase_answers`, erase them from the raw data and the cache as well."""
    planned = plan_removal(run.store, ids, companies)
    names = {entry.name for entry, _ in planned}
    removals = read_removals(run.store)
    removals.entries = [entry for entry in removals.entries if entry.name not in names] + [new for new, _ in planned]
    removals.save(run.store)
    run.merge()  # it adds the copies that belong to each job
    if erase_answers:
        removals = read_removals(run.store)
        entries = [entry for entry in removals.entries if entry.name in names]
        versions = _versions(run, [posting for entry in entries for posting in entry.postings])
        erase_answers(run.store, versions)
        run.store.remove(UNFINISHED_DOWNLOADS)
        _mark_erased(run.store, removals, entries, versions)
        run.merge()
    remove_earlier_tables(run.store)
    return {"removed": [line for _, line in planned], "problems": run.report.problems}


def restore(run: Run, ids: Sequence[str], companies: Sequence[str]) -> Json:
    """Undo removals. An erased ad returns with the next download or import that holds it."""
    removals = read_removals(run.store)
    entries = []
    for name, key in (
        *((name, address_fingerprint(name)) for name in ids),
        *((name, company_id(name)) for name in companies),
    ):
        if not (entry := _earlier(removals, name.strip(), key)):
            raise UsageError(f"{name!r} was not removed. `jobextract remove --list` shows what was.")
        entries.append(entry)
    removals.entries = [entry for entry in removals.entries if entry not in entries]
    if any(entry.erased for entry in entries):
        removals.restored_through = name_after(last_number(run.store))
        for raw in (RawStore(run.store, source) for source in raw_sources(run.store)):
            forget(raw)
            for file in raw.files():
                if file.converted:  # so that importing its original again is no longer passed over
                    raw.describe(replace(file, members={}))
    removals.save(run.store)
    run.merge()
    return {"restored": [entry.name for entry in entries], "problems": run.report.problems}


def list_removals(store: Store) -> list[Json]:
    return [
        {
            "kind": "employer" if entry.companies else "job",
            "name": entry.name,
            "at": entry.at,
            "erased": entry.erased,
            "postings": sorted(entry.postings),
        }
        for entry in read_removals(store).entries
    ]


def _job(database: DuckDBPyConnection, removals: Removals, name: str) -> tuple[Removal, str]:
    query = """SELECT id, posting_ids, title, company FROM jobs
        WHERE id IN (SELECT job_id FROM postings WHERE id = ? OR url = ?)"""
    found = database.execute(query, [name, canonical_url(name)]).fetchall()
    if len(found) > 1:
        raise UsageError(f"{len(found)} jobs have the address {name}. Name one by its id, such as {found[0][0]}.")
    if found:
        job, postings, title, company = found[0]
        addresses = [address for (address,) in database.execute(OWN_ADDRESSES, [job]).fetchall()]
        fingerprints = set(map(address_fingerprint, addresses))
        entry = Removal(name=job, at=datetime.now(UTC), postings=set(postings), fingerprints=fingerprints)
        return entry, f"{job}: {title}" + (f" at {company}" if company else "")
    if earlier := _earlier(removals, name, address_fingerprint(name)):
        return earlier, f"{earlier.name}, which was removed before"
    raise UsageError(f"No job has the id or address {name!r}. `export` gives the ids; for an employer use --company.")


def _employer(database: DuckDBPyConnection, store: Store, removals: Removals, name: str) -> tuple[Removal, str]:
    if earlier := _earlier(removals, name, key := company_id(name)):
        return earlier, f"{earlier.name}, which was removed before"
    kept = read_corrections(store).employer_ids()
    query = "SELECT company_id, name, jobs FROM companies WHERE company_id IN (?, ?)"
    for company, spelling, jobs in database.execute(query, [name, kept.get(key or "", key)]).fetchall():
        companies = {company, *(other for other, first in kept.items() if first == company)}
        return Removal(name=spelling, at=datetime.now(UTC), companies=companies), f"{spelling}: {counted(jobs, 'job')}"
    guess = did_you_mean(name, [each for (each,) in database.execute("SELECT name FROM companies").fetchall()])
    raise UsageError(f"No employer is named {name!r}.{guess} The `companies` table lists them.")


def _earlier(removals: Removals, name: str, key: str | None) -> Removal | None:
    for entry in removals.entries:
        is_its_job = not entry.companies and name in entry.postings
        if name == entry.name or is_its_job or {name, key} & (entry.companies or entry.fingerprints):
            return entry
    return None


def _versions(run: Run, postings: list[str]) -> list[Row]:
    paths = [shard.path(ROWS) for stages in run.report.stages.values() for shard in stages["derive"].shards]
    if not paths:
        return []
    columns = "source, title, title_clean, description, flags"
    with connect(run.store) as database:
        query = f"SELECT {columns} FROM {parquet(run.store, paths)} WHERE id IN (SELECT unnest(?::VARCHAR[]))"
        return from_arrow(database.sql(query, params=[postings]).to_arrow_table(), Row)


def _mark_erased(store: Store, removals: Removals, entries: list[Removal], versions: list[Row]) -> None:
    """Have the next merge go through all raw data of the sources that hold these ads."""
    is_anywhere = any("read_by_model" in row.flags for row in versions)  # the page itself is another source's
    was_erasing = bool(removals.erased())
    for source in raw_sources(store):
        if is_anywhere or any(row.source == source for row in versions):
            removals.erased_through[source] = ""
        elif not was_erasing:
            removals.erased_through[source] = name_after(last_number(store))
    for entry in entries:
        entry.erased = True
    removals.save(store)
