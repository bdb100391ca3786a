"""A real HTTP server on loopback, for tests of anything that downloads.

    with Server() as server:
        server.on("/jobs", {"jobs": []})                      # JSON; text and bytes go as they are
        server.on("/flaky", Answer(status=503), DROP, "<p>")  # in turn; the last one stays
        server.on("/page/*", lambda request: {"page": request.query["page"]})
        server.on("/big.gz", Answer(data, ranges=True, etag=True))
        ...  # base_url = server.url
        assert server.paths == ["/jobs"]

A route with a query ("/jobs?page=2") needs those values and wins over one without. Anything else is a 404.
"""

import json
import re
import threading
import time
import zlib
from contextlib import suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Answer:
    body: object = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    etag: bool = False  # send one, and answer 304 to it
    ranges: bool = False  # honour a Range header
    cut_at: int | None = None  # promise the whole body, but hang up after so many bytes
    wait: float = 0
    trickle: bytes | None = None  # send these raw bytes instead of a reply, then one byte at a time for ever


DROP = Answer(status=0)  # hang up without a word


def redirect(location, status=302):
    return Answer(status=status, headers={"Location": location})


@dataclass
class Request:
    method: str
    path: str
    pairs: list  # the query, with repeated keys
    headers: Message
    body: bytes
    target: str  # the request line's, which a proxy gets whole
    began: float
    ended: float | None = None
    status: int | None = None

    @property
    def query(self):
        return dict(self.pairs)

    def json(self):
        return json.loads(self.body)


class Server:
    def __init__(self, latency=0, tls=None):
        """`tls` is an `ssl.SSLContext`."""
        self.latency = latency
        self.requests = []
        self._routes = {}
        self._lock = threading.Lock()
        self._closing = threading.Event()
        self._http = _Http(("127.0.0.1", 0), _Handler)
        self._http.owner = self
        if tls:
            self._http.socket = tls.wrap_socket(self._http.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self._http.server_port}"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self._closing.set()
        self._http.shutdown()
        self._http.server_close()

    def on(self, route, *answers):
        """Each answer is an `Answer`, a body, or a function from the `Request` to either."""
        self._routes[route] = list(answers)

    @property
    def paths(self):
        return [request.path for request in self.requests]

    def _answer(self, request):
        with self._lock:
            self.requests.append(request)
            matching = [route for route in self._routes if _matches(route, request)]
            best = max(matching, key=lambda route: ("*" not in route, len(route)), default=None)
            answers = self._routes[best] if best else [Answer("not found", 404)]
            answer = answers.pop(0) if len(answers) > 1 else answers[0]
        answer = answer(request) if callable(answer) else answer
        answer = answer if isinstance(answer, Answer) else Answer(answer)
        self._closing.wait(self.latency + answer.wait)
        return answer


def _matches(route, request):
    path, _, query = route.partition("?")
    here = request.path.startswith(path[:-1]) if path.endswith("*") else request.path == path
    return here and set(parse_qsl(query)) <= set(request.pairs)


def encoded(body):
    if isinstance(body, bytes):
        return body, "application/octet-stream"
    if isinstance(body, str):
        return body.encode(), "text/html; charset=utf-8"
    return json.dumps(body).encode(), "application/json"


class _Http(ThreadingHTTPServer):
    request_queue_size = 128

    def server_bind(self):  # without the base class's look-up of its own name
        self.socket.bind(self.server_address)
        self.server_port = self.socket.getsockname()[1]


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(OSError):
            super().handle()

    def log_message(self, *args):
        pass

    def do_GET(self):
        parts = urlsplit(self.path)
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        pairs = parse_qsl(parts.query, keep_blank_values=True)
        request = Request(self.command, parts.path, pairs, self.headers, sent, self.path, time.monotonic())
        answer = self.server.owner._answer(request)
        request.status, headers, body = self._reply(answer)
        request.ended = time.monotonic()
        if answer.trickle is not None:
            self.close_connection = True
            self.wfile.write(answer.trickle)
            while not self.server.owner._closing.wait(0.01):
                self.wfile.write(b"0")
            return
        self.close_connection = not answer.status or answer.cut_at is not None
        if answer.status:
            self.send_response(request.status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body[: answer.cut_at])

    do_POST = do_CONNECT = do_GET

    def _reply(self, answer):
        body, content_type = encoded(answer.body)
        status, headers = answer.status, {"Content-Type": content_type}
        if answer.etag:
            headers["ETag"] = f'"{zlib.crc32(body):x}"'
            if self.headers.get("If-None-Match") == headers["ETag"]:
                return 304, {"ETag": headers["ETag"]}, b""
        if answer.ranges and (span := re.fullmatch(r"bytes=(\d+)-(\d+)", self.headers.get("Range", ""))):
            first, last = int(span[1]), min(int(span[2]), len(body) - 1)
            if first > last:
                return 416, {"Content-Range": f"bytes */{len(body)}", "Content-Length": 0}, b""
            headers["Content-Range"] = f"bytes {first}-{last}/{len(body)}"
            status, body = 206, body[first : last + 1]
        return status, headers | {"Content-Length": len(body)} | answer.headers, body
