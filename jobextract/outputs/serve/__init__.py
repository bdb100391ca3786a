"""The read-only API and the dashboard, over HTTP.

server.py     decides where to listen, and starts
guard.py      who may ask: keys (`api_keys.py`), or without them only this machine
routes.py     the endpoints: `parameters.py` are their parameters, `replies.py` their envelope and errors
snapshot.py   one merge's jobs in memory, and the switch to the next
jobs.py       finding jobs, with `word_search.py` and `facets.py`; statistics are `jobextract.analysis`'s
dashboard.py  the dashboard's files and its health report
"""

from collections.abc import Callable
from importlib.util import find_spec

from jobextract.schema import Json
from jobextract.util.errors import JobextractError
from jobextract.workspace.store import Store


def serve(store: Store, status: Callable[[], Json], host: str, port: int) -> None:
    if not all(map(find_spec, ("fastapi", "fastapi_offline", "uvicorn"))):
        raise JobextractError(
            'The server needs the `serve` extra. In the project\'s folder, run: pip install ".[serve]"'
        )
    from jobextract.outputs.serve.server import run

    run(store, status, host, port)
