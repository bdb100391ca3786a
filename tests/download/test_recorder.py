import base64
import gzip
import logging
import os
import re
import signal
import threading
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

import pytest

from jobextract.download.failures import DownloadError, RepeatedPage
from jobextract.download.history import History
from jobextract.download.targets import download_targets
from jobextract.download.writer import WarcWriter, seal_interrupted
from jobextract.extract.sightings import sightings
from jobextract.formats.warc import read_warc
from jobextract.schema.identity import posting_id
from jobextract.source import NetworkSettings, Reply, Source
from jobextract.workspace.finding import store_at
from jobextract.workspace.raw import RawStore
from tests.support.server import Answer, redirect

KEY = "k3y/with+odd=signs 42"


class Example(Source):
    name = "example"
    default_base_url = "https://api.example.com"
    is_api = lists_all = ids_within_target = True
    details = False

    def download(self, http, target):
        url = f"{self.base_url}/{target}"
        while url:
            page = http.get(url).json()
            for job in page["jobs"] if self.details else ():
                http.detail(f"{self.base_url}/ad/{job['id']}", job["id"], job["v"], context={"entry": job})
            url = page.get("next")

    def listed(self, reply):
        return [job["id"] for job in reply.json()["jobs"]]

    def extract(self, reply):
        return [reply.json()["ad"]] if reply.role == "ad" else []


class Detailed(Example):
    details = True


def doing(download, **attributes):
    return type("Doing", (Example,), {"download": download, **attributes})


def listing(*ids, v=1, **more):
    return {"jobs": [{"id": each, "v": v} for each in ids], **more}


def run(server, raw, *targets, kind=Example, secrets=None):
    source = kind(NetworkSettings(base_url=server.url, delay=0, retries=1), secrets=secrets)
    return download_targets(source, raw, targets or ["acme"])


def saved(raw, role=None):
    replies = [reply for file in raw.files() for reply in read_warc(raw.piece(file))]
    return [reply for reply in replies if role in (None, reply.role)]


def wholes(raw):
    return [reply.json()["whole"] for reply in saved(raw, "summary")]


def test_pages_are_saved_and_end_with_a_summary(server, raw):
    server.on("/acme", listing(1, 2, next=f"{server.url}/acme?page=2"))
    server.on("/acme?page=2", listing(3))
    report = run(server, raw)
    first, second, summary = saved(raw)
    assert (report.fetched, report.problems, report.raw_files) == (2, [], [raw.files()[0].name])
    assert (first.target, first.role, first.content_type) == ("acme", "listing", "application/json")
    assert summary.json() == {"whole": True, "pages": [first.digest, second.digest]}


@pytest.mark.parametrize("etag", [True, False])
@pytest.mark.parametrize("cache", ["kept", "lost", "damaged"])
def test_an_unchanged_night_saves_only_the_summary(server, raw, etag, cache):
    server.on("/acme", Answer(listing(1, next=f"{server.url}/acme?page=2"), etag=etag))
    server.on("/acme?page=2", Answer(listing(2), etag=etag))
    server.on("/ad/*", {"ad": {}})
    run(server, raw, kind=Detailed)
    if cache == "lost":
        raw.store.remove("cache")
    if cache == "damaged":
        raw.store.write("cache/downloads/example/history.msgpack", b"\x85junk")
    for _ in range(2):
        server.requests.clear()
        report = run(server, raw, kind=Detailed)
        assert [request.status for request in server.requests] == [304 if etag else 200] * 2
        assert (report.fetched, report.unchanged, report.problems) == (0, 4, [])
    assert len({reply.body for reply in saved(raw, "summary")}) == 1


def test_a_version_that_comes_back_is_saved_again(server, raw):
    server.on("/acme", listing(1, v="a"), listing(1, v="b"), listing(1, v="a"))
    server.on("/ad/1", {"ad": {}})
    assert [run(server, raw, kind=Detailed).fetched for _ in range(4)] == [2, 2, 2, 0]
    assert saved(raw, "ad")[1].context == {"entry": {"id": 1, "v": "b"}, "source_id": 1}


def test_deleted_raw_data_is_fetched_again(server, raw):
    server.on("/acme", Answer(listing(1), etag=True))
    server.on("/ad/1", {"ad": {}})
    run(server, raw, kind=Detailed)
    raw.discard(raw.files()[0].name)
    assert run(server, raw, kind=Detailed).fetched == 2


def test_a_page_whose_saved_copy_is_damaged_is_saved_again(server, raw):
    server.on("/acme", Answer(listing(1), etag=True))
    run(server, raw)
    raw.store.write(raw.path(raw.files()[0].name), b"lost")
    assert run(server, raw).fetched == 1


def test_ids_hold_within_their_board(server, raw):
    server.on("/*", listing(1))
    server.on("/ad/1", {"ad": {}})
    run(server, raw, "acme", "bolt", kind=Detailed)
    assert [reply.target for reply in saved(raw, "ad")] == ["acme", "bolt"]


def test_a_gone_ad_is_evidence_and_a_failed_one_is_listed(server, raw):
    server.on("/acme", listing(1, 2, 3))
    server.on("/ad/1", Answer(status=410))
    server.on("/ad/2", Answer(status=500), Answer(status=500), {"ad": {}})
    server.on("/ad/3", {"ad": {}})
    report = run(server, raw, kind=Detailed)
    good, gone = saved(raw, "ad")
    [seen] = sightings(Example(), gone, (), False, None)
    assert (seen.kind, seen.posting_id) == ("gone", posting_id("example", "acme", 1))
    assert good.url.endswith("/ad/3")
    assert report.problems[0].startswith("acme: no details for 2. ")
    assert wholes(raw) == [True] and report.listed == {"acme": 3} and not History(raw).finished
    assert run(server, raw, kind=Detailed).problems == []
    assert server.paths.count("/ad/3") == 1


@pytest.mark.parametrize("body", ["<h1>Back soon</h1>", {"error": "busy"}, b"", [1]])
def test_a_reply_of_the_wrong_shape_replaces_nothing(server, raw, body):
    server.on("/acme", listing(1), body, listing(1))
    run(server, raw)
    assert "wrong shape" in run(server, raw).problems[0]
    assert [reply.role for reply in saved(raw)] == ["listing", "summary", "other"]
    assert run(server, raw).fetched == 0


def test_a_detail_of_the_wrong_shape_is_asked_for_again(server, raw):
    server.on("/acme", listing(1))
    server.on("/ad/1", "<h1>Are you human?</h1>", {"ad": {}})
    assert run(server, raw, kind=Detailed).failed == ["acme"]
    run(server, raw, kind=Detailed)
    assert [reply.json() for reply in saved(raw, "ad")] == [{"ad": {}}]


def test_barred_details_cost_neither_the_listing_nor_other_targets(server, raw):
    server.on("/acme", listing(*range(1, 9)))
    server.on("/zenith", listing(10))
    server.on("/ad/*", Answer(status=403))
    server.on("/ad/10", {"ad": {}})
    report = run(server, raw, "acme", "zenith", kind=Detailed)
    assert (report.failed, wholes(raw), len(server.requests)) == (["acme"], [True, True], 2 + 5 + 1)
    assert "and 3 more" in report.problems[0]


def test_expect_adds_a_check(server, raw):
    server.on("/acme", listing(1, ok=False))
    kind = doing(lambda self, http, _: http.get(f"{self.base_url}/acme", expect=lambda reply: reply.json()["ok"]))
    assert "wrong shape" in run(server, raw, kind=kind).problems[0]


def test_an_empty_listing_is_whole_and_a_search_is_not(server, raw):
    server.on("/acme", listing())
    run(server, raw)
    run(server, raw, kind=type("Search", (Example,), {"lists_all": False}))
    assert wholes(raw) == [True, False]


def test_a_failure_spoils_the_listing_even_if_it_is_caught(server, raw):
    def download(self, http, target):
        http.get(f"{self.base_url}/acme")
        with suppress(DownloadError):
            http.get(f"{self.base_url}/absent")

    server.on("/acme", listing(1))
    run(server, raw, kind=doing(download))
    assert wholes(raw) == [False]


def test_a_capped_listing_is_told_but_is_no_failure(server, raw):
    server.on("/acme", listing(1))
    kind = doing(lambda self, http, _: (http.get(f"{self.base_url}/acme"), http.partial("capped at 1")))
    report = run(server, raw, kind=kind)
    assert (report.problems, report.partial, wholes(raw)) == ([], ["acme: capped at 1"], [False])


def test_a_repeated_page_ends_the_listing(server, raw):
    server.on("/acme", lambda _: listing(1, 2, next=f"{server.url}/acme?page={len(server.requests)}"))
    assert "repeats an earlier page" in run(server, raw).problems[0]
    assert (len(server.requests), wholes(raw)) == (2, [False])


def test_a_source_may_expect_repeats(server, raw):
    def download(self, http, target):
        for language in ("de", "en"):
            http.restart()
            with suppress(RepeatedPage):
                for page in range(9):
                    http.post(f"{self.base_url}/acme", json={"language": language, "page": page})

    server.on("/acme", listing(1))
    run(server, raw, kind=doing(download))
    assert [tuple(request.json().values()) for request in server.requests] == [
        ("de", 0),
        ("de", 1),
        ("en", 0),
        ("en", 1),
    ]
    assert (len(saved(raw, "listing")), wholes(raw)) == (1, [True])


def test_a_failing_target_costs_no_other(server, other, raw):
    server.on("/moved", redirect(other.url))
    server.on("/odd", listing(1, next=5))
    server.on("/good", listing(1))
    report = run(server, raw, "absent", "moved", "odd", "good")
    assert report.failed == [line.partition(":")[0] for line in report.problems] == ["absent", "moved", "odd"]
    assert (wholes(raw), other.requests) == ([False, False, True], [])


def test_repeated_refusals_stop_the_source_with_one_line(server, raw):
    server.on("/*", Answer(status=403))
    report = run(server, raw, *(f"board{n}" for n in range(50)))
    assert (len(server.requests), len(report.failed), len(report.problems)) == (5, 50, 5)
    assert "and 41 more" in report.problems[-1]


def test_hosts_are_asked_side_by_side(server, other, raw):
    both = threading.Barrier(2, timeout=5)
    for each in (server, other):
        each.on("/", lambda _: listing(both.wait()))
    kind = doing(lambda self, http, target: http.get(target), default_base_url="")
    assert run(server, raw, server.url, other.url, kind=kind).fetched == 2


def test_ctrl_c_keeps_what_arrived_and_the_next_run_goes_on(server, raw):
    def interrupt(_):
        os.kill(os.getpid(), signal.SIGINT)
        return Answer(wait=60)

    server.on("/acme", listing(1, 2, 3))
    server.on("/ad/*", {"ad": {}}, interrupt, {"ad": {}})
    with pytest.raises(KeyboardInterrupt):
        run(server, raw, kind=Detailed)
    assert [reply.role for reply in saved(raw)] == ["listing", "ad"]
    server._closing.set()
    run(server, raw, kind=Detailed)
    assert [reply.context["source_id"] for reply in saved(raw, "ad")] == [1, 2, 3]
    assert server.paths.count("/ad/1") == 1


def test_a_killed_download_is_sealed_as_far_as_it_is_whole(server, raw):
    server.on("/acme", listing(1, 2))
    server.on("/ad/*", {"ad": {}})
    run(server, raw, kind=Detailed)
    path = raw.path(raw.files()[0].name)
    data = raw.store.read(path)
    raw.store.write(path, data[: data.rindex(b"\x1f\x8b\x08") - 30])  # in the second ad
    for gone in (path + ".manifest", "cache"):
        raw.store.remove(gone)
    raw.store.write(raw.path("000000007.zip"), b"half")
    server.requests.clear()
    run(server, raw, kind=Detailed)
    assert (server.paths, raw.unsealed()) == (["/acme", "/ad/2"], [])
    assert [reply.role for reply in saved(raw)] == ["listing", "ad", "ad", "summary"]


@pytest.mark.parametrize("record", [0, 1])
def test_a_damaged_file_without_its_manifest_keeps_the_records_after_the_damage(server, raw, record):
    server.on("/acme", listing(1, 2))
    server.on("/ad/*", {"ad": {}})
    run(server, raw, kind=Detailed)
    path = raw.path(raw.files()[0].name)
    data = bytearray(raw.store.read(path))
    data[[found.start() for found in re.finditer(b"\x1f\x8b\x08", data)][record] + 100] ^= 255
    raw.store.write(path, data)
    raw.store.remove(path + ".manifest")
    seal_interrupted(raw)
    assert (raw.store.read(path), raw.unsealed()) == (data, [])


def test_no_form_of_a_secret_is_saved_raised_or_logged(server, raw, caplog):
    encoded = [base64.b64encode(f"{pad}{KEY}:".encode()).decode() for pad in ("", "a", "ab")]
    forms = [KEY, quote(KEY, safe=""), KEY.replace("/", r"\/"), *encoded]

    def download(self, http, target):
        page = http.get(f"{self.base_url}/acme", params={"k": KEY}, auth=("me", KEY), context={"link": f"?k={KEY}"})
        http.get(page.json()["next"])

    echo = {"Set-Cookie": "id=crumb", "X-Echo": KEY, "Content-Type": "application/json"}
    body = f'{{"jobs": [], "ip": "192.0.2.7", "echo": "{" ".join(forms)}", "next": "{server.url}/no?k={forms[1]}"}}'
    server.on("/acme", Answer(body, headers=echo))
    kind = doing(download, blank=lambda self, body: body.replace(b"192.0.2.7", b""))
    with caplog.at_level(logging.DEBUG):
        report = run(server, raw, kind=kind, secrets={"KEY": KEY})
    files = [path for path in Path(raw.store.root).rglob("*") if path.is_file()]
    kept = [gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes() for path in files]
    everything = f"{kept} {report} {caplog.text}"
    assert server.requests[1].query == {"k": KEY}
    assert "/no?k=REDACTED" in report.problems[0] and "/acme?k=REDACTED" in caplog.text
    assert [
        form for form in ["k3y", "crumb", "192.0.2.7", *(each[4:-4] for each in encoded)] if form in everything
    ] == []


def test_the_last_good_download_is_known(server, raw):
    times = []

    def download(self, http, target):
        times.append(http.last_download)
        Example.download(self, http, target)

    server.on("/acme", listing(1), listing(2, next=f"{server.url}/absent"))
    for _ in range(3):
        run(server, raw, kind=doing(download))
        raw.store.remove("cache")
    assert times == [None, *[saved(raw, "summary")[0].fetched_at] * 2]


@pytest.mark.parametrize("etag", [True, False])
def test_a_large_file_is_streamed_and_kept_once(server, raw, etag):
    data = os.urandom(3 << 20)
    server.on("/set", redirect("/storage"))
    server.on("/storage", Answer(data, cut_at=1 << 20), Answer(data, etag=etag))
    kind = doing(lambda self, http, _: http.save_file(f"{self.base_url}/set", ".zip"))
    first, second = run(server, raw, kind=kind), run(server, raw, kind=kind)
    [file] = raw.files()
    assert (file.origin, raw.store.read(raw.path(file.name))) == (f"{server.url}/set", data)
    assert (first.fetched, second.unchanged, second.raw_files) == (1, 1, [file.name])
    assert server.requests[-1].status == (304 if etag else 200)


def test_a_failed_file_leaves_nothing(server, raw):
    server.on("/set", Answer(b"x" * 100, cut_at=10))
    assert run(server, raw, kind=doing(lambda self, http, _: http.save_file(f"{self.base_url}/set", ".zip"))).problems
    assert raw.store.names(raw.path("")) == []


def test_an_object_store_holds_a_download(server, tmp_path):
    raw = RawStore(store_at(f"memory://{tmp_path}"), "example")
    server.on("/acme", Answer(listing(1), etag=True))
    assert [run(server, raw).fetched for _ in range(2)] == [1, 0]


def test_the_history_merges_new_ads_into_old(raw):
    expected = {}
    for night in range(4):
        history = History(raw)
        assert all(history.has(key, version) and not history.has(key, "other") for key, version in expected.items())
        for number in range(night * 30, night * 30 + 50):
            history.add(str(number), str(night))
            expected[str(number)] = str(night)
        history.save()
    assert not History(raw).has("140", "3")


def test_the_writer_rolls_files_and_keeps_what_a_reply_knows(raw):
    pages = [
        Reply(
            url=f" C:\\pages\\é {n}.html", body=os.urandom(600), content_type="text/html", context={"n": "a\nb" * 9000}
        )
        for n in range(5)
    ]
    with WarcWriter(raw, file_bytes=2000) as writer:
        for page in pages:
            writer.write_resource(page)
    assert (saved(raw), len(writer.files)) == (pages, 3)


def test_other_tools_read_what_is_saved(server, raw):
    from warcio import ArchiveIterator

    server.on("/acme", Answer(gzip.compress(b'{"jobs": []}'), headers={"Content-Encoding": "gzip", "X-Name": "Zoë"}))
    run(server, raw)
    with raw.piece(raw.files()[0]).open() as file:
        bodies = [record.content_stream().read() for record in ArchiveIterator(file, check_digests="raise")]
    assert bodies[0] == b'{"jobs": []}'
