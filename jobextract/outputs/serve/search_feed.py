"""Makes an Atom feed of the jobs that any search finds."""

import pyarrow as pa

from jobextract.outputs.serve.jobs import choose_jobs
from jobextract.outputs.serve.parameters import SearchParams
from jobextract.outputs.serve.snapshot import Snapshot
from jobextract.outputs.site.feed import atom_feed, found_last
from jobextract.query.facts import facts


def search_feed(snapshot: Snapshot, params: SearchParams) -> bytes:
    asked = {"q": params.q.strip(), **params.filters()}
    with snapshot.cursor() as database:
        chosen = database.from_arrow(pa.table({"newness": choose_jobs(snapshot, params).found}))
        latest = found_last(database.table("facts").join(chosen, "newness", "semi"), "newness")
        positions = [position for (position,) in latest.select("position").fetchall()]
        jobs = database.view("jobs").filter(f"position IN {[-1, *positions]}")
        # The texts come from the file, and a feed reader asks all day.
        return snapshot.cached(("feed", repr(asked), *positions), lambda: atom_feed(facts(jobs), asked))
