"""`sources --check`: asks each configured source whether it answers, or tries every source on a known target."""

from collections.abc import Sequence

from jobextract.download.secrets import Secrets
from jobextract.download.targets import cause_of
from jobextract.download.threads import run_all
from jobextract.pipeline.config import FILE, Config
from jobextract.pipeline.run import configured_downloads, downloader
from jobextract.pipeline.run_record import read_baseline
from jobextract.source import Json, Source
from jobextract.source.base import CheckResult
from jobextract.source.board import BoardSource
from jobextract.source.employer import EmployerSource
from jobextract.source.registry import source_class, source_names
from jobextract.util.errors import JobextractError, UsageError

SAMPLE_ADS = 10


def check_sources(config: Config) -> list[Json]:
    if not config.sources:
        raise UsageError(f"{config.store.url(FILE)} lists no sources to check. Add one with `jobextract add URL`.")
    downloads, unusable = configured_downloads(config, {})
    verdicts: dict[str, CheckResult] = {name: (False, problem) for name, problem in unusable.items()}
    baseline = read_baseline(config.store).sources

    def check(source: Source, targets: Sequence[str]) -> None:
        listed = baseline[source.name].listed if source.name in baseline else {}
        verdicts[source.name] = _verdict(config, source, _smallest(source, targets, listed))

    run_all(lambda download: check(*download), downloads, len(downloads))
    return [{"name": name, "ok": verdicts[name][0], "detail": verdicts[name][1]} for name in config.sources]


def try_all_sources(config: Config) -> list[Json]:
    """Fetch and read a sample of each source's `known_target`, with the workspace's settings and keys."""
    names, verdicts = source_names(), dict[str, CheckResult]()

    def attempt(name: str) -> None:
        try:
            verdicts[name] = _tried(config, name)
        except JobextractError as error:
            verdicts[name] = False, str(error)

    run_all(attempt, names, len(names))
    return [{"name": name, "ok": verdicts[name][0], "detail": verdicts[name][1]} for name in names]


def _tried(config: Config, name: str) -> CheckResult:
    kind = source_class(name)
    if not kind.known_target:
        return None, "it has no known target"
    small = {"max_ads": SAMPLE_ADS} if "max_ads" in kind.settings_type.__struct_fields__ else {}
    source, [target] = downloader(config, name, [kind.known_target], small)
    if isinstance(source, BoardSource) and (
        missing := [key for key in kind.secret_names if not source.secrets.get(key)]
    ):
        return None, f"it needs {' and '.join(missing)}"
    source.is_sampling = True
    return _verdict(config, source, target)


def _verdict(config: Config, source: Source, target: str) -> CheckResult:
    try:
        ok, detail = source.check(config.store, target)
    except (Exception, SystemExit) as error:
        ok, detail = False, cause_of(source, error)
    return ok, Secrets(source.secrets.values()).text(detail)


def _smallest(source: Source, targets: Sequence[str], listed: dict[str, int]) -> str:
    """Return the target that had the fewest ads but some, else the first."""
    if isinstance(source, EmployerSource):
        targets = [source.board(target) or target for target in targets]
    return min(targets, key=lambda target: listed.get(target) or float("inf"))
