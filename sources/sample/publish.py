"""Builds the sample's two raw files: a crawl of pages, and a scraper's table."""

import csv
import io
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta
from random import Random

from jobextract.download.writer import member
from jobextract.source import Reply

from . import forms
from .vacancies import Vacancy, vacancies

SEED = 7
VACANCIES = 320
COPIED, REPOSTED = 0.22, 0.08
CAREER_SITE, BOARD, TABLE = range(3)


def sample_files(today: date) -> dict[str, bytes]:
    """Return the files by name. On any day they hold the same vacancies, with the dates moved along."""
    pages, rows = [], []
    for number, (vacancy, form) in enumerate(_ads(Random(SEED), today), 1001):
        day = min(today, vacancy.posted + timedelta(days=number % 4))
        if form == TABLE:
            rows.append(forms.table_row(vacancy, f"https://jobfeed.example/view?id={number}&utm_source=feed", day))
            continue
        url = f"{forms.career_site(vacancy) if form == CAREER_SITE else 'https://jobboard.example'}/jobs/{number}"
        page = (forms.json_ld_page if form == CAREER_SITE else forms.microdata_page)(vacancy, url)
        reply = Reply(url=url, body=page.encode(), fetched_at=datetime.combine(day, time(), UTC))
        pages.append(member(reply, [("Content-Type", "text/html; charset=utf-8")]))
    table = io.StringIO()
    writer = csv.DictWriter(table, list(rows[0]))
    writer.writeheader()
    writer.writerows(rows)
    return {"invented-pages.warc.gz": b"".join(pages), "invented-table.csv": table.getvalue().encode()}


def _ads(random: Random, today: date) -> Iterator[tuple[Vacancy, int]]:
    """Yield each vacancy once, some also on another site, and some again a few weeks later."""
    for vacancy in vacancies(random, VACANCIES, today):
        form = random.choices([CAREER_SITE, BOARD, TABLE], [55, 20, 25])[0]
        yield vacancy, form
        if random.random() < COPIED:
            company = vacancy.company.rsplit(" ", 1 + vacancy.company.endswith("Pty Ltd"))[0]
            posted = min(today, vacancy.posted + timedelta(days=random.randint(0, 3)))
            yield replace(vacancy, company=company, posted=posted), BOARD if form == TABLE else TABLE
        again = vacancy.posted + timedelta(days=random.randint(14, 40))
        if random.random() < REPOSTED and again <= today:
            yield replace(vacancy, posted=again), form
