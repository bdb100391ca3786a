"""Looks up one job with its postings, and the raw record behind a posting."""

import re
from collections.abc import Callable, Generator
from contextlib import closing

from jobextract.extract.stage import raw_records, split
from jobextract.normalise.url import canonical_url
from jobextract.query.views import open_tables, records
from jobextract.source import Json, Reply, Source
from jobextract.util.errors import JobextractError
from jobextract.workspace.database import quoted
from jobextract.workspace.raw import RawStore
from jobextract.workspace.removals import read_removals
from jobextract.workspace.store import Store

SET_ASIDE_ID = re.compile(r"(\w+)/([^/]+)#(\d+)")
POSTING_COLUMNS = (
    "id, source, url, title, company, location_raw, posted_at, status, first_seen, last_seen, closed_at, "
    "merge_reason, fetched_from, raw_file, raw_position"
)


def find_job(store: Store, name: str) -> Json:
    """Return the job that has a posting with this id or address. Among its `postings`, that one has `asked` true."""
    with closing(open_tables(store)) as database:
        asked = f"id = {quoted(name.strip())} OR url = {quoted(canonical_url(name) or '')}"
        found = database.sql(f"SELECT job_id, id FROM postings WHERE {asked} LIMIT 1").fetchall()
        if not found:
            for entry in read_removals(store).entries:
                if name.strip() in entry.postings:
                    undo = f"--company {entry.name!r}" if entry.companies else entry.name
                    raise JobextractError(
                        f"{name} was removed on {entry.at:%Y-%m-%d}. `jobextract remove --undo {undo}` puts it back."
                    )
            raise JobextractError(f"No job or posting has the id or address {name!r}. `export` gives the ids.")
        job_id, posting_id = map(quoted, found[0])
        postings = database.sql(
            f"SELECT {POSTING_COLUMNS}, id = {posting_id} AS asked FROM postings WHERE job_id = {job_id}"
        )
        return {**next(records(database.sql(f"FROM jobs WHERE id = {job_id}"))), "postings": list(records(postings))}


def find_reply(store: Store, source_named: Callable[[str], Source], name: str) -> Reply:
    """Return the raw record behind a posting's id or address, or behind the id of a set-aside record."""
    if found := SET_ASIDE_ID.fullmatch(name):
        source, raw_file, position = found[1], found[2], int(found[3])
    else:
        posting = next(posting for posting in find_job(store, name)["postings"] if posting["asked"])
        source, raw_file, position = posting["source"], posting["raw_file"], posting["raw_position"]
    with closing(replies(store, source_named(source), raw_file, position)) as saved:
        for reply in saved:
            return reply
    path = store.url(RawStore(store, source).path(raw_file))
    raise JobextractError(f"{name} has no record that can be read on its own. Its file is {path}.")


def replies(
    store: Store, source: Source, raw_file: str | None = None, position: int | None = None
) -> Generator[Reply, None, None]:
    """Yield a source's raw records, or only the one at a position in a raw file."""
    raw = RawStore(store, source.name)
    for file in raw.files():
        if raw_file in (None, file.name):
            pieces = split(source, raw.piece(file))
            for piece in pieces if position is None else [piece for piece in pieces if piece.start <= position][-1:]:
                for number, record in raw_records(source, piece):
                    if isinstance(record, Reply) and position in (None, number):
                        yield record
