"""Times places and work modes on the real values in ../shared/tables, beside price-parser reading one amount.

Every value is distinct and each round starts with empty caches. Run: python benchmarks/place.py [SHARED]
"""

import itertools
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import pandas as pd
from price_parser import Price

from jobextract.normalise import html_to_text, parse_locations, work_mode
from jobextract.normalise.place import chains, gazetteer, parse

PLACE_COLUMNS = {
    "location",
    "locations",
    "city",
    "job_location",
    "municipality",
    "work location",
    "benefit_workplace_city",
}
ROUNDS = 5
FIRST_CALL = """
import time
from jobextract.normalise.place import gazetteer
start = time.process_time()
gazetteer.areas_named("leeds")
print(time.process_time() - start)
"""


def distinct(tables: Path, columns: set[str]) -> list[str]:
    values: set[str] = set()
    for path in sorted(tables.glob("*.csv*")):
        table = pd.read_csv(
            path,
            dtype=str,
            usecols=lambda name: name.lower() in columns,
            encoding_errors="replace",
            on_bad_lines="skip",
        )
        values.update(value for column in table for value in table[column].dropna())
    return sorted(values)


def microseconds(read: Callable[[str], object], values: list[str]) -> float:
    best = float("inf")
    for _ in range(ROUNDS):
        for cached in (gazetteer.areas_named, chains.weigh, parse._from_text):
            cached.cache_clear()
        start = time.process_time()
        for value in values:
            read(value)
        best = min(best, time.process_time() - start)
    return best / len(values) * 1e6


def main() -> None:
    tables = Path(sys.argv[1] if len(sys.argv) > 1 else Path(__file__).parents[2] / "shared") / "tables"
    places, amounts = distinct(tables, PLACE_COLUMNS), distinct(tables, {"salary", "salary estimate", "salary_offered"})
    texts = [html_to_text(text) or "" for text in distinct(tables, {"description"})[::10]]
    parse_locations("Leeds")
    baseline, ours = microseconds(Price.fromstring, amounts), microseconds(parse_locations, places)
    count = sum(max(1, len(parse_locations(place))) for place in places)
    print(f"price-parser     {baseline:6.1f} µs an amount ({len(amounts):,} strings)")
    print(
        f"parse_locations  {ours:6.1f} µs a string ({len(places):,} strings), {ours / baseline:.1f} times the baseline"
    )
    print(f"                 {ours * len(places) / count:6.1f} µs a place ({count:,} places)")
    size = sum(map(len, texts)) / len(texts)
    endings = itertools.count()  # results are remembered by text
    reading = microseconds(lambda text: work_mode(text=f"{text}\n{next(endings)}"), texts)
    print(f"work_mode        {reading:6.1f} µs a text ({size:,.0f} characters)")
    opening = float(subprocess.run([sys.executable, "-c", FIRST_CALL], capture_output=True, check=True).stdout)
    print(f"opening the index {opening * 1000:5.1f} ms")


if __name__ == "__main__":
    main()
