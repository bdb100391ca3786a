"""Fills in a run's record, by comparing the workspace with how the last run left it."""

from jobextract.pipeline.config import NightlySettings
from jobextract.pipeline.run import Run
from jobextract.pipeline.run_record import Baseline, RunRecord, SourceBaseline, SourceHealth
from jobextract.source import NetworkSettings, Source
from jobextract.util.accounts import Accounts
from jobextract.workspace.raw import DownloadReport
from jobextract.workspace.store import Store
from jobextract.workspace.tables import Tables

FEWEST_ADS = 5  # fewer may all go, or all be unreadable, by chance
FEWEST_PAGES = 20
MOST_SET_ASIDE = 0.8
EMPTY_RUNS = 7  # after so many, giving nothing is the source's normal state


def assess(run: Run, record: RunRecord, baseline: Baseline, settings: NightlySettings, from_config: bool) -> None:
    """Fill in the run's record, update `baseline`, and add each sign of a degraded source to the run's problems."""
    report = run.report
    record.error = " ".join(run.errors[None]) or None
    took_part = {*report.downloads, *(name for name, errors in run.errors.items() if name and errors)}
    for name in sorted({*took_part, *report.stages}):
        health = SourceHealth(errors=list(run.errors[name]), seconds=round(run.seconds[name], 2))
        before = baseline.sources.setdefault(name, SourceBaseline())
        if name in report.downloads:
            _assess_download(report.downloads[name], health, before)
        if name in report.stages and name not in run.broken:
            _assess_ads(run, name, health, before, settings.ignore.get(name, []), from_config)
        health.outcome = "degraded" if health.degraded else "failed" if health.errors else "ok"
        for sign in health.degraded:
            run.fail(f"{name} is degraded: it {sign}. Compare its replies with earlier ones; see docs/nightly.md.")
        record.sources[name] = health
    if report.tables and report.tables.key != baseline.tables_key:
        _count_changes(run.store, report.tables, record, baseline)
    record.sources = {
        name: health
        for name, health in record.sources.items()
        if name in took_part or health.ads or health.new or health.closed or health.set_aside or health.degraded
    }
    record.live_jobs, record.backlog = baseline.live_jobs, report.backlog
    record.jobs = report.tables.rows["jobs"] if report.tables else None
    degraded = any(health.degraded for health in record.sources.values())
    record.outcome = "degraded" if degraded else "failed" if report.problems else "ok"


def _assess_download(done: DownloadReport, health: SourceHealth, before: SourceBaseline) -> None:
    health.fetched, health.unchanged, health.bytes = done.fetched, done.unchanged, done.size
    health.failed, health.partial = sorted(done.failed), sorted(done.partial)
    health.held, health.gone = sorted(done.held), sorted(done.gone)
    health.degraded += done.degraded
    if not done.listed:
        return
    health.listed = sum(done.listed.values())
    had = {target: before.listed.get(target, 0) for target in done.listed}
    believed = {target: count for target, count in done.listed.items() if target not in done.held}
    health.emptied = sorted(target for target, count in believed.items() if had[target] and not count)
    before.listed |= believed
    if health.listed:
        before.vanished = before.empty_runs = 0
        return
    if sum(had.values()) >= FEWEST_ADS and not before.vanished:
        before.vanished, before.empty_runs = sum(had.values()), 0
    if before.vanished and before.empty_runs < EMPTY_RUNS:
        before.empty_runs += 1
        health.degraded.append(f"gives nothing, after {before.vanished:,} ads")


def _assess_ads(
    run: Run, name: str, health: SourceHealth, before: SourceBaseline, ignored: list[str], from_config: bool
) -> None:
    stages = run.report.stages[name]
    extracted, normalised = Accounts(), Accounts()
    for stage, accounts in (("extract", extracted), ("normalise", normalised)):
        for shard in stages[stage].shards:
            if shard.raw_file > before.counted:
                accounts.add(shard.accounts)
    before.counted = max((shard.raw_file for shard in stages["extract"].shards), default="")
    health.ads = normalised.out
    health.set_aside = sum(extracted.set_aside.values()) + sum(normalised.set_aside.values())
    health.fill = {column: round(count / health.ads, 3) for column, count in normalised.filled.items()}

    source = run.config.source(name)
    steady = _is_steady(source, from_config)
    unchanged = extracted.skipped.get("unchanged", 0)
    arrived = health.ads + unchanged + health.set_aside
    if steady and health.set_aside >= max(FEWEST_ADS, MOST_SET_ASIDE * arrived):
        health.degraded.append(f"set aside {health.set_aside:,} of {arrived:,} ads")
    bare = extracted.skipped.get("no_job_posting", 0)
    if steady and before.postings and not health.ads + unchanged and bare >= FEWEST_PAGES and not _any_site(source):
        health.degraded.append(f"gives nothing from {bare:,} pages")
    if health.ads and (steady or (source.min_fill and not _any_site(source))):
        from jobextract.pipeline.health.fill_rates import judge_fields

        signs, settled = judge_fields(run.store, source, stages["derive"].shards, before.judged, ignored, steady)
        health.degraded += signs
        before.judged = before.counted if settled else before.judged
    elif health.ads:
        before.judged = before.counted


def _is_steady(source: Source, from_config: bool) -> bool:
    """Return True if tonight's ads should look like earlier ones. A user's files and one-off pages need not."""
    return isinstance(source.settings, NetworkSettings) and (from_config or not hasattr(source, "any_site"))


def _any_site(source: Source) -> bool:
    return getattr(source, "any_site", False) and not getattr(source, "url_patterns", ())


def _count_changes(store: Store, tables: Tables, record: RunRecord, baseline: Baseline) -> None:
    from jobextract.workspace.database import connect, parquet

    since = min(baseline.as_of, record.started_at).isoformat() if baseline.as_of else "-infinity"  # clocks go wrong
    with connect(store) as database:
        counts = database.execute(f"""
            SELECT source, count(*), count(*) FILTER (closed_at > '{since}'::TIMESTAMPTZ)
            FROM {parquet(store, [tables.path("postings")])} GROUP BY source
        """).fetchall()
        live = database.execute(f"SELECT count(*) FROM {parquet(store, [tables.path('jobs')])} WHERE live").fetchall()
    for name, postings, closed in counts:
        health = record.sources.setdefault(name, SourceHealth())
        before = baseline.sources.setdefault(name, SourceBaseline())
        health.new, health.closed, before.postings = max(0, postings - before.postings), closed, postings
    baseline.tables_key, baseline.as_of, baseline.live_jobs = tables.key, tables.as_of, live[0][0]
