"""CPU time of merging, on the ads of `benchmarks.ads`.

python -m benchmarks.merge                          beside datasketch's usual loop; one employer's boilerplate
python -m benchmarks.merge --scale 100000 1000000   time and peak memory of `jobextract merge`; takes long
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

from datasketch import MinHash

from benchmarks import ads
from jobextract import Workspace
from jobextract.merge import build, signature
from tests.support.ads import prose

BASELINE_SAMPLE = 200


class Timed:
    """A function, and the CPU time that its calls have taken."""

    def __init__(self, function):
        self.function, self.seconds = function, 0.0

    def __call__(self, *args):
        start = time.process_time()
        result = self.function(*args)
        self.seconds += time.process_time() - start
        return result


def sign_and_match(table):
    """Microseconds an ad for signatures and for matching within one real run, and the number of jobs."""
    signing, matching = Timed(signature.with_signatures), Timed(build.group_postings)
    with (
        tempfile.TemporaryDirectory() as folder,
        patch.object(signature, "with_signatures", signing),
        patch.object(build, "group_postings", matching),
    ):
        path = Path(folder, "ads.jsonl")
        path.write_text("".join(json.dumps(ad) + "\n" for ad in table))
        workspace = Workspace(Path(folder, "workspace"))
        workspace.run("files", path, workers=1)
        return signing.seconds / len(table) * 1e6, matching.seconds / len(table) * 1e6, len(workspace.load())


def usual_loop(texts):
    for text in texts:
        minhash = MinHash(num_perm=128)
        for word in text.split():
            minhash.update(word.encode())


def beside_datasketch(count):
    table = list(ads.generate(count))
    sign_and_match(table[:20])  # imports and first calls
    baseline, texts = Timed(usual_loop), [ad["description"] for ad in table[:: max(1, count // BASELINE_SAMPLE)]]
    baseline(texts)
    usual = baseline.seconds / len(texts) * 1e6
    signing, matching, jobs = sign_and_match(table)
    print(f"{count:,} ads, {jobs:,} jobs: datasketch's loop {usual:.0f} µs an ad")
    print(f"  signatures {signing:.0f} + matching {matching:.0f} µs an ad, 1/{usual / (signing + matching):.1f} of it")


def one_employer(count, equal_titles):
    boilerplate = prose("boilerplate", 60)
    for number in range(count):
        yield {
            "url": f"https://jobs.quennell.example/{number}",
            "title": "Planner" if equal_titles else f"Planner, Line {number}",
            "company": "Quennell Cycles",
            "location": "Leeds, UK",
            "posted": "2026-03-02",
            "description": f"{boilerplate}\n{prose(number, 20)}",
        }


def one_boilerplate(count):
    for equal_titles in (False, True):
        for size in (count, 10 * count):
            signing, matching, jobs = sign_and_match(list(one_employer(size, equal_titles)))
            print(
                f"{size:,} ads of one employer, {'equal' if equal_titles else 'distinct'} titles, {jobs:,} jobs: "
                f"signatures {signing:.0f} + matching {matching:.0f} µs an ad"
            )


def at_scale(count):
    """Each stage is a process of its own, so the peak is the merge's. It includes deriving the fields."""
    with tempfile.TemporaryDirectory() as folder:
        command = [str(Path(sys.executable).with_name("jobextract")), "-w", f"{folder}/workspace"]
        table = ads.write(f"{folder}/ads.jsonl.gz", count)
        for stage in (["download", "files", table], ["extract", "files"], ["normalise", "files"]):
            subprocess.run(command + stage, check=True)
        merge = subprocess.Popen([*command, "merge"])
        _, status, usage = os.wait4(merge.pid, 0)
        if status:
            sys.exit("The merge failed.")
        seconds, peak = usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 2**20
        print(f"{count:,} ads: merge {seconds:.0f} s of CPU, largest process {peak:.2f} GB")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--ads", type=int, default=2000)
    parser.add_argument("--scale", type=int, nargs="+", default=[], metavar="COUNT")
    options = parser.parse_args()
    for count in options.scale:
        at_scale(count)
    if not options.scale:
        beside_datasketch(options.ads)
        one_boilerplate(options.ads)


if __name__ == "__main__":
    main()
