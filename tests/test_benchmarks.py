import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from benchmarks import ROOT, parts, summary
from benchmarks.bench import Bench
from benchmarks.measure import Cost, python
from benchmarks.report import Result
from tests.support.programs import missing

STEPS = {"pages": 8, "jobspy": 3, "dates": 2, "pay": 4, "place": 3, "derive": 1, "merge": 5, "download": 3}
STEPS |= {"sponsors": 2, "years": 4, "add": 1, "stages": 4, "run": 5, "tables": 8, "library": 7, "reference": 1}
STEPS |= {"model": 2, "api": 22, "site": 6, "publish": 2, "parse": 3, "quads": 1, "wdc": 4, "search": 5}
STEPS |= {"upkeep": 5, "first_run": 1}


def rows(output):
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in output.splitlines() if line.startswith("|")]


@pytest.fixture
def bench(tmp_path):
    return Bench("publish", 500, 1, full=None, repeat=False, quick=False, kept=tmp_path, scratch=tmp_path)


@pytest.mark.slow
def test_every_part_gives_its_rows(shared, tmp_path):
    def run(group):
        command = [sys.executable, "-m", "benchmarks", group, "--quick", "--keep", tmp_path]
        done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    with ThreadPoolExecutor() as pool:
        output = "".join(pool.map(run, ["fixed", "sized"]))
    steps = [row for row in rows(output) if row[0] in parts.FIXED | parts.SIZED]
    if absent := [row[-1] for row in steps if "not installed:" in row[-1]]:
        missing(absent[0].rpartition(": ")[2])
    assert Counter(row[0] for row in steps if row[2].endswith("s")) == STEPS
    assert "`parse` of one page over the usual stack" in output


def test_contenders_take_turns_and_the_median_counts(bench, capsys):
    order, times = [], iter([9, 4, 1, 4, 2, 4])

    def contender(name):
        order.append(name)
        return Cost(next(times), 1)

    bench.compare({"ours": partial(contender, "ours")}, {"theirs": partial(contender, "theirs")}, rounds=3, seconds=999)
    assert order == ["ours", "theirs"] * 3
    [row] = rows(capsys.readouterr().out)
    assert (row[2], row[6], row[8]) == ("2.00 s", "4.00 s", "0.500")


def test_a_step_that_fails_or_is_skipped_says_so_and_costs_no_other(bench, monkeypatch):
    bench.compare({"broken": partial(python, "raise SystemExit('out of ink')")})
    bench.compare({"costly": lambda: Cost(1, 1)}, up_to=100)
    monkeypatch.setitem(parts.PROGRAMS, "PostgreSQL", lambda: None)
    parts.run_part(bench)
    bench.compare({"sound": lambda: Cost(1, 1)})
    broken, costly, absent, sound = bench.results
    assert broken.failed and "out of ink" in broken.note
    assert "--full costly" in costly.note and "PostgreSQL" in absent.note
    assert sound.cost and not (costly.cost or costly.failed or absent.failed)


def test_the_peak_is_the_commands_own():
    held = b"x" * 200_000_000
    assert python("pass").peak < 50e6 < python("b'x' * 60_000_000").peak < len(held)


def test_growth_is_given_for_ten_times_the_ads(capsys):
    costs = {10_000: Cost(1, 1, 1e8), 1_000_000: Cost(169, 1, 1.1e8)}
    summary.show([Result("stages", ads, stage, cost) for ads, cost in costs.items() for stage in summary.STAGES])
    growth, memory = rows(capsys.readouterr().out)[2:4]
    assert growth[1:] == ["13.0", "at most 12", "**no**"]
    assert memory[1:] == ["1.10", "at most 1.5", "yes"]
