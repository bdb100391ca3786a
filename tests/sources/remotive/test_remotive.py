import pytest

from tests.support.boards import check, read_all, recorded
from tests.support.faults import SourceFaults


def listing(numbers, **more):
    return {"jobs": [{"id": n, "title": f"Cook {n}", "url": f"https://remotive.com/{n}"} for n in numbers], **more}


class TestRemotive(SourceFaults):
    source, target = "remotive", "all"
    settings = {"quota": {"minute": 100}}

    def serve(self, server, numbers):
        server.on("/api/remote-jobs", listing(numbers))

    def test_four_calls_a_day(self, server, visit):
        self.serve(server, [1])
        for _ in range(4):
            assert visit().partial == []
        report = visit()
        assert (server.requests, report.problems) == ([], [])
        assert "4 per day" in report.partial[0]

    def test_a_list_short_of_its_count_is_not_whole(self, server, visit):
        server.on("/*", listing([1], **{"total-job-count": 9}))
        assert visit().partial
        assert visit.wholes() == [False]

    def test_keywords_are_refused(self, server, visit):
        assert "no search" in visit("cook").problems[0]

    @pytest.mark.slow
    def test_recorded(self, server, visit, shared):
        server.on("/*", recorded(shared, "remotive/jobs.json.gz"))
        rows = read_all(visit)
        assert len(rows) == 42
        check(
            rows, "Patient Care", company="STATLINX", posted_at="2026-07-16", remote_countries=["US"], salary_min=36000
        )
        check(rows, "Senior Independent Software", country=None, remote_countries=[], salary_period="hour")
        assert not any("blank.gif" in row["description_html"] for row in rows)
