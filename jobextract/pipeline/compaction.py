"""Implements `compact`, which drops old raw data that later downloads have superseded. The tables stay the same.

Of each ad it keeps the first version, the latest, and any other from which a table takes something. Of a listing it
keeps the ids, which say when each ad was seen.
"""

from collections.abc import Collection
from datetime import UTC, datetime, timedelta

from msgspec.structs import replace

from jobextract.download.history import History
from jobextract.extract.repeats import Latest, ad_names, mark
from jobextract.extract.stage import Contents, raw_records, read_reply
from jobextract.merge.versions import dispensable_versions
from jobextract.pipeline.merging import Merge
from jobextract.pipeline.rewriting import as_excerpt, is_downloaded, rewrite
from jobextract.pipeline.run import Run
from jobextract.pipeline.stages import SIGHTINGS
from jobextract.query.spelling import time_span
from jobextract.schema import Json, Reply
from jobextract.schema.excerpt import Excerpt
from jobextract.schema.identity import listed_posting_id
from jobextract.source import Source
from jobextract.util.errors import Skip, UsageError
from jobextract.util.progress import progress_bar
from jobextract.workspace.raw import RawStore


def read_age(age: str | int | timedelta) -> timedelta:
    """Return an age as the user gave it: "90d", "12w", "6h", or a number of days."""
    if isinstance(age, timedelta):
        return age
    if (span := time_span(str(age) + "d" * str(age).isdecimal())) is None:
        raise UsageError(f"{age!r} is no age. Give days or weeks, as in --older-than 90d or 12w.")
    return span


def compact(run: Run, age: timedelta) -> Json:
    """Compact the raw files older than `age`, and return the `replies` changed, the `bytes` freed and `problems`."""
    run.merge()
    cutoff, done = datetime.now(UTC) - age, {"replies": 0, "bytes": 0}
    dispensable: dict[tuple[str, int], set[str]] = {}
    inputs = Merge(run.store, run.config, run.report.stages, run.joins).inputs
    for raw_file, position, posting in dispensable_versions(run.store, inputs):
        dispensable.setdefault((raw_file, position), set()).add(posting)
    for name, stages in run.report.stages.items():
        # With a file missing, an ad that looks repeated may be the only copy left.
        is_sound = name not in run.broken and not stages["extract"].problems
        if is_sound and any(SIGHTINGS in shard.checksums for shard in stages["extract"].shards):
            _compact_source(run, run.config.source(name), cutoff, dispensable, done)
    run.merge()
    return {**done, "problems": run.report.problems}


def _compact_source(
    run: Run, source: Source, cutoff: datetime, dispensable: dict[tuple[str, int], set[str]], done: dict[str, int]
) -> None:
    raw = RawStore(run.store, source.name)
    files = raw.files()
    while files and not (files[-1].saved_at < cutoff and is_downloaded(files[-1])):
        files.pop()
    in_use, latest = History(raw).current_pages(), Latest()
    with progress_bar(f"compact {source.name}", len(files), "file") as advance:
        for file in files:
            if not raw.is_as_saved(file):
                run.fail(raw.bad_content(file), source.name)
                return
            excerpts = {}
            for position, reply in raw_records(source, raw.piece(file)):
                if isinstance(reply, Reply) and reply.target is not None:
                    excerpt = _excerpt(source, reply, latest, dispensable.get((file.name, position), ()))
                    if excerpt and reply.digest not in in_use:
                        excerpts[position] = as_excerpt(reply, excerpt)
            if excerpts and file.saved_at < cutoff and is_downloaded(file):
                done["replies"] += len(excerpts)
                done["bytes"] += rewrite(source, raw, file, excerpts)
            advance(1)


def _excerpt(source: Source, reply: Reply, latest: Latest, dispensable: Collection[str]) -> Excerpt | None:
    """Return what must stay of a reply, or None if that is all of it."""
    found = read_reply(source, reply)
    for outdated in found.outdated:
        latest.is_repeat(mark(source, reply, outdated))
    kept = replace(found.excerpt(), ads=[], outdated=list(found.outdated))
    for name, fields in zip(ad_names(source, reply, found.ads, found.listed), found.ads, strict=True):
        if name is None:
            kept.ads.append(fields)
        elif latest.is_repeat(mark(source, reply, name, fields)):
            continue
        elif dispensable and (reply.role == "ad" or listed_posting_id(source, reply.target, name) in dispensable):
            kept.outdated.append(name)
        else:
            kept.ads.append(fields)
    is_smaller = len(kept.ads) < len(found.ads) or _only_leads_on(reply, found)
    return kept if is_smaller and all(isinstance(error, Skip) for error in found.dropped) else None


def _only_leads_on(reply: Reply, found: Contents) -> bool:
    return not found.is_excerpt and not found.ads and (reply.role == "other" or bool(found.listed))
