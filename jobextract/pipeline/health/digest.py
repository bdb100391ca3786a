"""Sums up a run's record in one line."""

from collections.abc import Iterator, Sequence

from jobextract.pipeline.run_record import RunRecord, SourceHealth
from jobextract.util.wording import counted, some

MOST_NAMES = 3
CAUSE_CHARS = 120
WITHOUT_FIGURES = {
    "unfinished": "Run unfinished: it is still going, or was killed.",
    "killed": "Run killed. The next run takes up what it had saved.",
    "interrupted": "Run interrupted. The next run takes up what it had saved.",
}


def digest(record: RunRecord, label: str = "") -> str:
    if record.outcome == "stopped":
        sentences = [f"Run stopped: {record.error}"]
    else:
        sentences = [WITHOUT_FIGURES.get(record.outcome) or _figures(record), _cut(record.error or "", CAUSE_CHARS)]
    for name, health in sorted(record.sources.items(), key=lambda item: not item[1].degraded):
        if news := "; ".join(_news(health)):
            sentences.append(f"{name}: {news}.")
    if record.killed_before:
        sentences.append(f"The run of {record.killed_before:%Y-%m-%d %H:%M} UTC was killed, or ran out of disk.")
    return " ".join(" ".join([f"[{label}]" if label else "", *sentences]).split())


def _figures(record: RunRecord) -> str:
    sources = record.sources.values()
    figures = [f"{sum(each.new for each in sources):,} new", f"{sum(each.closed for each in sources):,} closed"]
    if set_aside := sum(each.set_aside for each in sources):
        figures.append(f"{set_aside:,} set aside")
    jobs = counted(record.jobs or 0, "job")
    if record.live_jobs or not record.jobs:
        figures.append(f"{record.live_jobs or 0:,} of {jobs} live")
    else:  # as after importing past ads
        figures.append(f"{jobs}, none known to be open")
    if record.backlog:
        figures.append(f"{record.backlog:,} waiting for the model")
    outcome = "had failures" if record.outcome == "failed" else record.outcome
    return f"Run {outcome}: {', '.join(figures)} ({counted(len(sources), 'source')}, {_duration(record.seconds or 0)})."


def _news(health: SourceHealth) -> Iterator[str]:
    if health.degraded:
        yield f"degraded, {_short_list(health.degraded, most=2)}"
    if health.failed:
        yield f"{len(health.failed):,} failed ({_short_list(health.failed)})"
    elif len(health.errors) > len(health.held):
        yield f"{counted(len(health.errors), 'error')} ({_cut(health.errors[0].partition('. ')[0], CAUSE_CHARS)})"
    if health.partial:
        targets = [line.partition(": ")[0] for line in health.partial]
        yield f"{len(targets):,} cut short ({_short_list(targets)})"
    if health.held:
        yield f"{len(health.held):,} shrank, not yet closed ({_short_list(health.held)})"
    if health.gone:
        yield f"{len(health.gone):,} gone ({_short_list(health.gone)})"
    if health.emptied:
        yield f"{len(health.emptied):,} emptied ({_short_list(health.emptied)})"


def _short_list(names: Sequence[str], most: int = MOST_NAMES) -> str:
    return some([_cut(name, 80) for name in names], most)


def _cut(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def _duration(seconds: float) -> str:
    """Format a number of seconds for a reader.

    >>> _duration(41.6), _duration(4000)
    ('42 s', '67 min')
    """
    return f"{seconds:.0f} s" if seconds < 120 else f"{seconds / 60:,.0f} min"
