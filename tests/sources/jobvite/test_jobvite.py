import pytest

from tests.support.faults import PagedFaults, paged
from tests.support.server import redirect

pytestmark = pytest.mark.slow


class TestJobvite(PagedFaults):
    source, target = "jobvite", "acme"
    unknown = redirect("/?invalid=1")

    def serve(self, server, numbers):
        def search(request):
            row = '<tr><td class="jv-job-list-name"><a href="/acme/job/oAAAAAA{0}">Cook {0}</a>'
            rows = "".join(map(row.format, paged(numbers, page=request.query["p"])))
            counter = f'<div class="jv-pagination-text">1-1 de {len(numbers)}</div>' * bool(numbers)
            return f'<body class="jv-page"><table>{rows}</table>{counter}'

        server.on("/robots.txt", "")
        server.on("/acme/search", search)
        server.on("/acme/job/*", '<div class="jv-job-detail-description">Cook well.</div>')

    def test_unknown_board(self, server, visit):
        server.on("/robots.txt", "")
        super().test_unknown_board(server, visit)
        assert [visit().gone for _ in range(3)] == [[], [], ["acme"]]
