"""The usual ways to do the same work: `python -m benchmarks.baselines NAME ARGUMENT...`.

Each imports only what it needs, since its start-up is timed too.
"""

import gzip
import json
import sys
from pathlib import Path


def decompress(*paths):
    for path in paths:
        with gzip.open(path) as stream:
            while stream.read(1 << 20):
                pass


def checksum(*paths):
    import hashlib

    for path in paths:
        with Path(path).open("rb") as file:
            hashlib.file_digest(file, "sha256")


def copy(folder, *paths):
    import shutil

    checksum(*(shutil.copy(path, folder) for path in paths))


def read(*paths):
    for _ in _rows(paths):
        pass


def usual_pages(path):
    """warcio, extruct, Beautiful Soup, dateparser and price-parser, as their own docs use them, for ten columns."""
    import dateparser
    import extruct
    from bs4 import BeautifulSoup
    from price_parser import Price
    from warcio import ArchiveIterator

    def day(text):
        found = dateparser.parse(text) if isinstance(text, str) else None
        return found and found.date().isoformat()

    def first_object(value):
        value = value[0] if value and isinstance(value, list) else value
        return value if isinstance(value, dict) else {}

    with Path(path).open("rb") as stream:
        for record in ArchiveIterator(stream):
            url = record.rec_headers["WARC-Target-URI"]
            found = extruct.extract(
                record.content_stream().read(), url, syntaxes=["json-ld", "microdata"], uniform=True, errors="ignore"
            )
            for ad in (item for items in found.values() for item in items if item.get("@type") == "JobPosting"):
                salary = first_object(ad.get("baseSalary"))
                pay = salary.get("value")
                pay = pay.get("minValue") or pay.get("value") if isinstance(pay, dict) else pay
                price = Price.fromstring(str(pay or ""))
                address = first_object(first_object(ad.get("jobLocation")).get("address"))
                country = address.get("addressCountry")
                row = {
                    "url": url,
                    "title": ad.get("title"),
                    "company": first_object(ad.get("hiringOrganization")).get("name"),
                    "description": BeautifulSoup(str(ad.get("description", "")), "lxml").get_text("\n"),
                    "posted_at": day(ad.get("datePosted")),
                    "expires_at": day(ad.get("validThrough")),
                    "city": address.get("addressLocality"),
                    "country": country.get("name") if isinstance(country, dict) else country,
                    "salary": price.amount_float,
                    "currency": salary.get("currency") or price.currency,
                }
                print(json.dumps(row))


def main_texts(path):
    """warcio and trafilatura with its defaults, for each page's main text alone."""
    import trafilatura
    from warcio import ArchiveIterator

    with Path(path).open("rb") as stream:
        for record in ArchiveIterator(stream):
            if text := trafilatura.extract(record.content_stream().read()):
                print(json.dumps(text))


def ordinary_rows(*paths):
    """The same libraries on a table. They read the date, the pay and any markup, and derive nothing."""
    import dateparser
    from bs4 import BeautifulSoup
    from price_parser import Price

    dateparser.parse("2001-02-03")  # so that a run without rows has all of the start-up
    for ad in _rows(paths):
        price = Price.fromstring(ad["salary"])
        text = BeautifulSoup(ad["description"], "lxml").get_text("\n")
        posted = dateparser.parse(ad["posted"]).date().isoformat()
        found = {"description": text, "posted": posted, "salary": price.amount_float, "currency": price.currency}
        print(json.dumps(ad | found))


def sign(*paths):
    sign_texts(row["description"] for row in _rows(paths))


def sign_texts(texts):
    """128 permutations and one update a word, as datasketch's own docs do it."""
    from datasketch import MinHash

    for text in texts:
        signature = MinHash(num_perm=128)
        for word in text.split():
            signature.update(word.encode())


def query(parquet, sql):
    """DuckDB, with the file as `jobs`."""
    import duckdb

    duckdb.read_parquet(parquet).create_view("jobs")
    print(duckdb.execute(sql).fetchall())


def workbook(parquet, path):
    """XlsxWriter, row by row."""
    import duckdb
    import xlsxwriter

    rows = duckdb.execute(duckdb.read_parquet(parquet).select("COLUMNS(*)::VARCHAR").sql_query())
    options = {"constant_memory": True, "strings_to_urls": False, "strings_to_formulas": False}
    with xlsxwriter.Workbook(path, options) as book:
        sheet = book.add_worksheet()
        for number, cells in enumerate(iter(rows.fetchone, None)):
            sheet.write_row(number, 0, [cell and cell[:32_767] for cell in cells])


def postgres_copy(parquet, url, csv):
    """Load one table afresh: DuckDB writes CSV, and psycopg sends it to COPY."""
    import duckdb
    import psycopg

    jobs = duckdb.read_parquet(parquet)
    plain = {"boolean": "boolean", "double": "float8", "date": "date", "timestamp with time zone": "timestamptz"}
    plain |= dict.fromkeys(("list", "map", "struct"), "jsonb")
    types = {name: plain.get(kind.id, "text") for name, kind in zip(jobs.columns, jobs.types, strict=True)}
    cells = ", ".join(f'to_json("{name}")' if kind == "jsonb" else f'"{name}"' for name, kind in types.items())
    jobs.select(cells).write_csv(csv, header=False)
    columns = ", ".join(f'"{name}" {kind}' for name, kind in types.items())
    with psycopg.connect(url) as postgres, Path(csv).open("rb") as file:
        postgres.execute(f"DROP TABLE IF EXISTS plain; CREATE TABLE plain ({columns}, PRIMARY KEY (id))")
        with postgres.cursor().copy("COPY plain FROM STDIN (FORMAT csv)") as stream:
            while block := file.read(1 << 20):
                stream.write(block)


def ask_about_each(parquet, url, count):
    """Send each text to a chat endpoint, and check nothing."""
    import duckdb
    import requests

    with requests.Session() as session:
        for (text,) in duckdb.read_parquet(parquet).select("description").limit(int(count)).fetchall():
            reply = session.post(url, json={"model": "stub", "messages": [{"role": "user", "content": text}]})
            print(json.loads(reply.json()["choices"][0]["message"]["content"]))


def links(*urls):
    """Fetch each page, and list its links."""
    import requests
    from bs4 import BeautifulSoup

    with requests.Session() as session:
        for url in urls:
            print([link.get("href") for link in BeautifulSoup(session.get(url).content, "lxml")("a")])


def _rows(paths):
    import csv

    csv.field_size_limit(1 << 30)
    for path in paths:
        with gzip.open(path, "rt", encoding="utf-8", newline="") as file:
            yield from csv.DictReader(file) if path.endswith(".csv.gz") else map(json.loads, file)


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
