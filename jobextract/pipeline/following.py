"""Records which targets the nightly run follows, so that one taken out of jobextract.toml is noticed."""

from collections.abc import Mapping

from jobextract.pipeline.config import Config
from jobextract.workspace.raw import DownloadReport, RawStore, raw_sources
from jobextract.workspace.store import Store

FOLLOWED = "health/followed.json"


def followed(store: Store) -> dict[str, list[str]]:
    """Return the targets of the last nightly run, by source."""
    return store.read_json(FOLLOWED, dict[str, list[str]]) or {}


def note_followed(config: Config, downloads: Mapping[str, DownloadReport]) -> None:
    """Save tonight's targets, and mark in the raw data those that were followed before and no longer are."""
    store, before = config.store, followed(config.store)
    now = {name: sorted(done.targets) for name, done in downloads.items() if done.targets}
    for name, targets in before.items():
        if name not in now and (name in downloads or config.sources.get(name, {}).get("targets")):
            now[name] = targets  # the source failed as a whole
        elif (dropped := sorted(set(targets) - set(now.get(name, ())))) and name in raw_sources(store):
            from jobextract.download.targets import unfollow

            unfollow(RawStore(store, name), dropped)
    if now != before:
        store.write_json(FOLLOWED, now)
