"""CPU time of all derived fields, beside datasketch's usual signing loop on the same ads.

python benchmarks/derive.py [TABLE]     a CSV with title, company and description columns
"""

import sys
import time
from collections.abc import Callable

import pandas as pd
from datasketch import MinHash

from jobextract.derive import derive
from jobextract.derive.vocabulary import Vocabulary
from jobextract.normalise import html_to_text
from jobextract.schema import Row

TABLE = "../shared/tables/nl-jobspy-2024-09-07.csv.gz"
ROUNDS = 3


def sign(title: str, company: str, text: str) -> None:
    signature = MinHash(num_perm=128)
    for word in text.split():
        signature.update(word.encode())


def derive_all(title: str, company: str, text: str) -> None:
    derive(Row(title=title, company=company, description=text))


def microseconds_an_ad(work: Callable[[str, str, str], None], ads: list[tuple[str, str, str]]) -> float:
    start = time.process_time()
    for ad in ads:
        work(*ad)
    return (time.process_time() - start) / len(ads) * 1e6


def main() -> None:
    table = pd.read_csv(sys.argv[1] if sys.argv[1:] else TABLE).dropna(subset="description").fillna({"company": ""})
    table = table.drop_duplicates("description").head(400)
    ads = [(row.title, row.company, html_to_text(row.description) or "") for row in table.itertuples()]
    start = time.process_time()
    Vocabulary(None)
    print(f"vocabularies and automaton  {(time.process_time() - start) * 1e3:6.0f} ms, once a process")
    # Each round's texts end differently, since results are remembered by text.
    copies = ([(title, company, f"{text}\n{number}") for title, company, text in ads] for number in range(ROUNDS))
    rounds = [(microseconds_an_ad(sign, copy), microseconds_an_ad(derive_all, copy)) for copy in copies]
    baseline, ours = map(min, zip(*rounds, strict=True))
    print(f"{len(ads)} ads of {sum(len(ad[2]) for ad in ads) // len(ads)} characters on average")
    print(f"datasketch's loop           {baseline:6.0f} µs an ad")
    print(f"all derived fields          {ours:6.0f} µs an ad, 1/{baseline / ours:.1f} of it")


if __name__ == "__main__":
    main()
