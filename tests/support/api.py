"""The real server, on a free loopback port, in a thread."""

import socket
from contextlib import contextmanager
from threading import Thread

import pyarrow.parquet as pq
import requests
import uvicorn

from jobextract.outputs.serve.server import create_app, keys_for
from jobextract.schema.arrow import to_arrow
from jobextract.schema.row import JobRow
from jobextract.workspace.lock import writing
from jobextract.workspace.tables import Tables, next_folder, publish


class Client(requests.Session):
    def __init__(self, url, app):
        super().__init__()
        self.url, self.app, self.trust_env = url, app, False

    def ask(self, path, headers=None, **params):
        return self.get(self.url + path, params=params, headers=headers, timeout=60)

    def ok(self, path, **params):
        reply = self.ask(path, **params)
        assert (reply.status_code, reply.json()["errors"]) == (200, [])
        return reply.json()

    def titles(self, **params):
        return [job["title"] for job in self.ok("/v1/jobs", **params)["data"]]


@contextmanager
def serving(workspace):
    app = create_app(workspace.store, workspace.status, keys_for(workspace.store, "127.0.0.1"))
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, access_log=False, ws="none"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            with Client(f"http://127.0.0.1:{listener.getsockname()[1]}", app) as client:
                yield client
        finally:
            server.should_exit = True
            thread.join()


def refusal(reply):
    body = reply.json()
    assert body["data"] is None and body["errors"][0]["message"]
    return reply.status_code, body["errors"][0]["code"]


def with_jobs(workspace, jobs):
    """Publish these `JobRow`s as a merge would."""
    store = workspace.store
    for job in jobs:
        job.posting_ids = job.posting_ids or [job.id]
    with writing(store):
        folder = next_folder(store)
        tables = Tables(folder=folder, key=folder, as_of=None, versions=len(jobs), rows={"jobs": len(jobs)}, sizes={})
        with store.open(tables.path("jobs"), "wb") as file:
            pq.write_table(to_arrow(jobs, JobRow), file, row_group_size=256)
        tables.sizes["jobs"] = store.size(tables.path("jobs"))
        publish(store, tables)
    return workspace
