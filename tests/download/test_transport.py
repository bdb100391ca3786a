import gzip
import shutil
import socket
import ssl
import subprocess
import threading
import time
from contextlib import suppress
from io import BytesIO
from itertools import pairwise
from types import SimpleNamespace

import pytest
from urllib3.connection import HTTPConnection, HTTPSConnection

from jobextract.download import deadline, exchange, pacing, transport
from jobextract.download.address_guard import Guard, is_public
from jobextract.download.failures import DownloadError, NotAllowed, ReplyLost, StatusError, Stopped
from jobextract.download.request import Policy
from jobextract.download.threads import run_all
from jobextract.download.transport import Transport
from jobextract.util.limits import MIB
from tests.support.server import DROP, Answer, Server, redirect


def web(*servers, **policy):
    return Transport(Policy(**{"delay": 0, "backoff": 0.001} | policy), [server.url for server in servers])


@pytest.fixture
def clock(monkeypatch):
    """The times that pass, in pauses that take none."""

    class Clock:
        now = 0.0

        def monotonic(self):
            return self.now

        def pause(self, seconds):
            self.now += max(seconds, 0) + 1e-9

        def stamping(self, answer):
            return lambda _: (self.times.append(self.now), answer)[1]

    clock = Clock()
    clock.times = []
    monkeypatch.setattr(pacing, "time", clock)
    monkeypatch.setattr(transport, "MAX_BACKOFF", 60)
    for module in (pacing, transport):
        monkeypatch.setattr(module, "pause", clock.pause)
    return clock


def gaps(clock):
    return [later - earlier for earlier, later in pairwise(clock.times)]


def test_a_request_says_who_asks_and_keeps_no_cookie(server):
    server.on("/", Answer("hello", headers={"Set-Cookie": "id=1"}))
    client = web(server, contact="jobs@example.com")
    client.get(server.url)
    assert client.post(server.url, params={"a": [1, 2], "b": None}, json={"c": 3}, auth=("u", "p")).body == b"hello"
    sent = server.requests[1]
    assert (sent.pairs, sent.json(), sent.headers["Authorization"]) == (
        [("a", "1"), ("a", "2")],
        {"c": 3},
        "Basic dTpw",
    )
    assert sent.headers["User-Agent"].startswith("jobextract/") and "jobs@example.com" in sent.headers["User-Agent"]
    assert "Cookie" not in sent.headers


def test_hosts_of_one_vendor_are_paced_as_one_with_jitter(server, other, clock):
    client = web(server, other, delay=2, vendor="one")
    for each in (server, other) * 3:
        each.on("/", clock.stamping("ok"))
        client.get(each.url)
    assert all(2 <= gap <= 2.5 for gap in gaps(clock)) and len(set(gaps(clock))) == 5


def test_retries_back_off_and_honour_retry_after(server, clock):
    answers = [
        Answer(status=503),
        DROP,
        Answer(status=429, headers={"Retry-After": "90"}),
        Answer("half", cut_at=2),
        "ok",
    ]
    server.on("/", *map(clock.stamping, answers))
    assert web(server, backoff=1, retries=4).get(server.url).body == b"ok"
    assert all(least <= gap <= least * 1.25 for gap, least in zip(gaps(clock), [1, 2, 90, 8], strict=True))


def test_a_host_that_throttles_is_asked_more_slowly_and_then_as_before(server, clock):
    server.on("/", *map(clock.stamping, ["ok", Answer(status=429), Answer(status=429), "ok"]))
    client = web(server, delay=1)
    for _ in range(150):
        client.get(server.url)
    assert gaps(clock)[0] <= 1.25 and gaps(clock)[3] >= 4 and gaps(clock)[30] >= 3 and gaps(clock)[-1] <= 1.25


def test_a_long_retry_after_stops_the_host_alone(server, other):
    server.on("/", Answer(status=429, headers={"Retry-After": "7200"}))
    other.on("/", "ok")
    client = web(server, other)
    for _ in range(2):
        with pytest.raises(Stopped, match="120 minutes"):
            client.get(server.url)
    assert (len(server.requests), client.get(other.url).status) == (1, 200)


@pytest.mark.parametrize(("answer", "tries"), [(Answer(status=429), 2), (Answer(status=403), 1), (DROP, 2)])
def test_only_failures_in_a_row_trip_the_breaker(server, answer, tries):
    server.on("/good", "ok")
    server.on("/bad", answer)
    client, stopped = web(server, retries=1), []
    for path in [*["bad"] * 4, "good", *["bad"] * 5, "good"]:
        try:
            client.get(f"{server.url}/{path}")
        except DownloadError as error:
            stopped.append(isinstance(error, Stopped))
    assert (stopped, len(server.requests)) == ([False] * 8 + [True] * 2, 9 * tries + 1)


def test_a_status_is_a_failure_unless_accepted(server):
    with pytest.raises(StatusError, match="404 Not Found") as caught:
        web(server).get(server.url)
    assert (caught.value.status, web(server).get(server.url, accept=[404]).body) == (404, b"not found")


def test_a_silent_host_times_out(server):
    server.on("/", Answer(wait=30))
    with pytest.raises(DownloadError, match="timed out"):
        web(server, timeout=0.02, retries=0).get(server.url)


SLOW_HEADER = b"HTTP/1.1 200 OK\r\nX-Slow: "
TRICKLES = {
    "status line": b"HTTP/1.1 200 ",
    "header": SLOW_HEADER,
    "body": b"HTTP/1.1 200 OK\r\nContent-Length: 999999\r\n\r\n",
    "body of unstated length": b"HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n",
    "size of a chunk": b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n",
    "body of an error": b"HTTP/1.1 404 Not Found\r\nContent-Length: 999999\r\n\r\n",
}


@pytest.fixture
def short_deadline(monkeypatch):
    """A deadline far shorter than `timeout`, which therefore cannot be what ends a request."""
    monkeypatch.setattr(exchange, "DEADLINE_TIMEOUTS", 0.005)


@pytest.mark.parametrize("part", TRICKLES)
def test_a_reply_that_trickles_in_is_cut_off(server, short_deadline, part):
    server.on("/", Answer(trickle=TRICKLES[part]))
    with pytest.raises(ReplyLost, match="too slowly"):
        web(server, retries=0).get(server.url)


def test_the_deadline_holds_on_a_kept_connection_and_the_request_is_tried_again(server, short_deadline):
    server.on("/", "first", Answer(trickle=SLOW_HEADER), "second")
    client = web(server)
    assert [client.get(server.url).body for _ in range(2)] == [b"first", b"second"]


@pytest.mark.parametrize(
    ("scheme", "start"),
    [("http", SLOW_HEADER), ("https", SLOW_HEADER), ("https", b"HTTP/1.1 200 OK\r\n\r\n")],
    ids=["forwarding", "opening a tunnel", "in the tunnel"],
)
def test_the_deadline_holds_through_a_proxy(server, other, short_deadline, scheme, start):
    def proxy():
        with listener.accept()[0] as client, suppress(OSError):
            client.recv(4096)
            client.sendall(start)
            if start.endswith(b"\r\n"):
                client.recv(4096)
                client.sendall(b"\x16\x03\x03\x40\x00")  # the head of a long TLS handshake record
            while not over.wait(0.01):
                client.sendall(b"0")

    over, url = threading.Event(), server.url.replace("http", scheme)
    with socket.create_server(("127.0.0.1", 0)) as listener, pytest.raises(DownloadError, match="too slowly"):
        threading.Thread(target=proxy, daemon=True).start()
        web(server, retries=0, proxy=f"http://127.0.0.1:{listener.getsockname()[1]}").get(url)
    over.set()


def test_a_large_file_may_take_longer_while_it_keeps_coming(server, tmp_path, monkeypatch):
    class Disk(BytesIO):
        def write(self, chunk):  # each MiB takes a minute, and the whole far longer than one deadline
            clock.now += 60 * len(chunk) / MIB
            time.sleep(0.02)
            sizes.append(len(chunk))

    clock, sizes = SimpleNamespace(now=0, monotonic=lambda: clock.now, sleep=time.sleep), []
    monkeypatch.setattr(deadline, "time", clock)
    server.on("/", bytes(20 * MIB))
    web(server, retries=0).request("GET", server.url, Disk)
    assert (sum(sizes), round(clock.now)) == (20 * MIB, 1200)


def test_a_failure_in_one_thread_ends_the_requests_of_the_others(server):
    arrived, ended = threading.Event(), []
    server.on("/", lambda _: arrived.set() or Answer(trickle=SLOW_HEADER))

    def work(is_slow):
        if not is_slow:
            arrived.wait()
            raise OSError("disk full")
        try:
            run_all(web(server).get, [server.url], 1)  # nested, as the targets of a source are
        except BaseException as error:
            ended.append(type(error).__name__)

    with pytest.raises(OSError, match="disk full"):
        run_all(work, [True, False], 2)
    assert ended == ["Interrupted"]


@pytest.mark.parametrize("connection", [HTTPConnection, HTTPSConnection])
def test_urllib3_still_connects_through_the_private_names_that_are_overridden(server, connection, monkeypatch):
    class Connected(Exception):
        pass

    class Hooked(connection):
        def _new_conn(self):
            self._dns_host = "127.0.0.1"
            super()._new_conn().close()
            raise Connected

    resolved, resolve = [], socket.getaddrinfo
    monkeypatch.setattr(socket, "getaddrinfo", lambda host, *more: resolved.append(host) or resolve(host, *more))
    hooked = Hooked("localhost", int(server.url.rpartition(":")[2]), timeout=5)
    assert hooked._dns_host == "localhost"
    with pytest.raises(Connected):
        hooked.connect()
    assert resolved == ["127.0.0.1"]


@pytest.mark.parametrize(
    "answer", [Answer(bytes(5000)), Answer(gzip.compress(bytes(5000)), headers={"Content-Encoding": "gzip"})]
)
def test_a_reply_past_the_limit_is_refused_at_once(server, answer, monkeypatch):
    monkeypatch.setattr(exchange, "REPLY_BYTES", 4000)
    server.on("/", answer)
    with pytest.raises(DownloadError, match="more than the limit"):
        web(server).get(server.url)
    assert len(server.requests) == 1


def test_credentials_stay_with_their_host(server, other):
    server.on("/a", redirect("b", 307))
    server.on("/b", redirect(f"{other.url}/c", 303))
    other.on("/c", "ok")
    url = server.url.replace("//", "//me:pass%20word@")
    reply = web(server, other).post(f"{url}/a", json=[1], headers={"X-Key": "k"})
    seen = [
        (r.method, r.body, "Authorization" in r.headers, "X-Key" in r.headers) for r in server.requests + other.requests
    ]
    assert seen == [("POST", b"[1]", True, True)] * 2 + [("GET", b"", False, False)]
    assert reply.url == f"{other.url}/c"


@pytest.mark.parametrize(
    ("location", "cause"), [("/", "circle"), ("mailto:a@example.com", "no http"), ("//[", "no http")]
)
def test_a_bad_redirect_is_a_plain_failure(server, location, cause):
    server.on("/", redirect(location))
    with pytest.raises(DownloadError, match=cause):
        web(server).get(server.url)


def test_a_private_address_that_was_not_named_is_never_asked(server, other):
    server.on("/", redirect(other.url))
    for url in (server.url, other.url, other.url.replace("127.0.0.1", "localhost")):
        with pytest.raises(NotAllowed, match="private address"):
            web(server).get(url)
    assert other.requests == []


def test_private_addresses_are_known_without_connecting():
    private = [
        "10.0.0.1",
        "192.168.1.1",
        "100.64.0.1",
        "169.254.1.1",
        "0.0.0.0",
        "224.0.0.1",
        "::1",
        "fe80::1",
        "fd00::1",
    ]
    assert not any(map(is_public, [*private, "::ffff:10.0.0.1", "64:ff9b::a00:1", "2002:a00:1::", "::10.0.0.1"]))
    assert all(map(is_public, ["93.184.216.34", "2606:2800:220:1::1", "64:ff9b::5db8:d822"]))
    assert Guard(["10.0.0.1/jobs"]).resolve("10.0.0.1", 80) == ["10.0.0.1"]
    with pytest.raises(NotAllowed):
        Guard(["10.0.0.1/jobs"]).resolve("10.0.0.1", 8080)


def test_a_proxy_carries_requests_under_the_same_guard(server, other):
    other.on("/jobs", "by proxy")
    assert web(server, proxy=other.url).get(f"{server.url}/jobs").body == b"by proxy"
    with pytest.raises(NotAllowed):
        web(proxy=other.url).get(f"{server.url}/jobs")
    assert ([request.target for request in other.requests], server.requests) == ([f"{server.url}/jobs"], [])


def test_robots_rules_hold_for_redirects_too_and_set_the_pace(server, clock):
    server.on("/robots.txt", "User-agent: *\nAllow: /\nDisallow: /private\nCrawl-delay: 7\n")
    server.on("/job", clock.stamping("ok"))
    server.on("/moved", redirect("/private/1"))
    client = web(server, robots=True)
    for _ in range(2):
        client.get(f"{server.url}/job")
    with pytest.raises(NotAllowed, match=r"robots\.txt"):
        client.get(f"{server.url}/moved")
    assert server.paths == ["/robots.txt", "/job", "/job", "/moved"]
    assert gaps(clock)[0] >= 7


def test_absent_rules_allow_and_unreachable_ones_bar(server, other):
    server.on("/job", "ok")
    other.on("/robots.txt", Answer(status=503))
    client = web(server, other, robots=True, retries=0)
    assert client.get(f"{server.url}/job").body == b"ok"
    with pytest.raises(DownloadError, match=r"robots\.txt answered 503"):
        client.get(f"{other.url}/job")
    assert other.paths == ["/robots.txt"]


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl")
def test_certificates_are_checked_against_the_name(tmp_path, monkeypatch):
    make = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out cert -subj /CN=test"
    subprocess.run(
        [*make.split(), "-addext", "subjectAltName=DNS:localhost"], cwd=tmp_path, check=True, capture_output=True
    )
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "cert", tmp_path / "key")
    with Server(tls=tls) as server:
        server.on("/", "ok")
        url = server.url.replace("127.0.0.1", "localhost")
        with pytest.raises(DownloadError, match="certificate that is not trusted"):
            Transport(Policy(delay=0), [url]).get(url)
        monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "cert"))
        assert Transport(Policy(delay=0), [url]).get(url).body == b"ok"
        server.on("/slow", Answer(trickle=SLOW_HEADER))
        with pytest.raises(ReplyLost, match="too slowly"):
            Transport(Policy(delay=0, retries=0, timeout=0.5), [url]).get(f"{url}/slow")
        with pytest.raises(DownloadError, match="certificate that is not trusted"):
            web(server).get(server.url)
