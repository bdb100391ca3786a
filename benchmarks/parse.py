"""Time `jobextract parse` against the ordinary stack and plain decompression, on one core.

    python benchmarks/parse.py [--pages 5000]

The input is a WARC of real pages with JSON-LD from ../shared/pages. Each copy has its own address, title, employer,
date and text, so that no cache helps. Every contender is a process; its figure is user plus system CPU time.
"""

import argparse
import csv
import gzip
import json
import random
import re
import resource
import subprocess
import sys
import tempfile
from datetime import date, timedelta
from io import BytesIO
from itertools import islice
from pathlib import Path

PAGES = Path(__file__).resolve().parents[2] / "shared" / "pages"
START_UP_ROUNDS = 5
BLOCK = re.compile(rb"(?s)(<script[^>]*ld\+json[^>]*>)(.*?)(?=</script)")


def templates():
    """Each page whose JobPosting the ordinary stack can read too: (bytes before, the ad, bytes after)."""
    for line in (PAGES / "pages.jsonl").read_text(encoding="utf-8").splitlines():
        case = json.loads(line)
        body = gzip.decompress((PAGES / case["file"]).read_bytes()) if case["kind"] == "jsonld" else b""
        for block in BLOCK.finditer(body):
            try:
                ad = json.loads(block[2], strict=False)
            except ValueError:
                continue
            if isinstance(ad, dict) and ad.get("@type") == "JobPosting" and ad.get("description"):
                yield body[: block.end(1)], ad, body[block.end() :]
                break


def distinct_copy(ad, number, url, draw):
    tag = "".join(draw.choices("abcdefghiklmnoprstuvw", k=7)).title()
    # A new word in every sentence, so that nothing remembered of one copy's lines serves the next.
    text = re.sub(
        r"(?<=[a-z]{4}) (?=[a-z]{3})", lambda _: f" {tag} " if draw.random() < 0.15 else " ", ad["description"]
    )
    return ad | {
        "url": url,
        "identifier": str(number),
        "title": f"{ad['title']} {tag}",
        "description": f"{text} {tag}",
        "datePosted": (date(2026, 11, 1) - timedelta(days=draw.randrange(1000))).isoformat()
        + f"T{number % 24:02}:00:00Z",
        "hiringOrganization": ad["hiringOrganization"] | {"name": f"{tag} {ad['hiringOrganization']['name']}"},
    }


def write_warc(path, count):
    """Return the pages' total size."""
    from warcio import StatusAndHeaders, WARCWriter

    pages, draw, size = list(templates()), random.Random(1), 0
    with path.open("wb") as out:
        for number in range(count):
            before, ad, after = pages[number % len(pages)]
            url = f"https://careers{number % 97}.example/jobs/{number + 1000}"
            block = json.dumps(distinct_copy(ad, number, url, draw)).replace("</", "<\\/").encode()
            body = f'<link rel="canonical" href="{url}">'.encode() + before + block + after
            headers = StatusAndHeaders("200 OK", [("Content-Type", "text/html; charset=utf-8")], protocol="HTTP/1.1")
            writer = WARCWriter(plain := BytesIO(), gzip=False)  # its own gzip is level 9, and slow
            writer.write_record(
                writer.create_warc_record(url, "response", BytesIO(body), len(body), http_headers=headers)
            )
            out.write(gzip.compress(plain.getvalue(), 6))
            size += len(body)
    return size


def decompress(path):
    with gzip.open(path) as stream:
        while stream.read(1 << 20):
            pass


def ordinary(path):
    """warcio, extruct, Beautiful Soup, dateparser and price-parser, as their own docs use them."""
    import dateparser
    import extruct
    from bs4 import BeautifulSoup
    from price_parser import Price
    from warcio import ArchiveIterator

    def day(text):
        found = dateparser.parse(text) if text else None
        return found and found.date().isoformat()

    with Path(path).open("rb") as stream:
        for record in ArchiveIterator(stream):
            url = record.rec_headers["WARC-Target-URI"]
            found = extruct.extract(
                record.content_stream().read(), url, syntaxes=["json-ld", "microdata"], uniform=True, errors="ignore"
            )
            for ad in (item for items in found.values() for item in items if item.get("@type") == "JobPosting"):
                pay = (ad.get("baseSalary") or {}).get("value")
                pay = pay.get("minValue") or pay.get("value") if isinstance(pay, dict) else pay
                row = {
                    "url": url,
                    "title": ad.get("title"),
                    "company": ad["hiringOrganization"]["name"],
                    "description": BeautifulSoup(ad["description"], "lxml").get_text("\n"),
                    "posted_at": day(ad.get("datePosted")),
                    "expires_at": day(ad.get("validThrough")),
                    "location": ad.get("jobLocation"),
                    "salary": Price.fromstring(str(pay or "")).amount_float,
                }
                print(json.dumps(row))


def measure(command, output):
    """The command's CPU seconds and the lines that it wrote."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    with output.open("wb") as out:
        subprocess.run(command, stdout=out, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    with output.open("rb") as lines:
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, sum(1 for _ in lines)


def compare_start_up(parse, stack, scratch):
    """One page, and a table of a few rows: the least of several runs in turn."""
    page, table = scratch / "page.warc.gz", scratch / "ads.csv"
    write_warc(page, 1)
    with table.open("w", encoding="utf-8", newline="") as file:
        rows = [(ad["title"], ad["description"], ad.get("datePosted")) for _, ad, _ in islice(templates(), 10)]
        csv.writer(file).writerows([("title", "description", "posted"), *rows])
    commands = {
        "ordinary, one page": [*stack, page],
        "parse, one page": [*parse, page],
        "parse, ten rows": [*parse, table],
    }
    rounds = [[measure(command, scratch / "out")[0] for command in commands.values()] for _ in range(START_UP_ROUNDS)]
    for name, seconds in zip(commands, zip(*rounds, strict=True), strict=True):
        print(f"{name:22}{min(seconds):8.2f} s", flush=True)


def compare(count):
    parse = [Path(sys.executable).with_name("jobextract"), "-q", "parse", "--workers", "1"]
    contenders = {
        "decompression (gzip)": [sys.executable, __file__, "--decompress"],
        "ordinary stack": [sys.executable, __file__, "--ordinary"],
        "jobextract parse": parse,
    }
    with tempfile.TemporaryDirectory() as scratch:
        warc, output = Path(scratch, "pages.warc.gz"), Path(scratch, "out")
        write_warc(warc, 40)
        measure([*parse, warc], output)  # builds the indexes that a machine builds once
        compare_start_up(parse, contenders["ordinary stack"], Path(scratch))
        size = write_warc(warc, count)
        print(f"{count} pages of {size / count / 1000:.0f} KB on average; {warc.stat().st_size / 1e6:.0f} MB gzipped")
        seconds = {}
        for name, command in contenders.items():
            seconds[name], ads = measure([*command, warc], output)
            print(
                f"{name:22}{seconds[name]:8.2f} s{1000 * seconds[name] / count:8.2f} ms a page{ads:8} ads", flush=True
            )
            if "decompression" not in name and ads != count:
                sys.exit(f"{name} should have found {count} ads.")
    floor, stack, ours = seconds.values()
    print(
        f"parse is {stack / ours:.1f} times as fast as the stack, and costs {ours / floor:.1f} times the decompression"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--pages", type=int, default=5000)
    parser.add_argument("--decompress", help=argparse.SUPPRESS)
    parser.add_argument("--ordinary", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.decompress:
        decompress(options.decompress)
    elif options.ordinary:
        ordinary(options.ordinary)
    elif not PAGES.is_dir():
        sys.exit("This benchmark makes its input from ../shared/pages, which is absent.")
    else:
        compare(options.pages)
