"""Creates the application, and listens for requests."""

import errno
import socket
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import version
from typing import Any

import uvicorn
from fastapi import FastAPI
from fastapi.middleware.gzip import GZipMiddleware
from fastapi_offline import FastAPIOffline

from jobextract.outputs.serve import dashboard, routes, tokens
from jobextract.outputs.serve.api_keys import HOW, VARIABLE, UsageLog, read_keys
from jobextract.outputs.serve.graph import endpoint
from jobextract.outputs.serve.guard import ADDRESS_BYTES, Credentials, Guard, is_loopback
from jobextract.outputs.serve.options import ServeOptions
from jobextract.outputs.serve.replies import describe_replies, explain_errors
from jobextract.outputs.serve.snapshot import Snapshots
from jobextract.pipeline.config import Config
from jobextract.schema import Json
from jobextract.util.errors import JobextractError, UsageError
from jobextract.util.progress import log
from jobextract.workspace.store import Store


def run(store: Store, status: Callable[[], Json], options: ServeOptions) -> None:
    host = options.host
    credentials = credentials_for(store, host)
    with _listen(host, options.port) as listener:
        app = create_app(store, status, credentials, options)
        address = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
        log.info("Dashboard: %s/\nAPI docs:  %s/docs\nStop with Ctrl-C.", address, address)
        with suppress(KeyboardInterrupt):
            http_server(app, log_level="error").run([listener])


def http_server(app: FastAPI, **logging: Any) -> uvicorn.Server:
    config = uvicorn.Config(
        app,
        access_log=False,  # an address may hold a key that someone pasted into it
        server_header=False,
        ws="none",
        http="h11",
        # h11 hangs up past 16 KB, but only if a request happens to arrive in parts. `Guard` has the real limit.
        h11_max_incomplete_event_size=16 * ADDRESS_BYTES,
        **logging,
    )
    return uvicorn.Server(config)


def credentials_for(store: Store, host: str) -> Credentials:
    """Return the keys and tokens that callers may send. Raise if there are none and the host is not loopback."""
    secret = Config(store).secret
    credentials = Credentials(read_keys(secret(VARIABLE) or ""), tokens.Tokens(secret(tokens.VARIABLE) or ""))
    if not credentials and not is_loopback(host):
        raise UsageError(f"Other machines could reach {host!r}, so the server needs a key. {HOW}")
    return credentials


def create_app(store: Store, status: Callable[[], Json], credentials: Credentials, options: ServeOptions) -> FastAPI:
    app = FastAPIOffline(
        title="jobextract",
        summary="Jobs, skills, employers and pay, read-only. Every reply is {data, meta, errors}.",
        version=version("jobextract"),
        redoc_url=None,
        swagger_ui_parameters={"validatorUrl": None},  # else the page reports to swagger.io
        redirect_slashes=False,
    )
    app.state.status = status
    app.state.snapshots = Snapshots(store, options)
    app.include_router(routes.router)
    app.include_router(endpoint.router)
    app.include_router(dashboard.router)
    explain_errors(app)
    describe_replies(app, needs_key=bool(credentials))
    app.add_middleware(GZipMiddleware, compresslevel=1)
    app.add_middleware(Guard, credentials=credentials, usage=UsageLog(store) if credentials else None)
    return app


def _listen(host: str, port: int) -> socket.socket:
    """Open the listening socket. Do this before the tables load, so that a port in use is reported at once."""
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise JobextractError(f"Port {port} is in use. Choose another with --port.") from None
        raise JobextractError(
            f"Cannot listen on {host}, port {port}: {error.strerror}. Check --host and --port."
        ) from None
