import pytest

from tests.support.boards import check, read_all, recorded
from tests.support.faults import PagedFaults, paged


class TestArbeitnow(PagedFaults):
    source, target = "arbeitnow", "all"

    def serve(self, server, numbers):
        def page(request):
            due = paged(numbers, page=int(request.query["page"]) - 1)
            jobs = [{"slug": f"cook-{n}", "title": f"Cook {n}", "url": f"https://www.arbeitnow.com/{n}"} for n in due]
            return {"data": jobs, "links": {"next": "https://www.arbeitnow.com/api/job-board-api?search=x&page=2"}}

        server.on("/api/job-board-api", page)

    def test_pages_are_counted_not_followed(self, server, visit):
        self.serve(server, [1, 2, 3])
        visit()
        assert [request.query for request in server.requests] == [{"page": page} for page in "123"]

    @pytest.mark.slow
    def test_recorded(self, server, visit, shared):
        server.on("/*", recorded(shared, "arbeitnow/page-1.json"), {"data": []})
        rows = read_all(visit)
        assert len(rows) == 2
        check(rows, "Werkstudent", city="Offenburg", country="DE", salary_min=16.5, work_mode=None)
        check(rows, "Senior QA", work_mode="remote", employment_types=["full_time"], posted_at="2026-08-15")
