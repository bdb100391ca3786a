"""What a transport is told: its manners, and the options of one request."""

from collections.abc import Callable, Collection, Mapping
from contextlib import AbstractContextManager
from typing import Any, BinaryIO, Literal, TypedDict

from msgspec import Struct

from jobextract.source import NetworkSettings, Reply, Source

Redirects = Literal["any", "host", "none"]
Sink = Callable[[], AbstractContextManager[BinaryIO]]  # opens an empty file, anew for each try


class Options(TypedDict, total=False):
    params: Mapping[str, Any]  # the query; a list repeats its key, and None leaves it out
    json: Any  # a JSON body
    data: Mapping[str, str] | bytes  # a form, or a body as it is
    headers: Mapping[str, str]
    auth: tuple[str, str] | None  # user and password, for basic authentication
    accept: Collection[int]  # statuses besides 2xx that are answers, not failures
    redirects: Redirects  # which to follow
    robots: bool  # whether robots.txt governs this request
    byte_range: tuple[int, int]  # offset and length; the reply is shorter only at the file's end
    verify: Callable[["Response"], object]  # raises `Garbled` to have the request tried again


class Response(Reply, kw_only=True):
    """A reply as it arrives. `url` is the last of any redirects."""

    headers: dict[str, str] = {}  # names in lower case


class Policy(Struct, kw_only=True, frozen=True):
    delay: float = 1.0  # seconds between the starts of two requests to one host
    connections: int = 1  # to one host at a time
    vendor: str | None = None  # all hosts count as this one
    retries: int = 3
    backoff: float = 1.0  # the first wait before a retry; each later one is twice as long
    timeout: float = 60.0  # of silence
    robots: bool = False
    redirects: Redirects = "any"
    proxy: str | None = None
    contact: str | None = None

    @classmethod
    def of(cls, source: Source) -> "Policy":
        settings = source.settings if isinstance(source.settings, NetworkSettings) else NetworkSettings()
        delay = source.default_delay if settings.delay is None else settings.delay
        usual = cls()
        return cls(
            delay=delay,
            vendor=source.vendor,
            retries=usual.retries if settings.retries is None else settings.retries,
            backoff=max(delay, usual.backoff if settings.delay is None else 0.01),
            timeout=settings.timeout or usual.timeout,
            robots=not source.is_api,
            redirects="host" if source.is_api else "any",
            proxy=settings.proxy,
            contact=settings.contact,
        )
