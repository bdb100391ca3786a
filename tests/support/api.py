"""The real server, on a free loopback port, in a thread."""

import socket
from contextlib import contextmanager
from threading import Thread

import pyarrow.parquet as pq
import requests

from jobextract.outputs.serve.options import ServeOptions
from jobextract.outputs.serve.server import create_app, credentials_for, http_server
from jobextract.schema.arrow import to_arrow
from jobextract.schema.row import CompanyRow, JobRow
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
def serving(workspace, **filters):
    options = ServeOptions(host="127.0.0.1", port=0, title=None, open_on="market", filters=filters)
    app = create_app(workspace.store, workspace.status, credentials_for(workspace.store, options.host), options)
    server = http_server(app, log_config=None)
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
        for name, rows in ("jobs", to_arrow(jobs, JobRow)), ("companies", to_arrow(_companies(jobs), CompanyRow)):
            with store.open(tables.path(name), "wb") as file:
                pq.write_table(rows, file, row_group_size=256)
            tables.sizes[name] = store.size(tables.path(name))
        publish(store, tables)
    return workspace


def _companies(jobs):
    """The employers' rows. Their counts are left at nothing, since the server counts the jobs that it serves."""
    spellings = {}
    for job in jobs:
        if job.company_id:
            spellings.setdefault(job.company_id, set()).add(job.company)
    rest = dict.fromkeys(["website", "logo", "industry", "size", "stage"]) | {
        "countries": [],
        "jobs": 0,
        "live_jobs": 0,
    }
    return [
        CompanyRow(company_id=id, name=min(names), spellings=sorted(names), **rest) for id, names in spellings.items()
    ]
