import pytest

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

    def test_the_page_is_not_asked_against_robots_txt(self, server, visit):
        self.serve(server, [1])
        server.on("/robots.txt", "User-agent: *\nDisallow: /")
        assert visit().problems == []
        assert "/Acme" not in server.paths


class TestLargeLever(PagedFaults):
    source, target, settings = "lever", "acme", {"large_boards": ["jobs.lever.co/acme"]}

    def serve(self, server, numbers):
        def page(request):
            return [{"id": f"a{n}", "text": f"Cook {n}"} for n in paged(numbers, offset=request.query["skip"])]

        server.on("/v0/postings/acme", page)
