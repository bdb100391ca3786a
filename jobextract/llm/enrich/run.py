"""Runs `enrich`, on its own and as part of the nightly run."""

from collections.abc import Iterator
from contextlib import AbstractContextManager
from itertools import islice
from typing import Any

from jobextract.llm.endpoint import Endpoint, most_tokens, prompt_bytes
from jobextract.llm.enrich.calls import CallRunner
from jobextract.llm.enrich.pages import SOURCE, PageWork
from jobextract.llm.enrich.work import ATTEMPTS, AdWork, Work
from jobextract.llm.settings import ModelSettings, model_key, model_settings
from jobextract.pipeline.config import Config
from jobextract.pipeline.run import Run
from jobextract.source import Json
from jobextract.util.errors import JobextractError
from jobextract.util.progress import log
from jobextract.workspace.answers import answer_files
from jobextract.workspace.store import Store
from jobextract.workspace.tables import require_tables

NIGHTLY_LIMIT = 1000  # calls, unless the user has set a cap
BYTES_A_TOKEN = 3.8
USUAL_ANSWER = 600  # tokens


def enrich(
    store: Store, running: AbstractContextManager[Run], *, dry_run: bool = False, retry: bool = False, **options: Any
) -> Json:
    """Ask the model about the ads that lack an answer, within `running`, which a dry run never enters.

    `options` are the settings of `[enrich]`. With `retry`, texts that failed three times are asked again.
    """
    config = Config(store)
    settings = model_settings(config, options, need_endpoint=not dry_run)
    require_tables(store)
    if dry_run:
        return _estimate(config, settings, retry)
    with running as run:
        run.merge()
        return _enrich(run, settings, retry) | {"problems": run.report.problems}


def nightly(run: Run) -> int | None:
    """Enrich after the run's merge, and return the backlog. A failure is reported, never raised."""
    try:
        settings = model_settings(run.config, {})
        if not settings.nightly:
            return None
        if settings.limit is None and settings.max_cost is None:
            settings.limit = NIGHTLY_LIMIT
        report = _enrich(run, settings, retry=False)
    except Exception as error:
        cause = str(error) if isinstance(error, JobextractError | OSError) else type(error).__name__
        run.fail(f"enrich: {cause}")
        return None
    log.info("enrich: %s calls, %s jobs answered", f"{report['calls']:,}", f"{report['ads']['answered']:,}")
    return sum(report[kind]["waiting"] for kind in ("pages", "ads") if kind in report)


def _works(config: Config, settings: ModelSettings, retry: bool) -> Iterator[Work]:
    """Yield the kinds of work, pages first, so that their ads are enriched too."""
    if settings.pages:
        yield PageWork(config, settings, retry)
    yield AdWork(config.store, settings, retry)


def _enrich(run: Run, settings: ModelSettings, retry: bool) -> Json:
    report: Json = {"model": settings.model}
    with Endpoint(settings, model_key(run.config, settings)) as endpoint:
        runner = CallRunner(endpoint)
        for work in _works(run.config, settings, retry):
            calls = runner.calls
            runner.work_through(work)
            report[work.kind] = work.accounts()
            if work.kind == "pages" and answer_files(run.store, "pages"):
                source = run.config.source(SOURCE)
                run.download(source, source.default_targets)
            if work.kind == "pages" or runner.calls > calls:
                _merge_again(run)
    if runner.problem:
        run.fail(f"enrich: {runner.problem}")
    elif runner.failed:
        [(cause, _)] = runner.failed.most_common(1)
        failed = f"{runner.failed.total():,} of {runner.calls:,} calls failed. {cause} A text gets {ATTEMPTS} attempts."
        if runner.failed.total() == runner.calls:
            run.fail(f"enrich: {failed}")
        else:
            log.warning("%s", failed)
    dropped: dict[str, dict[str, int]] = {}
    for (field, reason), count in runner.dropped.most_common():
        dropped.setdefault(field, {})[reason] = count
    return report | {
        "calls": runner.calls,
        "failed": dict(runner.failed),
        "input_tokens": endpoint.budget.used.input,
        "output_tokens": endpoint.budget.used.output,
        "cost": endpoint.budget.spent,
        "verified": dict(runner.verified),
        "dropped": dropped,
        "stopped": runner.stopped,
    }


def _merge_again(run: Run) -> None:
    """Merge the new answers in, but keep the first merge's figures in the report, for the health record."""
    again = Run(run.store, run.config, run.workers, run.joins)
    again.report.problems = list(run.report.problems)  # told already
    again.merge()
    run.report.tables, run.report.merged = again.report.tables, run.report.merged or again.report.merged
    run.report.problems[:] = again.report.problems


def _estimate(config: Config, settings: ModelSettings, retry: bool) -> Json:
    report: Json = {"model": settings.model or None, "dry_run": True}
    calls = sent = most = 0
    for work in _works(config, settings, retry):
        questions = work.questions()
        for question in islice(questions, None if settings.limit is None else settings.limit - calls):
            messages = work.prompt.messages(question.data)
            calls += 1
            sent += prompt_bytes(messages)
            most += most_tokens(messages, work.prompt.schema, settings).input
        for _ in questions:
            pass
        report[work.kind] = work.accounts()
    usual = round(sent / BYTES_A_TOKEN), calls * min(USUAL_ANSWER, settings.max_tokens)
    highest = settings.cost(most, calls * settings.max_tokens)
    return report | {
        "calls": calls,
        "input_tokens": usual[0],
        "output_tokens": usual[1],
        "cost": settings.cost(*usual),
        "highest_cost": highest if highest is None or settings.max_cost is None else min(highest, settings.max_cost),
        "problems": [],
    }
