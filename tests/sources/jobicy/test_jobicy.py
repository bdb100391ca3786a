import pytest

from tests.support.boards import NO_LIMIT, check, read_all, recorded
from tests.support.faults import SourceFaults
from tests.support.server import Answer


class TestJobicy(SourceFaults):
    source, target = "jobicy", "all"
    settings = {"quota": NO_LIMIT}

    def serve(self, server, numbers):
        jobs = [{"id": n, "jobTitle": f"Cook {n}", "url": f"https://jobicy.com/jobs/{n}"} for n in numbers]
        server.on("/api/v2/remote-jobs", Answer({"jobs": jobs}, 200 if jobs else 404))

    def test_the_query(self, server, visit):
        self.serve(server, [1])
        visit("pastry", location=["New Zealand"], industry="dev")
        assert server.requests[0].query == {"count": "100", "tag": "pastry", "geo": "new-zealand", "industry": "dev"}

    def test_a_second_run_within_the_hour_asks_nothing(self, server, visit):
        self.serve(server, [1])
        visit(quota={})
        report = visit(quota={})
        assert (server.requests, report.problems) == ([], [])
        assert "1 per hour" in report.partial[0]

    def test_targets_take_turns(self, server, visit):
        self.serve(server, [1])
        assert visit("pastry", "grill", quota={}).failed == ["grill"]
        visit("pastry", "grill", quota={"hour": 2})
        assert [request.query["tag"] for request in server.requests] == ["grill"]

    def test_a_typo_does_not_cost_the_hour(self, server, visit):
        assert "3 to 50" in visit("go", quota={}).problems[0]
        assert "one location" in visit(location=["usa", "uk"], quota={}).problems[0]
        server.on("/*", Answer({"error": "Invalid value"}, 400))
        assert "get=industries" in visit(industry="soup", quota={}).problems[0]
        self.serve(server, [1])
        assert visit(quota={}).fetched == 1

    @pytest.mark.slow
    def test_recorded(self, server, visit, shared):
        server.on("/*", Answer(recorded(shared, "jobicy/404-empty.json"), 404))
        assert visit().problems == []
        server.on("/*", recorded(shared, "jobicy/jobs.json"), recorded(shared, "jobicy/filtered.json"))
        rows = read_all(visit, "all", "golang")
        assert len(rows) == 6
        check(rows, "Senior Cloud", company="Leidos", salary_max=195050, salary_period="year", remote_countries=["US"])
        check(rows, "Customer Service", salary_min=None, seniority="junior", posted_at="2026-07-18")
