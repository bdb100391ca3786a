"""Defines `Workspace`, which has a method for each command."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from jobextract.llm.enrich import join as answer_join
from jobextract.merge.joins import Joins
from jobextract.pipeline.config import Config, NightlySettings
from jobextract.pipeline.run import Report, Run
from jobextract.pipeline.stages import read_extracted
from jobextract.pipeline.starting import chosen_downloads, indexing_places, running
from jobextract.pipeline.status import damaged_raw_files, set_aside, workspace_status
from jobextract.query.filters import Filters, Values
from jobextract.reference import join as sponsor_join
from jobextract.reference.catalogue import RATES
from jobextract.reference.updating import download_reference, load_reference, refresh_rates
from jobextract.schema.keywords import CrawlKeywords, ModelKeywords, NetworkKeywords
from jobextract.source import Extracted, Json, Reply
from jobextract.util.errors import JobextractError
from jobextract.workspace.finding import open_store, require_workspace
from jobextract.workspace.interrupts import interruptible
from jobextract.workspace.lock import check_format
from jobextract.workspace.raw import RawStore, raw_sources

if TYPE_CHECKING:
    from duckdb import DuckDBPyRelation

    from jobextract.pipeline.parsing import StrPath  # that module loads every rule

JOINS: Joins = {"sponsors": sponsor_join, "answers": answer_join}


class EnrichKeywords(ModelKeywords, Filters):
    """The settings of `[enrich]`, and the filters that choose the jobs."""


class Workspace:
    """A folder of downloads and of the tables made from them: `$JOBEXTRACT_WORKSPACE` or `./data` by default.

    The methods that write go on past a file or source that fails, log it, and list it in their report's `problems`.
    `settings` are a source's own (`column={"title": "Stelle"}`), which `sources()` lists. `workers` is the number of
    processes. The path may be `s3://bucket/path`, and a method's `scheduler` a Dask address: see docs/cluster.md.
    """

    def __init__(self, path: StrPath | None = None) -> None:
        self.store = open_store(path)

    def __repr__(self) -> str:
        return f"Workspace({str(self.store)!r})"

    def run(
        self,
        source: str | None = None,
        *targets: StrPath,
        workers: int | None = None,
        scheduler: str | None = None,
        **settings: Any,
    ) -> Report:
        """Download, extract, normalise and merge. Without a source, every one in jobextract.toml, side by side.

        The report's `health` is the run's record, with its `digest`. A degraded source is among the `problems`.
        """
        from jobextract.pipeline.health.watch import told_if_busy, watched

        downloads, unusable = chosen_downloads(self.store, source, targets, settings)
        with told_if_busy(self.store), self.running(workers, scheduler) as run, watched(run, source is None):
            for name, problem in unusable.items():
                run.fail(problem, name)
            with indexing_places(self.store, downloads):
                if source is None:
                    run.download_all(downloads)
                    refresh_rates(self.store, run.config.section("nightly", NightlySettings).rates_url)
                else:
                    run.download(*downloads[0])
            run.merge()
            if source is None and "enrich" in run.config.values:
                from jobextract.llm.enrich.run import nightly

                run.report.backlog = nightly(run)
        return run.report

    def plan(self, source: str | None = None, *targets: StrPath, **settings: Any) -> list[str]:
        """Return a line for each download that `run` would make, and change nothing."""
        check_format(self.store)
        downloads, unusable = chosen_downloads(self.store, source, targets, settings)
        return [f"{name}: would fail. {problem}" for name, problem in unusable.items()] + [
            f"{chosen.name}: {line}"
            for chosen, wanted in downloads
            for line in chosen.plan(RawStore(self.store, chosen.name), wanted)
        ]

    def download(self, source: str, *targets: StrPath, **settings: Any) -> Report:
        """Download a source's raw data, without processing it."""
        [download], _ = chosen_downloads(self.store, source, targets, settings)
        with self.running(1) as run:
            run.download(*download)
        return run.report

    def extract(self, source: str, workers: int | None = None, scheduler: str | None = None) -> Report:
        """Find the ads in a source's raw data."""
        return self._update(source, "extract", workers, scheduler)

    def normalise(self, source: str, workers: int | None = None, scheduler: str | None = None) -> Report:
        """Map a source's ads onto the table's columns, extracting them first if needed."""
        return self._update(source, "normalise", workers, scheduler)

    normalize = normalise

    def merge(self, workers: int | None = None, scheduler: str | None = None) -> Report:
        """Bring every source's stages up to date, then rebuild the tables."""
        require_workspace(self.store)
        with self.running(workers, scheduler) as run:
            run.merge()
        return run.report

    def remove(self, *ids: str, company: str | Sequence[str] = (), erase: bool = False, dry_run: bool = False) -> Json:
        """Take jobs, by id or address, and employers out of the tables for good. Return the `removed` and `problems`.

        With `erase`, their ads also leave the raw data, the cache and the model's answers. Nothing asks you to confirm.
        """
        from jobextract.llm.enrich.erasing import erase_answers
        from jobextract.pipeline.takedown import plan_removal, remove

        companies = [company] if isinstance(company, str) else list(company)
        require_workspace(self.store)
        if dry_run:
            return {"removed": [line for _, line in plan_removal(self.store, ids, companies)], "problems": []}
        with self.running(None) as run:
            return remove(run, ids, companies, erase_answers if erase else None)

    def restore(self, *ids: str, company: str | Sequence[str] = ()) -> Json:
        """Undo `remove`, and return the `restored` and `problems`. An erased ad returns with its next download."""
        from jobextract.pipeline.takedown import restore

        require_workspace(self.store)
        with self.running(None) as run:
            return restore(run, ids, [company] if isinstance(company, str) else list(company))

    def removals(self) -> list[Json]:
        """List what `remove` has taken down: each entry's `kind`, `name`, `at`, `erased` and `postings`."""
        from jobextract.pipeline.takedown import list_removals

        require_workspace(self.store)
        return list_removals(self.store)

    def compact(self, older_than: str | int | timedelta) -> Json:
        """Drop superseded raw replies older than `"90d"`, `"12w"` or so many days. The tables stay the same.

        Return the number of `replies` that were cut down, the `bytes` freed, and `problems`.
        """
        from jobextract.pipeline.compaction import compact, read_age

        require_workspace(self.store)
        age = read_age(older_than)
        with self.running(None) as run:
            return compact(run, age)

    def load(
        self, table: str = "jobs", *, columns: Values = None, light: bool = False, **filters: Unpack[Filters]
    ) -> DuckDBPyRelation:
        """Return the rows of `jobs`, `postings`, `companies`, `changes` or `skills` that pass the filters.

        The result is a DuckDB relation: `.df()`, `.pl()` and `.to_arrow_table()` make a data frame of it.
        `columns` names the columns to keep, and `light` leaves out the long texts.
        """
        from jobextract.query.selection import load_table

        return load_table(self.store, table, filters, columns, light)

    def export(
        self,
        path: StrPath,
        table: str = "jobs",
        *,
        columns: Values = None,
        light: bool = False,
        **filters: Unpack[Filters],
    ) -> int:
        """Write what `load` gives to a .csv, .jsonl, .parquet or .xlsx file, and return the number of rows.

        The path may be `s3://BUCKET/NAME`.
        """
        from jobextract.outputs.export import export_rows
        from jobextract.query.selection import filter_errors

        with interruptible(), filter_errors():
            return export_rows(self.load(table, columns=columns, light=light, **filters), os.fspath(path))

    def release(self, folder: StrPath, *, title: str | None = None, **filters: Unpack[Filters]) -> Json:
        """Merge, and freeze the tables without ad text as a data package. Return each one's `rows`, and `problems`."""
        from jobextract.outputs.release import release

        return release(self.store, self.running(None), os.fspath(folder), title, filters)

    def audit_draw(
        self, path: StrPath, *fields: str, size: int = 100, seed: int | None = None, **filters: Unpack[Filters]
    ) -> Json:
        """Write a random sample of jobs to a new .xlsx or .csv file, for judging these fields by hand."""
        from jobextract.outputs.audit.sample import draw_sample

        return draw_sample(self.load(**filters), os.fspath(path), fields, size, seed)

    def audit_read(self, path: StrPath, *more: StrPath, dry_run: bool = False) -> Json:
        """Read judged samples, keep their `fixes` and merge. `accuracy` has a row for each field and language."""
        from jobextract.outputs.audit.review import review

        return review(self.store, self.running(None), [Path(each).expanduser() for each in (path, *more)], dry_run)

    def status(self) -> Json:
        """Return each source's record counts and fill rates, the tables' sizes, and the latest runs."""
        require_workspace(self.store)
        return workspace_status(self.store, Config(self.store), JOINS)

    def verify(self) -> list[str]:
        """Read all raw data, and return a line for each file that has changed since it was saved."""
        require_workspace(self.store)
        return list(damaged_raw_files(self.store))

    def set_aside(self) -> Iterator[Json]:
        """Yield the records that could not be read, each with its reason. `raw(record["id"])` returns its bytes."""
        require_workspace(self.store)
        return (record for source in raw_sources(self.store) for record in set_aside(self.store, source))

    def show(self, id: str) -> Json:
        """Return the job that has a posting with this id or address, with its evidence and its postings."""
        from jobextract.query.show import find_job

        return find_job(self.store, id)

    def raw(self, id: str) -> Reply:
        """Return the raw record behind a posting or a set-aside record. It still holds any contact details."""
        from jobextract.query.show import find_reply

        return find_reply(self.store, Config(self.store).source, id)

    def raw_records(self, source: str) -> Iterator[Reply]:
        """Yield every reply, page or row that a source has saved."""
        from jobextract.query.show import replies

        require_workspace(self.store)
        return replies(self.store, Config(self.store).source(source))

    def extracted(self, source: str) -> Iterator[Extracted]:
        """Yield a source's ads with their original fields, extracting them first if needed."""
        shards = self.extract(source).stages[source]["extract"].shards
        return (ad for shard in shards for part in shard.parts for ad in read_extracted(self.store, shard, part))

    def sources(self) -> list[Json]:
        """Return every installed source with its summary, settings and secrets, and whether it is `configured`."""
        from jobextract.source.catalogue import describe_sources

        return describe_sources(Config(self.store).sources)

    def check_sources(self, *, all_sources: bool = False) -> list[Json]:
        """Make one request to each source in jobextract.toml. Each result's `ok` is None if none was made.

        With `all_sources`, every source instead fetches a page and an ad of a known public board, and reads them.
        """
        from jobextract.pipeline.health.check import check_sources, try_all_sources

        return (try_all_sources if all_sources else check_sources)(Config(self.store))

    def add(
        self,
        *addresses: StrPath,
        sponsors: str | None = None,
        choose: Callable[[str, Sequence[str]], Iterable[int]] | None = None,
        discover: str | None = None,
        limit: int | None = None,
        country: str | None = None,
        dry_run: bool = False,
        **crawl: Unpack[CrawlKeywords],
    ) -> Json:
        """Add employers to jobextract.toml, by their names, their careers addresses or files of addresses.

        `sponsors` names a register, all of whose employers in the directory of boards are added. For a name with
        several boards, `choose(name, boards)` returns the positions of those to add; without it that is a problem.
        `discover` names a source whose boards to look for in Common Crawl, up to `limit` new ones. `country` is that
        of nearly all these employers' jobs. Returns the lists `added`, `already` and `problems`.
        """
        from jobextract.discover import add
        from jobextract.reference.directory import Directory

        directory = Directory(self.store, dict(crawl), keeps=not dry_run)
        options: Json = {"sponsors": sponsors, "choose": choose, "discover": discover, "limit": limit, **crawl}
        return add(self.store, *addresses, directory=directory, country=country, dry_run=dry_run, **options)

    def reference_download(
        self, name: str, *, years: list[int] | None = None, force: bool = False, **network: Unpack[NetworkKeywords]
    ) -> Json:
        """Download a sponsor register, a wage table, the euro rates or the directory of boards, then merge.

        `years` are the fiscal years for `us-h1b`. With `force`, a much shorter copy may replace the saved one.
        """
        return self._merge_reference(download_reference(self.store, name, years=years, force=force, **network))

    def reference_load(
        self, name: str, path: StrPath, *more: StrPath, date: str | None = None, force: bool = False
    ) -> Json:
        """Load a sponsor register, a wage table or the euro rates from local files, then merge.

        Pass one file per year for `us-h1b`. `date` is the day or year of publication, if the file does not state it.
        """
        paths = (Path(each).expanduser() for each in (path, *more))
        return self._merge_reference(load_reference(self.store, name, *paths, date=date, force=force))

    def enrich(self, *, dry_run: bool = False, retry: bool = False, **settings: Unpack[EnrichKeywords]) -> Json:
        """Have a language model fill what the rules left empty, then merge. Returns the counts and the cost.

        `dry_run` only estimates them. With `retry`, texts that have failed three times are sent again.
        """
        from jobextract.llm.enrich.run import enrich

        return enrich(self.store, self.running(None), dry_run=dry_run, retry=retry, **settings)

    def sql(self, query: str) -> DuckDBPyRelation:
        """Run a DuckDB query over the tables, with your own rights, and return its rows."""
        from jobextract.query.sql import run_sql

        return run_sql(self.store, query)

    def ask(
        self,
        question: str,
        *,
        max_rows: int = 200,
        max_seconds: float = 20,
        max_memory: int = 1000,
        **model: Unpack[ModelKeywords],
    ) -> Json:
        """Have a language model write the SQL for a question, and run it read-only.

        Returns the `sql`, its `columns` and `rows`, and whether those were `cut`. `max_memory` is in megabytes.
        """
        from jobextract.llm.ask import ask

        limits = {"max_rows": max_rows, "max_seconds": max_seconds, "max_memory": max_memory}
        return ask(self.store, question, limits, dict(model))

    def site(
        self,
        folder: StrPath,
        *,
        title: str | None = None,
        open_on: str = "market",
        url: str | None = None,
        pages_for: Values = None,
        **filters: Unpack[Filters],
    ) -> int:
        """Write the dashboard as static files, and return the number of jobs in it.

        With its public `url`, each open job of the sources or boards in `pages_for` gets a page for search engines.
        """
        from jobextract.outputs.site import JobPages, write_site

        return write_site(self.store, Path(folder).expanduser(), filters, JobPages(url, pages_for), title, open_on)

    def serve(
        self,
        host: str = "127.0.0.1",
        port: int = 8000,
        *,
        title: str | None = None,
        open_on: str = "market",
        **filters: Unpack[Filters],
    ) -> None:
        """Serve the API and the dashboard, with the jobs that pass the filters, until interrupted."""
        from jobextract.outputs.serve import ServeOptions, serve

        serve(
            self.store, self.status, ServeOptions(host=host, port=port, title=title, open_on=open_on, filters=filters)
        )

    def publish(
        self,
        url: str | None = None,
        *,
        schema: str | None = None,
        replace: bool = False,
        columns: Values = None,
        light: bool = False,
        **filters: Unpack[Filters],
    ) -> Json:
        """Bring the tables in a PostgreSQL database up to date, in one transaction.

        Returns each table's `rows`, and how many were `added`, `changed`, `seen` and `removed`. `url` defaults to
        `$JOBEXTRACT_DATABASE_URL`. With `replace`, it also overwrites history that this workspace lacks.
        """
        from jobextract.outputs.publish import publish

        return publish(self.store, url, schema, replace, columns, light, filters)

    def running(self, workers: int | None, scheduler: str | None = None) -> AbstractContextManager[Run]:
        """Take the workspace's lock, start the workers, and yield a `Run` for calling single stages."""
        return running(self.store, JOINS, workers, scheduler)

    def _merge_reference(self, reference: Json) -> Json:
        """Merge again if the reference is a register or the rates, and add the merge's `problems`."""
        is_joined = reference["country"] or reference["name"] == RATES
        return reference | {"problems": self.merge().problems if is_joined and raw_sources(self.store) else []}

    def _update(self, source: str, stage: str, workers: int | None, scheduler: str | None) -> Report:
        Config(self.store).source(source)
        if source not in raw_sources(self.store):
            raise JobextractError(
                f"{self.store} has no raw data of {source}. Run `jobextract download {source}` first."
            )
        with self.running(workers, scheduler) as run:
            run.update(source, stage)
        return run.report


def load(
    workspace: StrPath | Workspace | None = None,
    table: str = "jobs",
    *,
    columns: Values = None,
    light: bool = False,
    **filters: Unpack[Filters],
) -> DuckDBPyRelation:
    """Return a workspace's table as `Workspace.load` does: `load("data", country="DE").df()`."""
    opened = workspace if isinstance(workspace, Workspace) else Workspace(workspace)
    return opened.load(table, columns=columns, light=light, **filters)
