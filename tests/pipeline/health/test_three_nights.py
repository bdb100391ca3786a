"""Three nights over 500 boards of five systems, through the real command. `-s` prints the unchanged night's cost."""

import os
import re
import signal
import subprocess
import sys
import threading
import time
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.support.ads import prose
from tests.support.boards import everything_kept
from tests.support.server import DROP, Answer, Server

SYSTEMS = ("greenhouse", "lever", "smartrecruiters", "bamboohr", "recruitee")
BOARDS, ADS, PAGE = 100, 6, 4
SECRETS = {"token": "token-of-an-employer-0123", "hook": "hook-secret-0123456789"}


class Market:
    """An ad is a number. `faults` replace the answers to the paths that match them."""

    def __init__(self):
        numbers = iter(range(10_000, 99_999))
        self.boards = {
            (system, f"b{n}"): [next(numbers) for _ in range(ADS)] for system in SYSTEMS for n in range(BOARDS)
        }
        self.new = numbers
        self.faults = {}

    def answer(self, system, request):
        for (faulty, pattern), fault in self.faults.items():
            if faulty == system and re.search(pattern, request.target):
                return fault
        board = re.search(r"/(b\d+)", request.path)[1]
        if number := re.search(r"/(\d{5})", request.path):
            return self.detail(system, board, int(number[1]))
        if request.path.endswith("company-info"):
            return {"result": {"name": f"Works {board}"}}
        if system == "lever" and "postings" not in request.path:
            return f"<title>Works {board}</title>"
        return Answer(getattr(self, system)(board, self.boards[system, board], request), etag=system == "greenhouse")

    def greenhouse(self, board, ads, request):
        jobs = [
            {"id": n, "title": f"Cook {n}", "absolute_url": link(n), "content": prose(n), "first_published": DAY}
            for n in ads
        ]
        return {"jobs": jobs, "meta": {"total": len(ads)}}

    def lever(self, board, ads, request):
        return [
            {"id": str(n), "text": f"Cook {n}", "hostedUrl": link(n), "description": prose(n), "createdAt": 17 * 10**11}
            for n in ads
        ]

    def smartrecruiters(self, board, ads, request):
        page = ads[int(request.query["offset"]) :][:PAGE]
        return {
            "totalFound": len(ads),
            "content": [{"id": str(n), "name": f"Cook {n}", "releasedDate": DAY} for n in page],
        }

    def bamboohr(self, board, ads, request):
        return {
            "meta": {"totalCount": len(ads)},
            "result": [{"id": str(n), "jobOpeningName": f"Cook {n}"} for n in ads],
        }

    def recruitee(self, board, ads, request):
        offers = [
            {"id": n, "title": f"Cook {n}", "careers_url": link(n), "description": prose(n), "published_at": DAY}
            for n in ads
        ]
        return {"offers": offers, "echo": request.headers["X-Careers-Sites-Token"]}

    def detail(self, system, board, n):
        if system == "bamboohr":
            return {
                "result": {"jobOpening": {"description": prose(n), "datePosted": DAY, "jobOpeningShareUrl": link(n)}}
            }
        return {"postingUrl": link(n), "jobAd": {"sections": {"jobDescription": {"text": prose(n)}}}}

    def turn_over(self, numbers):
        """On these boards of each system the last ad goes and another comes. Returns those that went."""
        changed = [self.boards[system, f"b{n}"] for system in SYSTEMS for n in numbers]
        gone = {ads.pop() for ads in changed}
        for ads in changed:
            ads.append(next(self.new))
        return gone

    def offered(self):
        return {number for ads in self.boards.values() for number in ads}


DAY = "2024-05-06T07:00:00Z"


def link(number):
    return f"https://works.example/jobs/{number}"


def is_detail(request):
    return bool(re.search(r"/\d{5}", request.path))


@pytest.mark.slow
def test_three_nights(workspace):
    market, logs, root = Market(), [], Path(str(workspace.store))
    with ExitStack() as stack:
        servers = {system: stack.enter_context(Server()) for system in SYSTEMS}
        hook = stack.enter_context(Server())
        hook.on("/*", "ok")
        config = ""
        for system, server in servers.items():
            server.on("/*", lambda request, system=system: market.answer(system, request))
            server.on("/robots.txt", Answer(status=404))
            base = server.url + "/{target}" * (system in ("bamboohr", "recruitee"))
            config += f"[sources.{system}]\nbase_url = '{base}'\ndelay = 0\nretries = 1\nreread_days = 0\n"
            config += f"targets = {[f'b{n}' for n in range(BOARDS)]}\n"
        workspace.store.write("jobextract.toml", config.encode())
        environment = os.environ | {
            "RECRUITEE_TOKENS": f"b3={SECRETS['token']},b7={SECRETS['token']}",
            "JOBEXTRACT_WEBHOOK_URL": f"{hook.url}/services/{SECRETS['hook']}",
        }

        def start():
            for server in servers.values():
                server.requests.clear()
            command = [sys.executable, "-m", "jobextract", "-w", root, "run", "--workers", "1"]
            return subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True)

        def night():
            process = start()
            logs.append(process.communicate()[1])
            digest = logs[-1].splitlines()[-1].removeprefix("Warning: ")
            assert hook.requests[-1].json()["text"] == digest, logs[-1]
            return process.returncode, digest

        def having(status):
            rows = workspace.load("postings").filter(f"status = '{status}'").select("source_id").fetchall()
            return {int(number) for (number,) in rows}

        def requests():
            return [request for server in servers.values() for request in server.requests]

        status, digest = night()
        assert (status, digest[:27]) == (0, "Run ok: 3,000 new, 0 closed"), logs[-1]
        assert having("open") == market.offered()

        # The second night: changes, failures, and a kill -9 in the middle of the downloads.
        removed = market.turn_over(range(10, 90, 2))
        before = market.offered()
        unseen = market.turn_over([7])  # on boards that fail tonight
        unfetched = market.offered() - before | {broken := market.boards["bamboohr", "b10"][-1]}
        market.faults = {
            ("greenhouse", "/b7/"): Answer("down", 500),
            ("lever", r"/b7\b"): DROP,
            ("smartrecruiters", "/b7/.*offset=4"): Answer({"totalFound": ADS, "content": []}),
            ("bamboohr", "/b7/"): "<h1>Back soon</h1>",
            ("bamboohr", f"/{broken}/"): Answer("down", 500),
            ("recruitee", "/b7/"): Answer(f"{SECRETS['token']} is not valid", 401),
        }
        faults, reached = market.faults, threading.Event()
        servers["bamboohr"].on("/b61/careers/list", lambda _: (reached.set(), Answer(wait=120))[1])
        doomed = start()
        assert reached.wait(120)
        doomed.send_signal(signal.SIGKILL)
        logs.append(doomed.communicate()[1])
        saved = {
            request.path for request in servers["bamboohr"].requests if is_detail(request) and request.status == 200
        }
        servers["bamboohr"].on("/b61/careers/list", lambda request: market.answer("bamboohr", request))
        assert workspace.status()["runs"][0]["outcome"] == "unfinished" and not having("closed")
        emptied, market.boards["lever", "b5"] = set(market.boards["lever", "b5"]), []

        status, digest = night()
        assert status == 1 and digest.startswith("Run had failures: 199 new, 200 closed"), logs[-1]
        for news in (
            "bamboohr: 2 failed (b10, b7).",
            "greenhouse: 1 failed (b7).",
            "lever: 1 failed (b7); 1 shrank, not yet closed (b5).",
            "recruitee: 1 failed (b7).",
            "smartrecruiters: 1 cut short (b7).",
            "UTC was killed, or ran out of disk.",
        ):
            assert news in digest
        assert having("closed") == removed
        assert having("open") == market.offered() - unfetched | unseen | emptied
        assert len(saved) > 20 and not saved & set(servers["bamboohr"].paths)

        # The third: all is mended.
        faults.clear()
        status, digest = night()
        assert (status, digest[:24]) == (0, "Run ok: 6 new, 11 closed") and digest.endswith("1 emptied (b5).")
        assert (having("closed"), having("open")) == (removed | emptied | unseen, market.offered())
        assert len(workspace.load("postings").filter("description IS NULL")) == 0

        # And one on which nothing has changed.
        def cost():
            resource = pytest.importorskip("resource")
            usage = resource.getrusage(resource.RUSAGE_CHILDREN)
            size = sum(path.stat().st_size for path in root.rglob("*") if path.is_file())
            return size, usage.ru_utime + usage.ru_stime, time.monotonic()

        then = cost()
        status, digest = night()
        size, cpu, wall = (after - before for before, after in zip(then, cost(), strict=True))
        print(f"unchanged: {len(requests())} requests, {size:,} bytes on {then[0]:,}, {cpu:.1f} s CPU, {wall:.1f} s")
        assert (status, digest[:23]) == (0, "Run ok: 0 new, 0 closed")
        assert not any(map(is_detail, requests())) and len(requests()) == len(market.boards) + BOARDS
        assert size < 1000 * len(market.boards)

    assert [run["outcome"] for run in workspace.status()["runs"]] == ["ok", "ok", "failed", "killed", "ok"]
    kept = everything_kept(SimpleNamespace(workspace=workspace), SimpleNamespace(text="".join(logs)))
    assert b'"echo": "REDACTED"' in kept
    assert not [name for name, secret in SECRETS.items() if secret.encode() in kept]
