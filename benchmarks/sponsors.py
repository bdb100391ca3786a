"""Times the join of 100,000 distinct employers to the UK register, beside normalising as many ads.

The names are real: a third from that register, the rest from the US and Dutch ones.
Normalising is timed on the UK table's ads and scaled. Run: python benchmarks/sponsors.py [SHARED]
"""

import gzip
import json
import random
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import pyarrow as pa

from jobextract import Workspace
from jobextract.reference.contents import read_contents
from jobextract.reference.join import joiner

EMPLOYERS = 100_000
BATCH = 5_000
COPIES = 15  # of the table of ads


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def employers(reference: Path) -> list[str]:
    def names(register: str, folder: str) -> list[str]:
        files = sorted((reference / folder).iterdir())
        return sorted({each.name for file in files for each in read_contents(register, file.read_bytes()).sponsors})

    sample = random.Random(0).sample
    chosen = sample(names("uk-sponsors", "uk_sponsors"), EMPLOYERS // 3)
    others = sorted({*names("us-h1b", "h1b"), *names("nl-ind", "ind")} - set(chosen))
    return sample(chosen + sample(others, EMPLOYERS - len(chosen)), EMPLOYERS)


def main(shared: Path, scratch: Path) -> None:
    ads = list(
        map(json.loads, gzip.decompress((shared / "tables/gb-linkedin-2026.jsonl.gz").read_bytes()).splitlines())
    )
    many = [ad | {"id": str(n), "url": f"https://example.com/{n}"} for n, ad in enumerate(ads * COPIES)]
    (scratch / "ads.jsonl").write_text("\n".join(map(json.dumps, many)))
    Workspace(scratch / "warm-up").run("files", shared / "tables/gb-linkedin-2026.jsonl.gz", workers=1)
    workspace = Workspace(scratch / "workspace")
    workspace.reference_load("uk-sponsors", next((shared / "reference/uk_sponsors").iterdir()))
    workspace.download("files", scratch / "ads.jsonl")
    workspace.extract("files", workers=1)
    normalising = seconds(lambda: workspace.normalise("files", workers=1)) * EMPLOYERS / len(many)

    rows = Workspace(scratch / "warm-up").load("postings", country=["GB"]).to_arrow_table()
    rows = rows.take([n % len(rows) for n in range(BATCH)])
    names, at = employers(shared / "reference"), rows.schema.get_field_index("company")
    batches = [rows.set_column(at, "company", pa.array(names[n : n + BATCH])) for n in range(0, EMPLOYERS, BATCH)]

    def join() -> None:
        fill = joiner(workspace.store)
        for batch in batches:
            fill(batch)

    print(f"normalising {EMPLOYERS:,} ads       {normalising:6.1f} s")
    print(f"join, building the index      {seconds(join):6.1f} s")
    print(f"join, with the index cached   {seconds(join):6.1f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(sys.argv[1] if sys.argv[1:] else Path(__file__).resolve().parents[2] / "shared"), Path(folder))
