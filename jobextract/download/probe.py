"""One request that shows whether a source's service still answers as expected."""

from collections.abc import Callable, Collection
from tempfile import TemporaryDirectory

from jobextract.download.archive import Archive
from jobextract.download.recorder import Recorder
from jobextract.download.request import Policy, Response
from jobextract.download.targets import named_addresses
from jobextract.download.transport import Transport
from jobextract.source import Reply, Source
from jobextract.source.employer import EmployerSource
from jobextract.workspace.raw import RawStore
from jobextract.workspace.store import Store


class _Answered(BaseException):
    """Ends the download, passing a source's own `except Exception`."""


class _FirstRequest(Recorder):
    def _checked(self, response: Response, expect: Callable[[Reply], object] | None) -> Collection[str | int]:
        raise _Answered(len(super()._checked(response, expect)))


def probe(source: Source, target: str) -> int | None:
    """Run a download up to its first reply, keep nothing, and return the number of ads that the reply lists.

    Raises `DownloadError` as the download would. None if the source asks no service in this way.
    """
    if type(source).download is Source.download:
        return None
    if isinstance(source, EmployerSource):
        target = source.board(target) or target
    with (
        TemporaryDirectory() as folder,
        Archive(RawStore(Store(folder), source.name)) as archive,
        Transport(Policy.of(source), named_addresses(source, [target]), source.secrets.values()) as transport,
    ):
        try:
            source.download(_FirstRequest(source, target, transport, archive), target)
        except _Answered as answered:
            return int(answered.args[0])
    return None
