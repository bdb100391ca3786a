"""Time every feature beside a baseline, and print the figures as Markdown tables."""

import argparse
import multiprocessing
import os
import platform
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import ROOT, SHARED, report, summary
from benchmarks.bench import Bench
from benchmarks.parts import FIXED, SIZED, run_part


def arguments():
    listing = f"Parts with their own input: {' '.join(FIXED)}. Parts that run at each size: {' '.join(SIZED)}."
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__, epilog=listing)
    add = parser.add_argument
    add(
        "parts", nargs="*", metavar="PART", help="only these, named before any option; `fixed` and `sized` name a group"
    )
    add("--ads", type=int, nargs="+", metavar="N", help="the sizes (default: 100 10000 1000000)")
    add("--seed", type=int, default=1, help="another number gives other ads, pages and requests")
    add("--keep", type=Path, metavar="FOLDER", help="keep inputs and workspaces here, and reuse those that are there")
    add("--full", nargs="*", metavar="STEP", help="also run these steps, or all, that are skipped on large inputs")
    add("--repeat", action="store_true", help="give slow steps as many rounds as fast ones")
    add("--quick", action="store_true", help="only check that all works: tiny inputs, one round and no warm-up")
    options = parser.parse_args()
    groups = {"fixed": FIXED, "sized": SIZED}
    options.parts = [part for name in options.parts or groups for part in groups.get(name, [name])]
    options.ads = sorted(set(options.ads or ([40] if options.quick else [100, 10_000, 1_000_000])))
    if unknown := [part for part in options.parts if part not in FIXED | SIZED]:
        parser.error(f"there is no part {unknown[0]!r}. {listing}")
    if options.ads[0] < 20:
        parser.error("--ads must be at least 20.")
    if sys.platform != "linux" or not SHARED.is_dir():
        parser.error("the benchmarks need Linux, and ../shared to make their input from.")
    return options


def level_the_field(folder):
    """Every contender gets cached bytecode and buffered output, and none of the user's own settings."""
    for name in list(os.environ):
        if name.startswith(("JOBEXTRACT_API", "JOBEXTRACT_MODEL")) or name in (
            "PYTHONDONTWRITEBYTECODE",
            "PYTHONUNBUFFERED",
        ):
            del os.environ[name]
    os.environ["JOBEXTRACT_RATES_URL"] = "off"  # or a nightly run would ask the real bank
    sys.pycache_prefix = os.environ.setdefault("PYTHONPYCACHEPREFIX", str(folder / "bytecode"))
    sys.dont_write_bytecode = False


def warm_up(parts):
    """Compile what each contender imports, and build the indexes that a machine builds once."""
    print("Warming up.", file=sys.stderr)
    subprocess.run([sys.executable, "-m", "benchmarks", *parts, "--quick"], cwd=ROOT, capture_output=True)


def run_apart(bench):
    """In a process of its own, so that no part gains from another's caches or dies of its faults."""
    with bench.surviving("the rest"), ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
        bench.results = pool.submit(run_part, bench).result()


def run_all(options, temporary):
    """Yield each part's bench, with its results, and the seconds that it took."""
    folder = (options.keep or temporary).resolve()
    level_the_field(folder)
    if not options.quick:
        warm_up(options.parts)
    cores = len(os.sched_getaffinity(0))
    print(f"Python {platform.python_version()} on {cores} {platform.machine()} cores, seed {options.seed}.")
    kept = folder / f"{'quick' if options.quick else 'seed'}-{options.seed}"
    settings = options.seed, options.full, options.repeat, options.quick
    for ads in None, *options.ads:
        if parts := [part for part in (SIZED if ads else FIXED) if part in options.parts]:
            report.table(f"{ads:,} ads" if ads else "Fixed comparisons")
        for part in parts:
            began = time.monotonic()
            with TemporaryDirectory(dir=temporary) as scratch:
                run_apart(bench := Bench(part, ads, *settings, kept, Path(scratch)))
            yield bench, time.monotonic() - began


def main():
    options, results, spent = arguments(), [], {}
    try:
        with TemporaryDirectory(prefix="benchmarks-") as temporary:
            for bench, seconds in run_all(options, Path(temporary)):
                results += bench.results
                spent[bench.part, bench.ads] = seconds
    except KeyboardInterrupt:
        sys.exit(130)
    finally:
        summary.show(results)
    by_part = ", ".join(f"{part}{f' at {ads:,}' if ads else ''} {took:.0f}" for (part, ads), took in spent.items())
    print(f"\nThe parts took {sum(spent.values()) / 60:.1f} minutes. In seconds: {by_part}.", file=sys.stderr)
    if failures := sum(result.failed for result in results):
        sys.exit(f"{failures} of the steps failed: see the rows marked FAILED.")


if __name__ == "__main__":
    main()
