import re

import pytest

from tests.support.faults import PagedFaults, paged
from tests.support.markup import ad_page, next_data
from tests.support.server import Answer

pytestmark = pytest.mark.slow


class TestJoin(PagedFaults):
    source, target = "join", "acme"

    def serve(self, server, numbers):
        def search(request):
            company, page = re.search(r"companyId: (\d+).*?page: (\d+)", request.json()["query"]).groups()
            found = paged(numbers, page=int(page) - 1) if company == "77" else []
            items = [{"id": n, "idParam": f"9{n}-cook", "title": f"Cook {n}"} for n in found]
            return {"data": {"publicJobs": {"items": items, "pageInfo": {"rowCount": len(numbers)}}}}

        server.on("/companies/acme", next_data({"initialState": {"company": {"id": 77}}}))
        server.on("/candidate-api/graphql", search)
        server.on("/companies/acme/*", lambda request: ad_page(title=f"Cook {request.path[-6]}"))

    def test_a_board_whose_page_is_gone_closes_its_ads_on_the_third_night(self, server, visit):
        self.serve(server, [1])
        visit()
        server.on("/companies/acme", Answer("gone", 404))
        assert ["now closed" in visit().problems[0] for _ in range(3)] == [False, False, True]
        assert visit.statuses() == {1: "closed"}
