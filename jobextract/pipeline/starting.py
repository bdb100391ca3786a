"""Starts a run: chooses what it downloads, and takes the lock and the workers."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from threading import Thread

from jobextract.download.threads import POLL_SECONDS
from jobextract.merge.inputs import MergeSettings
from jobextract.merge.joins import Joins
from jobextract.pipeline.config import FILE, Config, NightlySettings
from jobextract.pipeline.following import followed
from jobextract.pipeline.run import Download, Run, configured_downloads, downloader
from jobextract.pipeline.workers import Workers
from jobextract.source import Json, NetworkSettings
from jobextract.util.errors import JobextractError, UsageError
from jobextract.workspace.interrupts import interruptible
from jobextract.workspace.lock import MARKER, abandon, writing
from jobextract.workspace.raw import raw_sources
from jobextract.workspace.store import Store
from jobextract.workspace.tables import published


def chosen_downloads(
    store: Store, source: str | None, targets: Sequence[str | os.PathLike[str]], settings: Json
) -> tuple[list[Download], dict[str, str]]:
    """Return what to download, and the problem with each configured source that cannot be set up."""
    config = Config(store)
    config.section("nightly", NightlySettings)  # a wrong one is refused now, and not after the downloads
    config.section("merge", MergeSettings)
    if source is not None:
        return [downloader(config, source, [os.fspath(target) for target in targets], settings)], {}
    is_last_gone = bool(followed(store))  # the run must still tell the tables
    if not config.sources and not is_last_gone:
        raise UsageError(
            "Name a source, as in `jobextract run files PATH` or `jobextract run sample`. Or first follow an "
            f"employer with `jobextract add ADDRESS`, which lists its source in {store.url(FILE)}."
        )
    downloads, unusable = configured_downloads(config, settings)
    if not downloads and not is_last_gone:
        raise UsageError(" ".join(unusable.values()))
    return downloads, unusable


@contextmanager
def running(store: Store, joins: Joins, workers: int | None, scheduler: str | None) -> Iterator[Run]:
    """Take the workspace's lock, start the workers, and yield a `Run`."""
    config, pool = Config(store), Workers(workers)
    if scheduler and workers:
        raise UsageError("Give --workers or --scheduler, not both: a scheduler has its own workers.")
    if scheduler:
        from jobextract.pipeline.cluster import Cluster

        pool = Cluster(scheduler, store)
    earlier = store.names("") if store.is_local else None
    with interruptible(), writing(store), pool:
        yield (run := Run(store, config, pool, joins))
        if earlier is not None and {MARKER, FILE}.isdisjoint(earlier) and _read_no_file(run):
            abandon(store, earlier)


@contextmanager
def indexing_places(store: Store, downloads: Sequence[Download]) -> Iterator[None]:
    """While a first run waits for the network, build the index of place names, unless this machine has it."""
    if published(store) or not any(isinstance(source.settings, NetworkSettings) for source, _ in downloads):
        yield
        return
    from jobextract.normalise.place.gazetteer import index_file

    def build() -> None:
        with suppress(JobextractError):  # the stage that needs the index reports it
            index_file()

    (builder := Thread(target=build, daemon=True)).start()
    yield
    is_needed = bool(raw_sources(store))
    while is_needed and builder.is_alive():
        builder.join(POLL_SECONDS)  # Windows delays Ctrl-C until a wait ends


def _read_no_file(run: Run) -> bool:
    """Return True if a run of local files read none. A failed service does not count: its call record must stay."""
    asked = [run.config.source(name).settings for name in run.report.downloads]
    is_local = bool(asked) and not any(isinstance(settings, NetworkSettings) for settings in asked)
    return is_local and bool(run.report.problems) and not raw_sources(run.store)
