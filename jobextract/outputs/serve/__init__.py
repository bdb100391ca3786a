"""Serves the read-only API and the dashboard over HTTP.

server.py     creates the application and listens, as `options.py` says
guard.py      checks access, with `api_keys.py` and `tokens.py`
routes.py     defines the endpoints, with `parameters.py` and `replies.py`
graph/        answers GraphQL through the same routes
snapshot.py   holds one merge's jobs in memory, with `listed_rows.py`, and switches to the next
jobs.py       finds jobs, with `facets.py` and `paging.py`
companies.py  finds employers, with `company_names.py`
dashboard.py  serves the dashboard's files, its health report, and the feeds of `search_feed.py`
"""

from collections.abc import Callable
from importlib.util import find_spec

from jobextract.outputs.serve.options import ServeOptions
from jobextract.schema import Json
from jobextract.util.errors import JobextractError
from jobextract.workspace.store import Store

__all__ = ["ServeOptions", "serve"]


def serve(store: Store, status: Callable[[], Json], options: ServeOptions) -> None:
    if not all(map(find_spec, ("fastapi", "fastapi_offline", "graphql", "jwt", "cryptography", "uvicorn"))):
        raise JobextractError(
            'The server needs the `serve` extra. In the project\'s folder, run: pip install ".[serve]"'
        )
    from jobextract.outputs.serve.server import run

    run(store, status, options)
