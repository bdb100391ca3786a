"""Checks access: a caller needs a key or, where there are no keys, must address this machine as localhost."""

import base64
import ipaddress
import re
import time
from collections.abc import Sequence
from contextlib import suppress

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from jobextract.outputs.serve.api_keys import VARIABLE, Key, UsageLog, find_key
from jobextract.outputs.serve.replies import ApiError

_API_DOCS = re.compile(r"/docs|/openapi\.json|/static-offline-docs/[\w.-]+")  # they hold no data
_HEADERS = {"X-Content-Type-Options": "nosniff", "X-Frame-Options": "DENY", "Referrer-Policy": "no-referrer"}
# The dashboard's data are scripts, which any site could otherwise load into its own page.
_OWN_PAGES_ONLY = {"Cross-Origin-Resource-Policy": "same-origin"}


def is_loopback(host: str) -> bool:
    """Return True if the host name or address means this machine only.

    >>> [is_loopback(host) for host in ("localhost", "127.0.0.1", "::1", "0.0.0.0", "", "localhost.example.com")]
    [True, True, True, False, False, False]
    """
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


class Guard:
    def __init__(self, app: ASGIApp, keys: Sequence[Key], usage: UsageLog | None) -> None:
        self.app, self.keys, self.usage = app, keys, usage

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        if scope["method"] == "HEAD":  # as monitors ask. uvicorn drops the body, going by its own scope
            scope = {**scope, "method": "GET"}
        headers = Headers(scope=scope)
        key = find_key(self.keys, _secret(headers))
        api_error = self._denial(scope["path"], headers, key)
        added = _HEADERS | _OWN_PAGES_ONLY
        if key:
            added |= {"X-RateLimit-Limit": str(key.per_minute), "X-RateLimit-Remaining": str(key.remaining)}
        status = 500

        async def send_with_headers(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                MutableHeaders(scope=message).update(added)
            await send(message)

        try:
            await (api_error.reply() if api_error else self.app)(scope, receive, send_with_headers)
        finally:
            if key and self.usage:  # the route's pattern and not the caller's address, which might hold a key
                self.usage.write(key.name, getattr(scope.get("route"), "path", None), status)

    def _denial(self, path: str, headers: Headers, key: Key | None) -> ApiError | None:
        if key:
            if wait := key.spend(time.monotonic()):
                message = f"This key may make {key.per_minute} requests a minute. Try again in {wait} s."
                return ApiError("rate_limited", message, headers={"Retry-After": str(wait)})
        elif self.keys:
            if not _API_DOCS.fullmatch(path):
                message = "Send a valid key in the X-API-Key header. In a browser, give it as the password."
                return ApiError("unauthorized", message, headers={"WWW-Authenticate": 'Basic realm="jobextract"'})
        # A web page can point its own name at 127.0.0.1, and would then be allowed to read the replies.
        elif not is_loopback(re.sub(r":\d*$", "", headers.get("host", "")).strip("[]")):
            return ApiError("foreign_host", f"Ask for localhost or 127.0.0.1. To serve another name, set {VARIABLE}.")
        return None


def _secret(headers: Headers) -> str:
    scheme, _, value = headers.get("authorization", "").partition(" ")
    if "x-api-key" in headers:
        return headers["x-api-key"]
    if scheme.lower() == "basic":
        with suppress(ValueError):
            return base64.b64decode(value).decode().partition(":")[2]
    return value.strip() if scheme.lower() == "bearer" else ""
