"""The real server, on a free loopback port, in a thread."""

import socket
from contextlib import contextmanager
from threading import Thread

import requests
import uvicorn

from jobextract.serve.server import create_app, keys_for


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
    app = create_app(workspace, keys_for(workspace, "127.0.0.1"))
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
