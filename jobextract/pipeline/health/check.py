"""`sources --check`: asking each configured source whether it answers."""

from collections.abc import Sequence

from jobextract.download.secrets import Secrets
from jobextract.download.targets import cause_of
from jobextract.download.threads import run_all
from jobextract.pipeline.config import FILE, Config
from jobextract.pipeline.run import configured_downloads
from jobextract.pipeline.run_record import read_baseline
from jobextract.source import Json, Source
from jobextract.source.base import CheckResult
from jobextract.source.employer import EmployerSource
from jobextract.util.errors import UsageError


def check_sources(config: Config) -> list[Json]:
    if not config.sources:
        raise UsageError(f"{config.store.url(FILE)} lists no sources to check. Add one with `jobextract add URL`.")
    downloads, unusable = configured_downloads(config, {})
    verdicts: dict[str, CheckResult] = {name: (False, problem) for name, problem in unusable.items()}
    baseline = read_baseline(config.store).sources

    def check(source: Source, targets: Sequence[str]) -> None:
        listed = baseline[source.name].listed if source.name in baseline else {}
        try:
            ok, detail = source.check(config.store, _smallest(source, targets, listed))
        except (Exception, SystemExit) as error:
            ok, detail = False, cause_of(source, error)
        verdicts[source.name] = ok, Secrets(source.secrets.values()).text(detail)

    run_all(lambda download: check(*download), downloads, len(downloads))
    return [{"name": name, "ok": verdicts[name][0], "detail": verdicts[name][1]} for name in config.sources]


def _smallest(source: Source, targets: Sequence[str], listed: dict[str, int]) -> str:
    """Return the target that had the fewest ads but some, else the first."""
    if isinstance(source, EmployerSource):
        targets = [source.board(target) or target for target in targets]
    return min(targets, key=lambda target: listed.get(target) or float("inf"))
