"""What a night costs after many, beside the same after a few.

Three boards on loopback list 20 ads each, and each night one board swaps an ad.
"""

from functools import partial
from itertools import count

from benchmarks.measure import baseline, jobextract
from jobextract import Workspace
from tests.support.processes import board_job
from tests.support.server import Server

BOARDS = ("alder", "birch", "cedar")
MERGE_EVERY = 200


class Nightly:
    def __init__(self, folder, server):
        self.folder, self.server, self.workspace = folder, server, Workspace(folder)
        settings = f'[sources.greenhouse]\ntargets = {list(BOARDS)}\nbase_url = "{server.url}"\ndelay = 0\n'
        self.workspace.store.write("jobextract.toml", settings.encode())
        self.nights = count(1)

    def next_night(self):
        night = next(self.nights)
        for at, board in enumerate(BOARDS):
            first = 100_000 * at + (night + at) // len(BOARDS) + 1
            jobs = [board_job(board, number) for number in range(first, first + 20)]
            self.server.on(f"/v1/boards/{board}/jobs", {"jobs": jobs, "meta": {"total": len(jobs)}})
        return night

    def live_through(self, nights):
        while (night := self.next_night()) < nights:
            self.workspace.download("greenhouse")
            if night % MERGE_EVERY == 0:
                self.workspace.merge(workers=1)
        self.workspace.run(workers=1)
        return self

    def command(self, *arguments):
        if arguments[0] == "run":
            self.next_night()
        return jobextract("-w", self.folder, *arguments)

    def files(self):
        tops = ("raw", "cache", "tables")
        return ", ".join(
            f"{sum(path.is_file() for path in (self.folder / top).rglob('*')):,} in {top}/" for top in tops
        )


def run(bench):
    few, many = bench.amount((10, 1000), (1, 3))
    with Server() as server:
        young, old = (Nightly(bench.scratch / str(nights), server).live_through(nights) for nights in (few, many))
        steps = {
            "run with little new": ["run", "--workers", 1],
            "merge with nothing new": ["merge"],
            "status": ["status"],
        }
        for what, arguments in steps.items():
            bench.compare(
                {f"{what}, after {many:,} nights": partial(old.command, *arguments)},
                {f"After {few}": partial(young.command, *arguments)},
                note=(lambda: f"files: {old.files()}") if what == "status" else "",
                rounds=3,
                seconds=8,
            )
    replies = sorted((old.folder / "raw").rglob("*.warc.gz"))
    [reading], _ = bench.in_turn([partial(baseline, "decompress", *replies)])
    cost = old.command("compact", "--older-than", "0d")
    bench.record(f"compact, after {many:,} nights", cost=cost, baselines=(("gzip alone", reading),), rounds=1)
