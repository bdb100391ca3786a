"""Time the commands and the library at several sizes: `python -m benchmarks.scale [ADS...]`.

The ads are those of `benchmarks.ads`. Each step is a process, so start-up is included; its CPU time and peak memory
include its workers'. The baseline is reading the same file with gzip and json.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

COMMAND = [sys.executable, "-m", "jobextract", "-q"]


def measure(command):
    """CPU seconds, wall seconds, and the peak memory of its largest process in MB."""
    started = time.monotonic()
    _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    if status:
        sys.exit(f"{command} failed.")
    return usage.ru_utime + usage.ru_stime, time.monotonic() - started, usage.ru_maxrss / 1024


def steps(ads, folder):
    def python(code):
        return [sys.executable, "-c", code, ads, folder / "one"]

    one, two = ([*COMMAND, "-w", folder / name] for name in ("one", "two"))
    return {
        "gzip and json": python("import gzip, json, sys\nfor line in gzip.open(sys.argv[1]): json.loads(line)"),
        "parse, 1 worker": [*COMMAND, "parse", ads, "--workers", "1"],
        "parse, 2 workers": [*COMMAND, "parse", ads, "--workers", "2"],
        "library parse": python("import jobextract, sys; jobextract.parse(sys.argv[1], workers=1)"),
        "run, 1 worker": [*one, "run", "files", ads, "--workers", "1"],
        "run, 2 workers": [*two, "run", "files", ads, "--workers", "2"],
        "run again": [*one, "run", "files", ads],
        "status": [*one, "status"],
        "sql": [*one, "sql", "SELECT role, count(*) FROM jobs GROUP BY 1"],
        "export csv": [*one, "export", folder / "jobs.csv"],
        "export parquet": [*one, "export", folder / "jobs.parquet"],
        "library load": python("import jobextract, sys; jobextract.load(sys.argv[2]).df()"),
    }


def main(sizes):
    for size in sizes:
        with tempfile.TemporaryDirectory() as scratch:
            ads = Path(scratch, "ads.jsonl.gz")
            subprocess.run([sys.executable, "-m", "benchmarks.ads", str(size), ads], check=True)
            print(f"{size:,} ads{'CPU s':>18}{'wall s':>9}{'MB':>7}")
            for name, command in steps(ads, Path(scratch)).items():
                print("  {:18}{:9.2f}{:9.2f}{:7.0f}".format(name, *measure(command)), flush=True)


if __name__ == "__main__":
    main([int(size) for size in sys.argv[1:]] or [100, 10_000])
