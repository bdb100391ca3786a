"""Keeps requests off private addresses that the user did not name, and hands each socket to its deadline.

The address that is checked is the one connected to, so a name that resolves anew cannot slip through.
"""

import ipaddress
import socket
import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from math import inf
from typing import Any, ClassVar

from requests import PreparedRequest, Response
from requests.adapters import HTTPAdapter
from requests.utils import select_proxy
from urllib3 import PoolManager
from urllib3.exceptions import ConnectTimeoutError, LocationParseError, NameResolutionError
from urllib3.util import parse_url

from jobextract.download.deadline import current_deadline
from jobextract.download.failures import NotAllowed

PORTS = {"http": 80, "https": 443}
RESOLVER_TRUSTED_FOR = 3600  # seconds after it has found a name

_UNKNOWN_NAME = (socket.EAI_NONAME, getattr(socket, "EAI_NODATA", socket.EAI_NONAME))
_NAT64 = ipaddress.ip_network("64:ff9b::/96")


def is_public(address: str) -> bool:
    """Return True if the IP address is one of the public internet.

    >>> [is_public(address) for address in ("93.184.216.34", "10.1.2.3", "::ffff:127.0.0.1")]
    [True, False, False]
    """
    ip = ipaddress.ip_address(address)
    if isinstance(ip, ipaddress.IPv6Address):
        if ip.is_site_local:
            return False
        translated = ipaddress.IPv4Address(ip.packed[-4:]) if ip in _NAT64 else None
        ip = ip.ipv4_mapped or ip.sixtofour or translated or ip
    return ip.is_global and not ip.is_multicast and not ip.is_reserved


def host_and_port(url: str) -> tuple[str, int]:
    """Return the host and port of a URL, parsed as urllib3 will parse them."""
    parts = parse_url(url)
    return (parts.host or "").strip("[]").rstrip("."), parts.port or PORTS.get(parts.scheme or "", 0)


def is_unknown_name(error: BaseException | None) -> bool:
    """Return True if the error stems from a host name that does not exist.

    A machine that is offline may say that of every name, so it counts only if another was found lately.
    """
    while error and not isinstance(error, socket.gaierror):
        error = error.__cause__ or error.__context__
    is_online = time.monotonic() - Guard.name_found_at < RESOLVER_TRUSTED_FOR
    return isinstance(error, socket.gaierror) and error.errno in _UNKNOWN_NAME and is_online


class Guard:
    name_found_at: ClassVar[float] = -inf  # by any source of this process

    def __init__(self, named: Iterable[str]) -> None:
        """Allow the private addresses among `named`, the URLs that the user typed, with or without a scheme."""
        self.named: set[tuple[str, int]] = set()
        for url in named:
            with suppress(LocationParseError):
                host, port = host_and_port(url if "://" in url else f"https://{url}")
                self.named |= {(host, each) for each in (PORTS.values() if port in PORTS.values() else [port])}

    def resolve(self, host: str, port: int) -> list[str]:
        """Return the host's IP addresses. Raise `NotAllowed` if one is private and the host was not named."""
        host = host.strip("[]")
        found = [str(info[4][0]) for info in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)]
        if "." in host and host not in found:  # not localhost, and no IP address
            Guard.name_found_at = time.monotonic()
        if (host.rstrip("."), port) not in self.named and not all(map(is_public, found)):
            raise NotAllowed(
                f"{host}:{port} is a private address, so it was not asked. To allow it, name it as a target or as "
                "base_url."
            )
        return found


class GuardedAdapter(HTTPAdapter):
    def __init__(self, guard: Guard) -> None:
        self.guard = guard
        self._adding_proxy = threading.Lock()
        super().__init__(pool_connections=32, pool_maxsize=32)

    def init_poolmanager(self, *args: Any, **options: Any) -> None:
        super().init_poolmanager(*args, **options)
        _hook_connections(self.poolmanager, self.guard)

    def proxy_manager_for(self, proxy: str, **options: Any) -> Any:
        with self._adding_proxy:
            if proxy not in self.proxy_manager:  # the user named the proxy, so it needs no guard
                _hook_connections(super().proxy_manager_for(proxy, **options), None)
            return self.proxy_manager[proxy]

    def send(self, request: PreparedRequest, *args: Any, **options: Any) -> Response:
        if select_proxy(request.url or "", options.get("proxies")):  # the proxy connects, so we can only look first
            with suppress(socket.gaierror):
                self.guard.resolve(*host_and_port(request.url or ""))
        return super().send(request, *args, **options)


def _hook_connections(manager: PoolManager, guard: Guard | None) -> None:
    manager.pool_classes_by_scheme = {
        scheme: type(pool.__name__, (pool,), {"ConnectionCls": _hooked(pool.ConnectionCls, guard)})  # type: ignore[attr-defined]
        for scheme, pool in manager.pool_classes_by_scheme.items()
    }


def _hooked(base: Any, guard: Guard | None) -> type:
    """Subclass a urllib3 connection. No public hook lies between resolving a name and TLS, so this uses private ones.

    test_transport.py fails if `_new_conn` or `_dns_host` stops working this way.
    """

    def connect_checked(self: Any, guard: Guard) -> Any:
        name = self._dns_host
        try:
            *first, last = guard.resolve(name, self.port)
        except (socket.gaierror, UnicodeError) as error:
            raise NameResolutionError(self.host, self, socket.gaierror(str(error))) from error
        try:
            for self._dns_host in first:
                with suppress(ConnectTimeoutError):  # also the base of a refused connection
                    return base._new_conn(self)
            self._dns_host = last
            return base._new_conn(self)
        finally:
            self._dns_host = name  # the certificate is checked against this

    def new_conn(self: Any) -> Any:
        connected = connect_checked(self, guard) if guard else base._new_conn(self)
        current_deadline.get().watch(connected)
        return connected

    def request(self: Any, *args: Any, **options: Any) -> None:
        if self.sock:  # kept alive from an earlier request
            current_deadline.get().watch(self.sock)
        base.request(self, *args, **options)

    return type(base.__name__, (base,), {"_new_conn": new_conn, "request": request})
