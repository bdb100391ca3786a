import json

from tests.support.faults import SourceFaults
from tests.support.server import Answer

AD = {"@type": "JobPosting", "title": "Cook", "description": "<p>Cook lunch for forty people every day.</p>"}


class TestBreezy(SourceFaults):
    source, target = "breezy", "acme"

    def serve(self, server, numbers):
        server.on("/json", [{"id": f"a{n}", "friendly_id": f"a{n}-cook", "name": f"Cook {n}"} for n in numbers])
        server.on("/p/*", f'<script type="application/ld+json">{json.dumps(AD)}</script>')

    def test_a_refused_page_costs_only_the_text_and_a_later_list_erases_none(self, server, visit):
        self.serve(server, [1, 2])
        server.on("/p/a2-cook", Answer("refused", 403))
        assert "no details for a2" in visit().problems[0]
        self.serve(server, [1, 2, 3])
        visit()
        assert [(row["status"], bool(row["description"])) for row in visit.rows()] == [
            ("open", True),
            ("open", False),
            ("open", True),
        ]

    def test_a_deleted_boards_jobs_close(self, server, visit):
        self.check_that_a_lasting_redirect_closes(server, visit, "/json", 302)

    def test_a_wall_with_status_200_is_asked_for_again(self, server, visit):
        self.serve(server, [1])
        server.on("/p/*", "<title>Just a moment...</title>")
        assert "wrong shape" in visit().problems[0]
        self.serve(server, [1])
        visit()
        assert "/p/a1-cook" in server.paths
