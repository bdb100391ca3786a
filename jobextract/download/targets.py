"""Downloads a source's targets, each by itself."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import msgspec

from jobextract.download.archive import Archive
from jobextract.download.failures import Stopped
from jobextract.download.recorder import Recorder
from jobextract.download.request import Policy
from jobextract.download.threads import run_all
from jobextract.download.transport import Transport
from jobextract.schema.contracts import Downloader
from jobextract.schema.reply import ListingSummary
from jobextract.util.errors import JobextractError, MachineError, describe_fault
from jobextract.util.progress import log, progress_bar
from jobextract.util.wording import some
from jobextract.workspace.raw import DownloadReport, RawStore

PARALLEL_TARGETS = 8  # each host still gets one request at a time


def download_targets(
    source: Downloader, raw: RawStore, targets: Sequence[str], recorder: type[Recorder] = Recorder
) -> DownloadReport:
    """Call `source.download` for each target. Only a full disk or Ctrl-C ends it early, and what arrived is kept."""
    targets = list(dict.fromkeys(targets))
    one_host = source.vendor or (source.default_base_url and "{" not in source.default_base_url)
    workers = 1 if one_host else max(1, min(PARALLEL_TARGETS, len(targets)))
    problems: dict[str, list[str]] = {target: [] for target in targets}
    stopped: dict[str, list[str]] = defaultdict(list)

    with (
        Archive(raw, getattr(source.settings, "reread_days", None)) as archive,
        Transport(Policy.of(source), named_addresses(source, targets), source.secrets.values()) as transport,
        progress_bar(f"download {source.name}", len(targets), "target") as advance,
    ):

        def download(target: str) -> None:
            http = recorder(source, target, transport, archive)
            error = _attempt(source, http, target)
            verdict = http.finish(failed=error is not None)
            archive.report.targets.append(http.target)
            if http.is_still_gone():
                archive.report.gone.append(http.target)
                advance(1)
                return
            if isinstance(error, Stopped):
                stopped[str(error)].append(http.target)
            elif error:
                cause = transport.secrets.text(cause_of(source, error))
                problems[target].append(f"{http.target}: {cause} {verdict}".strip())
            elif verdict:
                problems[target].append(f"{http.target}: {verdict}")
                archive.report.held.append(http.target)
            if http.missing:
                names, cause = transport.secrets.text(some(list(http.missing))), next(iter(http.missing.values()))
                problems[target].append(f"{http.target}: no details for {names}. {cause}")
            if http.partial_because:
                archive.report.partial.append(f"{http.target}: {http.partial_because}")
                log.warning("%s %s: the listing is partial: %s", source.name, http.target, http.partial_because)
            if not error and (offered := http.offered()) is not None:
                archive.report.listed[http.target] = offered
            if error or http.missing:
                archive.report.failed.append(http.target)
            advance(1)

        run_all(download, targets, workers)

    if gone := archive.report.gone:
        log.warning("%s: not found for several runs, and so no longer a failure: %s", source.name, some(gone))
    archive.report.problems += [line for lines in problems.values() for line in lines]
    archive.report.problems += [f"{some(names)}: {cause}" for cause, names in stopped.items()]
    return archive.report


def unfollow(raw: RawStore, targets: Sequence[str]) -> None:
    """Record that these targets have left the nightly run, so that their ads stop counting as open."""
    with Archive(raw) as archive:
        for target in targets:
            archive.write_summary(target, ListingSummary(False, [], unfollowed=True))


def named_addresses(source: Downloader, targets: Sequence[str]) -> Iterator[str]:
    """Yield the targets and the `*_url` settings. Since the user typed them, they may be private addresses."""
    urls = [value for name, value in msgspec.structs.asdict(source.settings).items() if name.endswith("_url") and value]
    for target in targets:
        yield target
        yield from (url.replace("{target}", target) for url in urls if "{target}" in url)
    yield from urls


def _attempt(source: Downloader, http: Recorder, target: str) -> Exception | None:
    try:
        source.download(http, target)
        http.settle_gone_ads()
    except (OSError, MachineError):  # of the workspace: the network's have become DownloadErrors
        raise
    except Exception as error:
        return error
    return None


def cause_of(source: Downloader, error: BaseException) -> str:
    if isinstance(error, JobextractError):
        return str(error)
    what = describe_fault(error)
    return f"the {source.name} source could not follow the replies ({what}). If it lasts, the service has changed."
