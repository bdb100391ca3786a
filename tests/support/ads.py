"""Invented ads, and reading tables back."""

import random

import pyarrow.parquet as pq
from msgspec.structs import replace

from jobextract.query.views import records
from jobextract.workspace.tables import publish, published

WORDS = [
    "team",
    "plan",
    "report",
    "build",
    "check",
    "supply",
    "order",
    "review",
    "customer",
    "record",
    "weekly",
    "parts",
    "safety",
    "training",
    "schedule",
    "budget",
    "design",
    "repair",
    "stock",
    "quality",
    "route",
    "survey",
    "contract",
    "meeting",
    "project",
    "tools",
    "data",
    "deliver",
    "support",
    "improve",
    "measure",
    "the",
    "and",
    "with",
    "for",
    "our",
    "you",
    "will",
    "each",
    "of",
    "to",
    "in",
    "every",
    "new",
    "local",
]


def prose(seed, words=150):
    """English-looking text that shares next to nothing with that of another seed."""
    chosen = random.Random(seed).choices(WORDS, k=words)
    return " ".join("You will " + " ".join(chosen[start : start + 10]) + "." for start in range(0, words, 10))


def ad(number, **fields):
    usual = {
        "url": f"https://board{number}.example/ad/{number}",
        "title": "Stock Controller",
        "company": "Quennell Cycles",
        "location": "Leeds, UK",
        "posted": "2026-03-02",
        "description": prose(0),
    }
    return {name: value for name, value in (usual | fields).items() if value is not None}


def distinct_ads(count):
    return [ad(n, title=f"Planner {n}0", company=f"Firm {n}", description=prose(n, 30)) for n in range(count)]


def rows(workspace, table="jobs", **filters):
    return list(records(workspace.load(table, **filters)))


def comparable(workspace, table="jobs"):
    """Return a table without the times of its merges, which differ from one workspace to another."""
    return [{name: row[name] for name in row if name not in ("updated_at", "at")} for row in rows(workspace, table)]


def as_release_0_1_wrote(workspace):
    """Take the tables and columns that have been added since out of a workspace's tables."""
    added = "dataset region_code licences hours_per_week_min isco_code esco_code soc_code updated_at".split()
    store, tables = workspace.store, published(workspace.store)
    for name in ("jobs", "postings"):
        whole = pq.read_table(path := store.url(tables.path(name)))
        pq.write_table(whole.select([column for column in whole.column_names if column not in added]), path)
    names = ("jobs", "postings", "companies")
    sizes = {name: store.size(tables.path(name)) for name in names}
    rows = {name: tables.rows[name] for name in names}
    publish(store, replace(tables, key="older", columns=0, rows=rows, sizes=sizes, checksums={}))
