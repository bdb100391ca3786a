"""Ends a download at its first reply, which is enough to show that a source answers."""

from typing import Any

from jobextract.download.recorder import Recorder
from jobextract.download.request import Response
from jobextract.util.wording import counted
from jobextract.workspace.raw import RawFile


class Answered(BaseException):
    """Ends a probe. It passes the `except Exception` of any source."""


class Probe(Recorder):
    """A recorder that raises `Answered` at the first successful reply."""

    def _request(self, *request: Any, **options: Any) -> Response:
        response = super()._request(*request, **options)
        if not 200 <= response.status < 300:  # the source expects this status, and decides what it means
            return response
        offered = self.offered()
        raise Answered("answers" if offered is None else f"answers, with {counted(offered, 'ad')} on its first page")

    def save_file(self, url: str, *_: Any, **options: Any) -> RawFile:
        self.transport.request("HEAD", url, headers=options.get("headers", {}), accept=[405, 501])
        raise Answered("answers")
