"""Hands searches to python-jobspy, one at a time, and saves each as a file of JSON lines."""

import time
from collections.abc import Callable, Sequence
from datetime import UTC, datetime, timedelta
from importlib import import_module
from typing import Any, NamedTuple
from urllib.parse import urlencode

from jobextract.source import Json
from jobextract.util.errors import JobextractError, UsageError
from jobextract.util.lenient_json import without_surrogates
from jobextract.util.progress import log, progress_bar
from jobextract.workspace.raw import DownloadReport, RawStore

from ..files.copies import Copies
from . import SITES, JobSpySettings

MILE = 1.609
INSTALL = "In the project's folder, run `pip install '.[jobspy]'`."


class Search(NamedTuple):
    arguments: Json  # of `scrape_jobs`

    @property
    def origin(self) -> str:
        return f"jobspy:{urlencode(self.arguments)}.jsonl"

    def __str__(self) -> str:
        place = self.arguments.get("location")
        return f"{self.arguments['site_name']} for {self.arguments['search_term']!r}" + (
            f" in {place}" if place else ""
        )


def searches(settings: JobSpySettings, targets: Sequence[str]) -> list[Search]:
    sites = list(dict.fromkeys(settings.site or SITES))
    if "indeed" in sites and not settings.country:
        raise UsageError("Indeed has a site for each country. Name one (--country germany), or use --site linkedin.")
    wanted = (
        {
            "site_name": site,
            "search_term": keywords,
            "location": place,
            "country_indeed": (settings.country or "").lower() if site == "indeed" else None,
            "distance": settings.distance and max(1, round(settings.distance / MILE)),
            "hours_old": settings.days and settings.days * 24,
            "results_wanted": settings.max_ads,
        }
        for keywords in dict.fromkeys(targets)
        for place in dict.fromkeys(settings.location or [""])
        for site in sites
    )
    return [Search({name: value for name, value in each.items() if value not in (None, "")}) for each in wanted]


def finished(raw: RawStore, settings: JobSpySettings) -> set[str | None]:
    since = datetime.now(UTC) - timedelta(hours=settings.repeat_after)
    return {file.origin for file in raw.files() if file.saved_at > since and not file.options.get("failed")}


def run_searches(raw: RawStore, settings: JobSpySettings, targets: Sequence[str]) -> DownloadReport:
    """Run each search that is due. A site that fails is asked no more in this run, since it is usually a block."""
    wanted, scrape, report = searches(settings, targets), _library(), DownloadReport()
    log.warning("jobspy: the terms of LinkedIn and Indeed forbid automated access.")
    raw = Copies(raw.store, raw.source)
    raw.discard_interrupted()
    for name in raw.unsealed():  # its manifest is lost, and yesterday's search cannot be made again
        log.warning("jobspy: %s had lost its manifest, and got a new one.", raw.store.url(raw.path(name)))
        raw.seal(name)
    done, ended, failed = finished(raw, settings), dict[str, float](), set[str]()
    with progress_bar("download jobspy", len(wanted), "search") as advance:
        for search in wanted:
            site = search.arguments["site_name"]
            if search.origin in done:
                report.unchanged += 1
            elif site not in failed:
                if site in ended:
                    time.sleep(max(0, ended[site] + settings.delay - time.monotonic()))
                if cause := _run(raw, scrape, search, report):
                    failed.add(site)
                    report.problems.append(f"{search}: {cause.rstrip('.')}. Run again later for the rest of {site}.")
                ended[site] = time.monotonic()
            if site in failed and search.origin not in done and search.arguments["search_term"] not in report.failed:
                report.failed.append(search.arguments["search_term"])
            advance(1)
    return report


def _run(raw: RawStore, scrape: Callable[..., Any], search: Search, report: DownloadReport) -> str | None:
    """Save what the search gives, and return the cause if it failed."""
    try:
        jobs = scrape(**search.arguments, description_format="html", fetch_description=True, verbose=0)
    except Exception as error:
        if isinstance(error, ValueError) and str(error).startswith("Invalid "):  # found before any request
            raise UsageError(f"python-jobspy refuses a setting. {error!s:.1500}") from None
        return " ".join(f"{type(error).__name__}: {error}".split())[:300]
    # The library returns what it has after a block, and tells of it only here.
    cause = " ".join(" ".join(jobs.attrs.get("errors", {}).values()).split())[:300] or None
    report.partial += [f"{search}: {line}" for lines in jobs.attrs.get("warnings", {}).values() for line in lines]
    if len(jobs) or not cause:
        rows = jobs.map(without_surrogates).assign(scraped_at=datetime.now(UTC).isoformat(timespec="seconds"))
        lines = rows.to_json(orient="records", lines=True, date_format="iso") if len(rows) else ""
        name = raw.new_name(".jsonl")
        with raw.store.open(raw.path(name), "wb") as file:
            file.write(lines.encode())
        report.size += raw.seal(name, search.origin, {"failed": True} if cause else None).size
        report.fetched += 1
        report.raw_files.append(name)
    return cause


def _library() -> Callable[..., Any]:
    from inspect import signature

    try:
        scrape: Callable[..., Any] = import_module("jobspy").scrape_jobs
    except ImportError as error:
        raise JobextractError(f"jobspy needs the python-jobspy library ({error}). {INSTALL}") from None
    if "fetch_description" not in signature(scrape).parameters:
        raise JobextractError("The installed python-jobspy is too old. Run `pip install --upgrade python-jobspy`.")
    return scrape
