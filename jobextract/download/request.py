"""Defines a transport's policy, the options of one request, and its response."""

from collections.abc import Callable, Collection, Mapping
from contextlib import AbstractContextManager
from typing import Any, BinaryIO, Literal, TypedDict

from msgspec import Struct
from msgspec.structs import replace

from jobextract.download.quota import Quota
from jobextract.schema import NetworkSettings, Reply
from jobextract.schema.contracts import Downloader

TRANSIENT_STATUSES = frozenset({408, 429, 500, 502, 503, 504, 509, 520, 521, 522, 523, 524})

Redirects = Literal["any", "host", "none"]
Sink = Callable[[], AbstractContextManager[BinaryIO]]  # opens an empty file, anew for each try


class Options(TypedDict, total=False):
    params: Mapping[str, Any]  # the query; a list repeats its key, and None leaves it out
    json: Any  # a JSON body
    data: Mapping[str, str] | bytes  # a form, or a body as it is
    headers: Mapping[str, str]
    auth: tuple[str, str] | None  # user and password, for basic authentication
    accept: Collection[int]  # statuses besides 2xx that are answers, not failures
    redirects: Redirects  # which redirects to follow
    robots: bool  # whether robots.txt governs this request
    may_be_barred: bool  # a 403 may concern this address alone, so it does not count against the host
    retries: int  # instead of the policy's
    retry_lost: bool  # False: do not try again without a whole reply, as when each try is billed
    quota: Quota  # the caller has spent one call of it; each retry spends another
    byte_range: tuple[int, int]  # offset and length; the reply is shorter only at the file's end
    verify: Callable[["Response"], object]  # raises `Garbled` to have the request tried again


class Response(Reply, kw_only=True):
    """A reply as it arrives. `url` is the last of any redirects."""

    headers: dict[str, str] = {}  # names in lower case


class Policy(Struct, kw_only=True, frozen=True):
    delay: float = 1.0  # seconds between the starts of two requests to one host
    connections: int = 1  # open to one host at a time
    vendor: str | None = None  # all hosts count as this one
    retries: int = 3
    backoff: float = 1.0  # the first wait before a retry; each later one is twice as long
    retry_statuses: frozenset[int] = TRANSIENT_STATUSES
    throttle_statuses: frozenset[int] = frozenset({429})  # mean "too frequent": every connection waits and slows down
    hints: Mapping[int, str] = {}  # what to tell the user about a status, in place of the usual hint
    timeout: float = 60.0  # seconds of silence before a try fails
    robots: bool = False
    redirects: Redirects = "any"
    proxy: str | None = None
    contact: str | None = None

    @classmethod
    def of(cls, source: Downloader) -> "Policy":
        policy = cls(
            delay=source.default_delay,
            vendor=source.vendor,
            backoff=max(1.0, source.default_delay),
            hints=source.status_hints,
            robots=source.reads_pages or not source.is_api,
            redirects="host" if source.is_api else "any",
        )
        return policy.with_settings(source.settings) if isinstance(source.settings, NetworkSettings) else policy

    def with_settings(self, settings: NetworkSettings) -> "Policy":
        return replace(
            self,
            delay=self.delay if settings.delay is None else settings.delay,
            backoff=self.backoff if settings.backoff is None else settings.backoff,
            retries=self.retries if settings.retries is None else settings.retries,
            timeout=settings.timeout or self.timeout,
            proxy=settings.proxy,
            contact=settings.contact,
        )
