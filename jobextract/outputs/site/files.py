"""Makes the dashboard's files for one table of jobs, each when it is first requested."""

import hashlib
import html
import re
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from importlib.metadata import version
from itertools import islice
from threading import Lock
from typing import Any

import msgspec
import pyarrow as pa
from duckdb import DuckDBPyRelation

from jobextract.analysis.extras import outlines
from jobextract.analysis.inferred_pay import inferred_pay
from jobextract.analysis.market import Market
from jobextract.analysis.periods import newest_day
from jobextract.analysis.scrapes import first_comparable_months
from jobextract.outputs.site import catalogue, job_data
from jobextract.outputs.site.bundles import BUNDLES, WEB, bundle
from jobextract.outputs.site.coverage import coverage
from jobextract.outputs.site.feed import atom_feed
from jobextract.outputs.site.search_data import SearchData
from jobextract.outputs.site.skill_advice import skill_advice
from jobextract.query.facts import FACTS
from jobextract.query.filters import Filters
from jobextract.query.selection import literals
from jobextract.util import limits
from jobextract.util.errors import JobextractError, UsageError
from jobextract.workspace.database import quoted

ADS_IN_A_FILE = 50
ROWS_IN_A_FILE = 400
TITLE = "Job market"
HOME_PAGES = {"market": "overview", "search": "jobs"}  # by what a site opens on
NUMBERED = ("rows", "words", "ads")  # the folders of files that a page fetches as it needs them

_NUMBERED_FILE = re.compile(rf"({'|'.join(NUMBERED)})/(0|[1-9][0-9]{{0,8}})\.js")


class Site:
    """The dashboard's files for a table from `load`, whose connection it needs to itself. Threads may share a site.

    Past the size limit it refuses, or with `newest` keeps the newest jobs and says so on every page.
    With `health` it has a Health page, which asks the server for `health.json`.
    `filters` are those that chose the jobs, which the site names. `key` is any text that changes when the jobs do, and
    spares hashing them all.
    """

    def __init__(
        self,
        jobs: DuckDBPyRelation,
        *,
        title: str | None = None,
        open_on: str = "market",
        filters: Filters | None = None,
        newest: bool = False,
        health: bool = False,
        key: str | None = None,
    ) -> None:
        self._home = home_page(open_on)
        self.total = int(jobs.aggregate("count(*)").fetchall()[0][0])
        if self.total > limits.SITE_JOBS:
            if not newest:
                raise JobextractError(
                    f"A dashboard holds up to {limits.SITE_JOBS:,} jobs, and these are {self.total:,}. Choose some "
                    "with --live, --tech, --country, --new-since or --where, or use `jobextract serve`."
                )
            jobs = _newest(jobs, limits.SITE_JOBS)
        self.size = min(self.total, limits.SITE_JOBS)
        self._market = Market(jobs)
        facts = self._market.facts
        self._title, self._filters, self._health, self._key = title or TITLE, filters or {}, health, key
        self._lock = Lock()
        self._made: dict[str, bytes] = {}
        self._makers: dict[str, Callable[[], bytes]] = {
            **{name: partial(bundle, name) for name in BUNDLES},
            "index.html": self._index,
            "vega.js": lambda: catalogue.chart_library() + script("vega", True),
            "catalogue.js": lambda: script("catalogue", catalogue.catalogue()),
            "outlines.js": lambda: script("outlines", outlines()),
            "aliases.js": lambda: script("aliases", job_data.skill_aliases(facts)),
            "facts.js": lambda: script("facts", self._about()),
            "feed.xml": lambda: atom_feed(facts),
            "advice.js": lambda: script("advice", skill_advice()),
        }
        of_this_version: dict[str, Callable[[], Any]] = {
            "lexicon": lambda: self._search.lexicon,
            "reference": partial(job_data.reference, self._market),
            **{f"columns/{name}": partial(self._column, name) for name in [*job_data.CODED, *job_data.NUMBERS]},
        }
        self._makers |= {f"{name}.js": partial(self._script, name, make) for name, make in of_this_version.items()}

    def file(self, path: str) -> bytes | None:
        """Return the file at a path such as "index.html" or "ads/3.js", or None if there is none."""
        with self._lock:
            if path in self._makers:
                if path not in self._made:
                    self._made[path] = self._makers[path]()
                return self._made[path]
            found = _NUMBERED_FILE.fullmatch(path)
            if found and int(found[2]) < self._count(found[1]):
                return self._numbered(found[1], int(found[2]))
        return None

    def paths(self) -> list[str]:
        return [*self._makers, *(f"{kind}/{number}.js" for kind in NUMBERED for number in range(self._count(kind)))]

    def files(self) -> Iterator[tuple[str, bytes]]:
        """Yield every file's path and content, index.html first, in one pass over the ads."""
        for path in sorted(self._makers, key=lambda path: path != "index.html"):
            yield path, self._makers[path]()
        for kind in "rows", "words":
            yield from ((f"{kind}/{number}.js", self._numbered(kind, number)) for number in range(self._count(kind)))
        ads = job_data.ads(self._market.facts)
        for number in range(self._count("ads")):
            yield f"ads/{number}.js", self._ad_file(number, islice(ads, ADS_IN_A_FILE))

    def _count(self, kind: str) -> int:
        if kind == "words":
            return len(self._search.pieces)
        return -(-self.size // (ADS_IN_A_FILE if kind == "ads" else ROWS_IN_A_FILE))

    def _numbered(self, kind: str, number: int) -> bytes:
        if kind == "ads":
            ids = self._ids[number * ADS_IN_A_FILE :][:ADS_IN_A_FILE]
            within = f"id BETWEEN {quoted(ids[0])} AND {quoted(ids[-1])}"  # with IN, DuckDB would read every job's text
            return self._ad_file(number, job_data.ads(self._market.facts.filter(within)))
        encoded = self._rows if kind == "rows" else self._search.pieces
        return script(f"{kind}/{number}", msgspec.Raw(encoded[number]), self._version)

    def _ad_file(self, number: int, ads: Iterator[job_data.Job]) -> bytes:
        estimates = self._inferred_pay  # before `ads` begins to read, since another query would cut it off
        whole = {ad["id"]: ad | estimates.get(ad["id"], {}) for ad in ads}
        return script(f"ads/{number}", whole, self._version)

    def _script(self, name: str, make: Callable[[], Any]) -> bytes:
        return script(name, make(), self._version)

    def _column(self, name: str) -> Any:
        values = self._values[name]
        return (
            job_data.numbers(name, values) if name in job_data.NUMBERS else job_data.column(self._market, name, values)
        )

    @cached_property
    def _values(self) -> pa.Table:
        return job_data.column_values(self._market.facts)

    @cached_property
    def _ids(self) -> list[str]:
        return sorted(self._market.facts.select("id").to_arrow_table()["id"].to_pylist())

    @cached_property
    def _inferred_pay(self) -> dict[str, job_data.Job]:
        return {id: {"inferred_pay": estimate} for id, estimate in inferred_pay(self._market.facts).items()}

    @cached_property
    def _rows(self) -> list[bytes]:
        rows = job_data.rows(self._market.facts)
        return [msgspec.json.encode(list(islice(rows, ROWS_IN_A_FILE))) for _ in range(self._count("rows"))]

    @cached_property
    def _search(self) -> SearchData:
        return SearchData(self._market.facts)

    @cached_property
    def _version(self) -> str:
        """Return a hash of the jobs. Files refer to jobs by number, so an open page must notice a change."""
        of_jobs = self._key or self._market.jobs.aggregate("bit_xor(hash(*COLUMNS(*)))").fetchall()[0][0]
        return hashlib.sha256(f"{version('jobextract')} {of_jobs}".encode()).hexdigest()[:12]

    def _about(self) -> dict[str, Any]:
        facts = self._market.facts
        [(last_found,)] = facts.aggregate(f"max({job_data.NUMBERS['found']})").fetchall()
        return {
            "size": self.size,
            "total": self.total,
            "version": self._version,
            "health": self._health,
            "title": self._title,
            "home": self._home,
            "covers": coverage(facts, self._filters),
            "newest": newest_day(facts),
            "first_months": list(first_comparable_months(facts).items()),
            "last_found": last_found,
            "coded": job_data.CODED,
            "numeric": list(job_data.NUMBERS),
            "rows_in_a_file": ROWS_IN_A_FILE,
            "first_ads": self._ids[::ADS_IN_A_FILE],
        }

    def _index(self) -> bytes:
        page = (WEB / "index.html").read_bytes().replace(b"{version}", self._version.encode())
        return page.replace(b"{title}", html.escape(self._title).encode())


def home_page(open_on: str) -> str:
    if open_on not in HOME_PAGES:
        raise UsageError(f"A site opens on {' or '.join(map(repr, HOME_PAGES))}, not on {open_on!r}.")
    return HOME_PAGES[open_on]


def script(name: str, data: Any, version: str | None = None) -> bytes:
    """Wrap data in a call of the page's `receive`, since a page opened from disk may load scripts but not JSON."""
    encode = msgspec.json.encode
    return b"receive(%b,JSON.parse(%b),%b);\n" % (encode(name), encode(encode(data).decode()), encode(version))


def _newest(jobs: DuckDBPyRelation, most: int) -> DuckDBPyRelation:
    rank = f"coalesce({FACTS['day']}::VARCHAR, '0000-00-00') || id"
    [(last,)] = jobs.select(f"{rank} AS rank").order("rank DESC").limit(1, most - 1).fetchall()
    return jobs.filter(f"{rank} >= {literals([last])}")
