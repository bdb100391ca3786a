"""Time `parse_date` against dateparser on the distinct date cells of ../shared/tables.

    python benchmarks/dates.py

Both read each value once, after a warm-up on other values, so no cache helps. Figures are CPU time.
"""

import csv
import gzip
import json
import re
import time
from collections import defaultdict
from datetime import datetime
from pathlib import Path

import dateparser

from jobextract.normalise import parse_date

TABLES = Path(__file__).resolve().parents[2] / "shared" / "tables"
DATE_COLUMN = re.compile(r"date$|^date|datum|fecha|posted ?(on|at)|deadline|timestamp|listed_time|until", re.I)
NOW = datetime.fromisoformat("2026-06-01T12:00")


def rows_of(path):
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8-sig", errors="replace") as file:
        if ".csv" in path.suffixes:
            yield from csv.DictReader(file)
        elif ".jsonl" in path.suffixes and path.suffix == ".gz":
            yield from map(json.loads, file)
        elif ".json" in path.suffixes:
            yield from (row for row in json.load(file) if isinstance(row, dict))


def distinct_dates():
    csv.field_size_limit(1 << 24)
    values = set()
    for path in filter(Path.is_file, TABLES.iterdir()):
        columns = None
        for row in rows_of(path):
            columns = [name for name in row if name and DATE_COLUMN.search(name)] if columns is None else columns
            values.update(str(row[name]) for name in columns if row.get(name))
    # A broken row shifts prose into a date column, and dateparser is at its slowest on that.
    return sorted(value for value in values if len(value) <= 35 and re.search(r"\d", value))


def timed(parse, values):
    for warm_up in ("2001-02-03", "3 February 2001", "99 days ago", "3 février 2001"):
        parse(warm_up)
    start = time.process_time()
    days = [parse(value) for value in values]
    return (time.process_time() - start) / len(values) * 1e6, days


def by_dateparser(value):
    return dateparser.parse(value, settings={"RELATIVE_BASE": NOW})


def main():
    groups = defaultdict(list)
    for value in distinct_dates():
        groups["ISO and epoch" if re.match(r"\d{4}-|\d{10}", value) else "other forms"].append(value)
    for name, values in sorted(groups.items()):
        theirs, moments = timed(by_dateparser, values)
        ours, days = timed(lambda value: parse_date(value, NOW), values)
        same = [moment.date() == day for moment, day in zip(moments, days, strict=True) if moment and day]
        print(f"{name}: {len(values)} values, {len(same)} read by both, {sum(same)} alike")
        print(f"  dateparser {theirs:.0f} µs, parse_date {ours:.1f} µs: {theirs / ours:.0f} times as fast")


if __name__ == "__main__":
    main()
