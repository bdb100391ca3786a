"""The faults that every API source must bear, run through a real workspace over loopback HTTP.

    class TestExample(SourceFaults):  # or PagedFaults, if the listing has pages
        source, target = "example", "acme"

        def serve(self, server, numbers):
            server.on("/boards/acme/jobs", {"jobs": [{"id": n, "title": f"Cook {n}"} for n in numbers]})

`serve` makes the server offer one ad for each number, titled "Cook <number>". A paged source serves them with
`paged`, two a page. The `server` and `visit` fixtures also serve a source's further tests in the same class.
"""

import re
from dataclasses import replace

import pytest

from jobextract import Workspace
from jobextract.pipeline.config import Config
from jobextract.source.registry import source_class
from tests.support.server import Answer, Server, encoded, redirect

PAGE_SIZE = 2


def paged(numbers, *, offset=None, page=None):
    """The numbers at this offset, or on this page counting from 0."""
    start = int(offset) if page is None else int(page) * PAGE_SIZE
    return list(numbers)[start : start + PAGE_SIZE]


class FaultyServer(Server):
    spoil = None  # a function from the due answer to another, or to None

    def _answer(self, request):
        answer = super()._answer(request)
        return (self.spoil and self.spoil(answer)) or answer


class Visit:
    """Downloads into one workspace, night after night."""

    def __init__(self, path, server, source, target, settings):
        self.workspace, self.server = Workspace(path), server
        self.source, self.target, self.settings = source, target, settings

    def __call__(self, *targets, **settings):
        """Returns the download's report. `server.requests` then holds only its requests."""
        self.server.requests.clear()
        settings = {"base_url": self.server.url, "delay": 0, "retries": 1, **self.settings, **settings}
        report = self.workspace.download(self.source, *(targets or [self.target]), **settings)
        return report.downloads[self.source]

    def rows(self):
        """The postings, as dictionaries."""
        assert not self.workspace.merge(workers=1).problems
        return self.workspace.load("postings").order("title").to_arrow_table().to_pylist()

    def statuses(self):
        return {int(re.search(r"Cook (\d+)", row["title"])[1]): row["status"] for row in self.rows()}

    def ads(self):
        """The numbers of the ads that were saved. Much quicker than `rows`."""
        found = (re.search(r"Cook (\d+)", str(ad.fields)) for ad in self.workspace.extracted(self.source))
        return sorted({int(number[1]) for number in found})

    def wholes(self):
        """For each listing so far, whether it may close ads."""
        replies = self.workspace.raw_records(self.source)
        return [reply.json()["whole"] for reply in replies if reply.role == "summary"]


class SourceFaults:
    source = target = None
    settings = {}
    secrets = {}  # environment variables
    unknown = Answer({"error": "Not Found"}, 404)  # the reply for an unknown target; None if there is no such thing

    def serve(self, server, numbers):
        raise NotImplementedError

    @property
    def lists_all(self):
        return source_class(self.source).lists_all

    @pytest.fixture
    def server(self):
        with FaultyServer() as running:
            yield running

    @pytest.fixture
    def visit(self, tmp_path, server, monkeypatch):
        for name, value in self.secrets.items():
            monkeypatch.setenv(name, value)
        return Visit(tmp_path / "data", server, self.source, self.target, self.settings)

    @pytest.mark.slow
    def test_only_a_whole_listing_closes_the_ads_that_it_lacks(self, server, visit):
        self.serve(server, [1, 2, 3])
        visit()
        self.serve(server, [1, 3])
        visit()
        statuses = visit.statuses()
        assert list(statuses) == [1, 2, 3]
        if self.lists_all:
            assert statuses == {1: "open", 2: "closed", 3: "open"}
            self.serve(server, [])
            visit()
            assert visit.statuses() == statuses
            visit()
            assert set(visit.statuses().values()) == {"closed"}
        else:
            assert "closed" not in statuses.values()

    def test_empty_board(self, server, visit):
        self.serve(server, [1])
        visit()
        self.serve(server, [])
        report = visit()
        assert (len(report.problems), len(report.held), report.partial) == (self.lists_all, self.lists_all, [])
        assert visit().problems == []
        assert visit.wholes() == [self.lists_all, False, self.lists_all]

    def test_unknown_board(self, server, visit):
        if self.unknown is None:
            pytest.skip("the service has no reply for an unknown target")
        server.on("/*", self.unknown)
        report = visit()
        assert len(report.problems) == len(report.failed) == 1
        assert "could not follow" not in report.problems[0]
        assert not any(visit.wholes())

    def check_that_a_lasting_redirect_closes(self, server, visit, route, status):
        self.serve(server, [1])
        visit()
        with Server() as home_page:
            server.on(route, redirect(home_page.url, status))
            assert all(visit().failed for _ in range(3))
        assert (visit.wholes(), visit.statuses()) == ([True, False, False, True], {1: "closed"})

    def test_last_page(self, server, visit):
        self.serve(server, range(1, 6))
        report = visit()
        assert (report.problems, report.partial) == ([], [])
        assert visit.ads() == [1, 2, 3, 4, 5]
        assert visit.wholes() == [self.lists_all]

    @pytest.mark.slow
    def test_the_self_test_reads_an_ad_and_stops(self, server, visit):
        self.serve(server, range(1, 10))
        settings = {"base_url": server.url, "delay": 0, **visit.settings}
        source = Config(visit.workspace.store).downloader(self.source, settings)
        source.is_sampling = True
        assert re.search(r": \d+ ads? \(title [1-9]", source.check(visit.workspace.store, self.target)[1])
        assert len(server.requests) <= 6

    def test_an_unchanged_night_saves_nothing_new(self, server, visit):
        self.serve(server, [1, 2, 3])
        visit()
        assert visit().fetched == 0

    @pytest.mark.parametrize("half", [b"\\ud83d", b"\xf0\x9f"], ids=["escaped", "as bytes"])
    def test_half_an_emoji_costs_no_ad(self, server, visit, half):
        def spoil(answer):
            body, content_type = encoded(answer.body)
            broken = b"&#55357;\x0b&nbsp;& " if half.isascii() and re.search(b"<rss|<workzag", body) else half
            headers = {"Content-Type": content_type, **answer.headers}
            return replace(answer, body=body.replace(b"Cook 2", b"Cook 2 " + broken), headers=headers)

        self.serve(server, [1, 2, 3])
        server.spoil = spoil
        assert visit().problems == []
        assert visit.ads() == [1, 2, 3]

    def test_429_is_waited_out(self, server, visit):
        self.serve(server, [1])
        server.spoil = lambda _: Answer("slow down", 429) if len(server.requests) == 1 else None
        assert visit().problems == []
        assert visit.ads() == [1]

    def test_lasting_429_is_a_failure(self, server, visit):
        server.on("/*", Answer("slow down", 429))
        [problem] = visit().problems
        assert "429" in problem
        assert not any(visit.wholes())

    @pytest.mark.parametrize("body", ["<html><p>Back soon</p></html>", {"message": "Back soon"}, b""], ids=repr)
    def test_200_of_the_wrong_shape(self, server, visit, body):
        server.on("/*", body)
        [problem] = visit().problems
        assert "wrong shape" in problem
        assert not any(visit.wholes())


class PagedFaults(SourceFaults):
    def test_repeated_page(self, server, visit):
        self.serve(server, [1, 2, 1, 2, 1, 2, 3])
        report = visit()
        assert report.problems or report.partial
        assert visit.ads() == [1, 2]
        assert visit.wholes() == [False]

    def test_a_failed_page_keeps_the_earlier_ones(self, server, visit):
        self.serve(server, range(1, 6))
        server.spoil = lambda answer: Answer("down", 500) if "Cook 3" in str(answer.body) else None
        assert visit().problems
        assert visit.ads() == [1, 2]
        assert visit.wholes() == [False]
