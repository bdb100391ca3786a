import pytest
from jobextract.sources.lever import Lever

from jobextract.source import NetworkSettings
from tests.support.faults import PagedFaults, SourceFaults, paged
from tests.support.server import Answer


class TestLever(SourceFaults):
    source, target = "lever", "Acme"

    def serve(self, server, numbers):
        server.on("/v0/postings/Acme?mode=json", [{"id": f"a{n}", "text": f"Cook {n}"} for n in numbers])

    @pytest.mark.parametrize(
        ("page", "context"),
        [
            ("<title>Acme &amp; Daughters</title>", {"employer": "Acme & Daughters"}),
            ("<title>Come and cook | Acme</title>", None),
            ("<title>Just a moment...</title>", None),
            (Answer("<title>Acme</title>", 500), None),
        ],
    )
    def test_the_name_is_the_title_of_the_boards_page(self, server, visit, page, context):
        self.serve(server, [1])
        server.on("/Acme", page)
        assert visit().problems == []
        [ad] = visit.workspace.extracted(self.source)
        assert (ad.context or None) == context

    def test_an_unchanged_board_takes_one_request(self, server, visit):
        self.serve(server, [1])
        server.on("/Acme", "<title>Acme Kitchens</title>")
        visit()
        assert visit().fetched == 0
        assert server.paths == ["/v0/postings/Acme"]

    @pytest.mark.parametrize("status", [403, 404, 429, 503])
    def test_failing_pages_cost_a_few_requests_and_no_board(self, server, visit, status):
        server.on("/*", Answer("no", status))
        server.on("/robots.txt", "")
        server.on("/v0/postings/*", [{"id": "a1", "text": "Cook 1"}])
        report = visit(*"abcdefg")
        assert (report.problems, report.partial) == ([], [])
        assert [path for path in server.paths if len(path) == 2] == ["/a", "/b", "/c", "/d"]

    def test_the_name_outlasts_a_failure_of_the_page(self, server, visit):
        self.serve(server, [1])
        server.on("/Acme", "<title>Acme Kitchens</title>", Answer("down", 500))
        visit()
        self.serve(server, [2])
        visit()
        assert [ad.context for ad in visit.workspace.extracted(self.source)] == [{"employer": "Acme Kitchens"}] * 2

    def test_without_its_page_a_board_is_named_by_the_user_or_its_address(self, server, visit):
        for number, board in enumerate(("acme-kitchens", "qrs", "other")):
            server.on(f"/v0/postings/{board}", [{"id": "a", "text": f"Cook {number}"}])
        visit("acme-kitchens", "qrs", "other", company={"jobs.lever.co/other": "Orrin & Vale"})
        assert [row["company"] for row in visit.rows()] == ["Acme Kitchens", "QRS", "Orrin & Vale"]

    def test_a_mirror_also_serves_the_page(self):
        assert Lever().board_page("eu/Acme") == "https://jobs.eu.lever.co/Acme"
        mirrored = Lever(NetworkSettings(base_url="https://api.example.com"))
        assert mirrored.board_page("Acme") == "https://api.example.com/Acme"

    def test_the_page_is_not_asked_against_robots_txt(self, server, visit):
        self.serve(server, [1])
        server.on("/robots.txt", "User-agent: *\nDisallow: /")
        assert visit().problems == []
        assert "/Acme" not in server.paths


class TestLargeLever(PagedFaults):
    source, target = "lever", "acme"

    @pytest.fixture(autouse=True)
    def small_limit(self, monkeypatch):
        monkeypatch.setattr("jobextract.download.exchange.REPLY_BYTES", 5000)

    def serve(self, server, numbers):
        def page(request):
            if "skip" not in request.query:
                return " " * 5001
            return [{"id": f"a{n}", "text": f"Cook {n}"} for n in paged(numbers, offset=request.query["skip"])]

        server.on("/v0/postings/acme", page)
