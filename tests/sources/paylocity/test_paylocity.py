import json

import pytest

from tests.support.faults import SourceFaults
from tests.support.markup import ad_page
from tests.support.server import redirect

pytestmark = pytest.mark.slow

BOARD = "01234567-89ab-cdef-0123-456789abcdef"


class TestPaylocity(SourceFaults):
    source, target = "paylocity", BOARD

    def serve(self, server, numbers):
        jobs = [{"JobId": n, "JobTitle": f"Cook {n}"} for n in numbers] + [{"JobId": 9, "IsInternal": True}]
        server.on(f"/Recruiting/Jobs/All/{BOARD}", f"<script>window.pageData = {json.dumps({'Jobs': jobs})};</script>")
        server.on("/Recruiting/Jobs/Details/*", lambda request: ad_page(title=f"Cook {request.path[-1]}"))

    def test_the_page_for_an_unknown_board_is_named(self, server, visit):
        server.on(f"/Recruiting/Jobs/All/{BOARD}", redirect("/Recruiting/Jobs/JobNotFound"))
        server.on("/Recruiting/Jobs/JobNotFound", "<p>Sorry</p>")
        assert "Check the" in visit().problems[0]
