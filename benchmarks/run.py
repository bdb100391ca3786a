"""Time a whole `jobextract run files` against datasketch's usual loop, which merely signs the same texts.

    python benchmarks/run.py [TABLE.csv.gz ...]

The input is the JobSpy tables in ../shared, unless others are named. Every contender is a process; its figure is user
plus system CPU time, with that of its workers.
"""

import csv
import gzip
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

TABLES = Path(__file__).resolve().parents[2] / "shared" / "tables"


def sign(paths):
    """128 permutations and one update a word, as datasketch's own docs do it."""
    from datasketch import MinHash

    csv.field_size_limit(1 << 30)
    for path in paths:
        with gzip.open(path, "rt", encoding="utf-8", newline="") as table:
            for row in csv.DictReader(table):
                signature = MinHash(num_perm=128)
                for word in row["description"].split():
                    signature.update(word.encode())


def cpu_seconds(command):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def compare(paths):
    with tempfile.TemporaryDirectory() as scratch:

        def run(workspace, *arguments):
            command = [Path(sys.executable).with_name("jobextract"), "-q", "-w", Path(scratch, workspace)]
            return cpu_seconds([*command, "run", *arguments])

        run("first", "sample")  # builds the indexes that a machine builds once
        baseline = cpu_seconds([sys.executable, __file__, "--sign", *paths])
        print(f"{len(paths)} tables\n{'datasketch, signing only':28}{baseline:7.2f} s", flush=True)
        for name, options in ("run files --workers 1", ["--workers", "1"]), ("run files", []):
            seconds = run(name, "files", *paths, *options)
            print(f"{name:28}{seconds:7.2f} s{seconds / baseline:7.2f} of the signing", flush=True)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--sign"]:
        sign(sys.argv[2:])
    elif paths := sys.argv[1:] or sorted(TABLES.glob("*jobspy*")):
        compare(paths)
    else:
        sys.exit("This benchmark reads ../shared/tables, which is absent. Name your own JobSpy tables.")
