"""Time the pay helpers beside price-parser on real strings and ads, in CPU time.

    python benchmarks/pay.py

The input is every distinct pay cell, and the distinct texts of 4 to 6 KB, of the CSV files in ../shared/tables.
price-parser reads one amount and a sign; `parse_salary` also reads ranges, magnitudes and periods.
"""

import csv
import gzip
import re
import statistics
import subprocess
import sys
import time
from pathlib import Path

from price_parser import Price

from jobextract.normalise import find_salary, parse_salary

TABLES = Path(__file__).resolve().parents[2] / "shared" / "tables"
FIRST_CALL = """
import time, jobextract.schema
start = time.process_time()
{}
print(time.process_time() - start)
"""


def distinct_values():
    """Pay cells and texts, each with its table's country."""
    cells, texts = {}, {}
    csv.field_size_limit(1 << 24)
    for path in sorted(TABLES.glob("*.csv*")):
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8", errors="replace") as file:
            for row in csv.DictReader(file):
                for column, value in row.items():
                    if column and value and re.search("(?i)sal[aá]", column) and re.search(r"\d", value):
                        cells[value] = path.name[:2].upper()
                    elif column and value and 4000 <= len(value) <= 6000:
                        texts[value] = path.name[:2].upper()
    return cells, texts


def microseconds(read, values):
    times = []
    for value, country in values.items():
        start = time.process_time()
        read(value, country)
        times.append((time.process_time() - start) * 1e6)
    return times


def report(name, times):
    mean, median = statistics.mean(times), statistics.median(times)
    print(f"{name:<30}{len(times):>6} values  mean {mean:6.1f} µs  median {median:6.1f} µs")


def first_call_ms(code):
    return float(subprocess.check_output([sys.executable, "-c", FIRST_CALL.format(code)])) * 1000


def main():
    cells, texts = distinct_values()
    Price.fromstring("$1"), parse_salary("$1")
    theirs, ours = microseconds(lambda text, _: Price.fromstring(text), cells), microseconds(parse_salary, cells)
    report("price-parser, a pay string", theirs)
    report("parse_salary, a pay string", ours)
    print(f"parse_salary takes {sum(ours) / sum(theirs):.1f} times as long")
    report("find_salary, a 5 KB ad", microseconds(find_salary, texts))
    report(
        "find_salary, ten times that", microseconds(find_salary, {text * 10: texts[text] for text in list(texts)[::20]})
    )
    for module, name in (("price_parser", "parse_price"), ("jobextract.normalise", "find_salary")):
        code = f"from {module} import {name}; {name}('$30 an hour')"
        print(f"import and first call, {name}: {first_call_ms(code):.0f} ms")


if __name__ == "__main__":
    main()
