"""Any number of real-sized ads with known duplicates: `python -m benchmarks.ads COUNT FILE.jsonl.gz`.

Titles, places, pay strings and lines of text are drawn from ../shared/tables. Each employer has its own opening, and
each vacancy its own mix of lines, so that no two vacancies share a text. Half of the ads repeat an earlier vacancy,
as another board would: whole, or cut short.
"""

import gzip
import json
import random
import sys
from datetime import date, timedelta
from functools import cache
from pathlib import Path

import jobextract

TABLES = Path(__file__).resolve().parents[2] / "shared" / "tables"
DRAWN_FROM = ("us-linkedin-kaggle.csv.gz", "us-glassdoor-2023.csv.gz", "nl-jobspy-2025-04-19.csv.gz")
BOARDS = ("jobbarrow", "hirewick", "postmere")


@cache
def material():
    ads = [ad for ad in jobextract.parse(*(TABLES / name for name in DRAWN_FROM)) if ad["language"] == "en"]
    lines = {line for ad in ads for line in ad["description"].splitlines() if 20 < len(line) < 600}
    values = {name: sorted({ad[name] for ad in ads if ad[name]}) for name in ("title", "location_raw", "salary_raw")}
    return sorted(lines), *values.values()


def vacancy(number, employers):
    lines, titles, places, pay = material()
    draw = random.Random(number)
    employer = random.Random(-1 - int(employers * draw.random() ** 2))  # a few employers post most ads
    name = "".join(employer.choice("bdfgklmnprstv") + employer.choice("aeiou") for _ in range(4)).title()
    text = [f"{name} is hiring.", *employer.sample(lines, 5), *draw.sample(lines, draw.randint(12, 24))]
    return {
        "title": draw.choice(titles),
        "company": name,
        "location": draw.choice(places),
        "salary": draw.choice(pay) if draw.random() < 0.3 else None,
        "posted": date(2026, 12, 1) - timedelta(days=draw.randrange(500)),
        "description": "\n".join(text),
    }


def generate(count, employers=None, first=0):
    draw = random.Random(first)
    for number in range(first, first + count):
        repeat = number % 2
        original = draw.randrange(max(first, number - 20_000), number) // 2 if repeat else number // 2
        ad = vacancy(original, employers or max(1, count // 40))
        board = draw.choice(BOARDS) if repeat else ad["company"].lower()
        if repeat:
            ad["description"] = (
                f"{ad['description'][: 500 if draw.random() < 0.3 else None]}\nSeen on {board}, ad {number}."
            )
        posted = ad["posted"] + timedelta(days=repeat * draw.randrange(10))
        yield ad | {"url": f"https://{board}.example/jobs/{original}-{number}", "posted": posted.isoformat()}


def write(path, count, **options):
    with gzip.open(path, "wt", compresslevel=1, encoding="utf-8") as file:
        file.writelines(json.dumps(ad) + "\n" for ad in generate(count, **options))
    return path


if __name__ == "__main__":
    write(sys.argv[2], int(sys.argv[1]))
