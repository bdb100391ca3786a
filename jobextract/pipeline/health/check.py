"""`sources --check`: a source's own download, ended at its first reply, into a folder that is thrown away."""

from collections.abc import Sequence
from tempfile import TemporaryDirectory
from typing import Any

from msgspec.structs import replace

from jobextract.download.quota import Quota, QuotaSpent
from jobextract.download.recorder import Recorder
from jobextract.download.request import Response
from jobextract.download.secrets import Secrets
from jobextract.download.targets import cause_of
from jobextract.download.threads import run_all
from jobextract.pipeline.config import FILE, Config
from jobextract.pipeline.run import configured_downloads
from jobextract.pipeline.run_record import read_baseline
from jobextract.source import Json, NetworkSettings, Source
from jobextract.source.board import BoardSource
from jobextract.source.employer import EmployerSource
from jobextract.util.errors import UsageError
from jobextract.util.wording import counted
from jobextract.workspace.raw import RawFile, RawStore
from jobextract.workspace.store import Store

TIMEOUT = 20.0

Verdict = tuple[bool | None, str]  # None: no request was made


class _Answered(BaseException):
    """Passes the `except Exception` of any source."""


class _Probe(Recorder):
    @classmethod
    def instead_of(cls, http: Recorder) -> Recorder:
        return cls(http.source, http.target, http.transport, http._archive)

    def _request(self, *request: Any, **options: Any) -> Response:
        response = super()._request(*request, **options)
        if not 200 <= response.status < 300:  # the source expects this status, and decides what it means
            return response
        offered = self.offered()
        raise _Answered("answers" if offered is None else f"answers, with {counted(offered, 'ad')} on its first page")

    def save_file(self, url: str, *_: Any, **options: Any) -> RawFile:
        self.transport.request("HEAD", url, headers=options.get("headers", {}), accept=[405, 501])
        raise _Answered("answers")


def check_sources(config: Config) -> list[Json]:
    if not config.sources:
        raise UsageError(f"{config.store.url(FILE)} lists no sources to check. Add one with `jobextract add URL`.")
    downloads, unusable = configured_downloads(config, {})
    verdicts: dict[str, Verdict] = {name: (False, problem) for name, problem in unusable.items()}
    baseline = read_baseline(config.store).sources

    def check(source: Source, targets: Sequence[str]) -> None:
        listed = baseline[source.name].listed if source.name in baseline else {}
        try:
            ok, detail = _check(config.store, source, _smallest(source, targets, listed))
        except (Exception, SystemExit) as error:
            ok, detail = False, cause_of(source, error)
        verdicts[source.name] = ok, Secrets(source.secrets.values()).text(detail)

    run_all(lambda download: check(*download), downloads, len(downloads))
    return [{"name": name, "ok": verdicts[name][0], "detail": verdicts[name][1]} for name in config.sources]


def _smallest(source: Source, targets: Sequence[str], listed: dict[str, int]) -> str:
    """The target that had the fewest ads, but some; else the first."""
    if isinstance(source, EmployerSource):
        targets = [source.board(target) or target for target in targets]
    return min(targets, key=lambda target: listed.get(target) or float("inf"))


def _check(store: Store, source: Source, target: str) -> Verdict:
    if type(source).download is Source.download:
        return _check_crawl(source)
    if isinstance(source, BoardSource) and source.quota and all(map(source.secrets.get, source.secret_names)):
        try:
            Quota(
                store, source.name, source.base_url, {**source.quota, **getattr(source.settings, "quota", {})}
            ).spend()
        except QuotaSpent as spent:
            return None, str(spent)
    if isinstance(source, EmployerSource):  # that would be a request more
        source.ask_employer = lambda *_, **__: {}  # type: ignore[method-assign]
    if isinstance(source.settings, NetworkSettings):
        source.settings = replace(source.settings, retries=0, timeout=min(source.settings.timeout or TIMEOUT, TIMEOUT))
    download = source.download  # through `fetch`, where a source may prepare itself
    source.download = lambda http, target: download(_Probe.instead_of(http), target)  # type: ignore[method-assign]
    with TemporaryDirectory() as folder:
        try:
            problems = source.fetch(RawStore(Store(folder), source.name), [target]).problems
        except _Answered as answered:
            return True, f"{target} {answered}"
    return False, problems[0] if problems else f"{target} gave no page. Check the target."


def _check_crawl(source: Source) -> Verdict:
    from jobextract.sources.commoncrawl import CrawlSettings
    from jobextract.sources.commoncrawl.index import Index

    if not isinstance(source.settings, CrawlSettings):
        return None, "it makes no requests of its own"
    with Index(replace(source.settings, crawls="latest", retries=0)) as index:
        return True, f"answers; the latest crawl is {index.crawls()[0]}"
