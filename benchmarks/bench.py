"""What a part works with."""

import shlex
import shutil
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from math import inf
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import report
from benchmarks.inputs import ads
from benchmarks.measure import Cost, baseline, in_turn, jobextract
from benchmarks.report import Result

ROUNDS = 5
SECONDS = 2.5  # after which a comparison begins no further round
SAMPLE = 1000  # ads, for a baseline that is too slow to read them all
LARGE = 100_000  # ads; past this, the costliest steps need --full


@dataclass
class Bench:
    part: str
    ads: int | None  # None in a fixed part
    seed: int
    full: list[str] | None  # the costly steps to run all the same; an empty list means all
    repeat: bool
    quick: bool
    kept: Path  # for what a later call may reuse
    scratch: Path  # emptied after the part
    results: list[Result] = field(default_factory=list)

    def compare(self, ours, baselines=None, *, note="", rounds=ROUNDS, seconds=SECONDS, up_to=None):
        """Time the contenders in turn, and print a row for each of ours. Both map names to functions that give a Cost.

        With more ads than `up_to` it is skipped. `note` may be a function, which is called afterwards.
        """
        baselines = baselines or {}
        ours = {what: contender for what, contender in ours.items() if not up_to or self.affords(what, up_to)}
        if not ours:
            return
        with self.surviving(", ".join(ours)):
            costs, done = self.in_turn([*ours.values(), *baselines.values()], rounds, seconds)
            beside = tuple(zip(baselines, costs[len(ours) :], strict=True))
            for what, cost in zip(ours, costs, strict=False):
                self.record(what, cost=cost, baselines=beside, rounds=done, note=note() if callable(note) else note)

    def in_turn(self, contenders, rounds=ROUNDS, seconds=SECONDS):
        return in_turn(contenders, self.amount(rounds, 1), inf if self.repeat else seconds)

    def record(self, what, **fields):
        self.results.append(Result(self.part, self.ads, what, **fields))
        report.show(self.results[-1])

    def affords(self, what, most_ads):
        """If not, the step is reported as skipped."""
        if self.ads <= most_ads or self.full == [] or what in (self.full or ()):
            return True
        self.record(what, note=f"skipped for time; `--full {shlex.quote(what)}` includes it")
        return False

    @contextmanager
    def surviving(self, what):
        try:
            yield
        except Exception as error:
            self.record(what, note=f"FAILED: {type(error).__name__}: {error}"[:300])

    def amount(self, usual, quick):
        return quick if self.quick else usual

    def keep(self, name, make):
        """The path of a kept input. `make` writes it to the path that it is given, unless an earlier call has."""
        path = self.kept / name
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            with TemporaryDirectory(dir=path.parent) as folder:
                make(unfinished := Path(folder, path.name))
                unfinished.rename(path)
        return path

    @property
    def material(self):
        return self.keep("material.json", lambda path: ads.write_material(path, self.quick))

    def input_of(self, count):
        return self.keep(f"{count}/ads", lambda folder: ads.write(folder, self.material, count, self.seed))

    @property
    def input(self):
        """The folder of this size's ads."""
        return self.input_of(self.ads)

    def on_sample(self, name):
        """A baseline over the ads. Past a sample its time is scaled, with its start-up counted once."""
        sample = self.input_of(min(self.ads, SAMPLE))

        def contender():
            cost = baseline(name, *sorted(sample.iterdir()))
            if self.ads <= SAMPLE:
                return cost
            start = baseline(name)
            return Cost(
                *(idle + (busy - idle) * self.ads / SAMPLE for idle, busy in zip(start[:2], cost[:2], strict=True))
            )

        return contender

    @property
    def scaled(self):
        return f"baseline scaled from {SAMPLE:,} ads" if self.ads > SAMPLE else ""

    @property
    def workspace_path(self):
        return self.kept / f"{self.ads}/workspace"

    @cached_property
    def workspace(self):
        """This size's workspace, as `stages` or an earlier call left it; else it is built now, untimed."""
        from jobextract import Workspace
        from jobextract.workspace.tables import published

        workspace = Workspace(self.workspace_path)
        if not published(workspace.store):
            self.begin_building()
            self.command("run", "files", self.input)
        return workspace

    def begin_building(self):
        """A build that failed is not tried again by each later part."""
        mark = self.scratch.parent / f"building-{self.ads}"
        if mark.exists():
            raise RuntimeError("The workspace could not be built.")
        mark.touch()

    def current_workspace(self):
        """For a step that merges: a kept workspace may be of older code, and redoing its stages must not be timed."""
        jobextract("-w", self.workspace.store, "merge")
        return self.workspace_path

    def command(self, *arguments):
        return jobextract("-w", self.workspace_path, *arguments)

    @property
    def parquet(self):
        return self.file_of("jobs")

    def file_of(self, table):
        """A table's Parquet file, which the baselines read."""
        from jobextract.workspace.tables import require_tables

        store = self.workspace.store
        return store.url(require_tables(store).path(table))

    @cached_property
    def job(self):
        """The id of a job that the seed chooses."""
        [(job,)] = self.workspace.sql(f"SELECT arg_min(id, hash(id, {self.seed})) FROM jobs").fetchall()
        return job

    def copy_of(self, folder):
        """For a step that changes a workspace. It replaces the copy before."""
        copy = self.scratch / "copy"
        shutil.rmtree(copy, ignore_errors=True)
        return shutil.copytree(folder, copy)
