import pytest

from tests.support.faults import SourceFaults
from tests.support.server import Answer

JOBS = "/v1/boards/acme/jobs?content=true&pay_transparency=true"


def board(numbers, total=None):
    return {"jobs": [{"id": n, "title": f"Cook {n}"} for n in numbers], "meta": {"total": total or len(numbers)}}


class TestGreenhouse(SourceFaults):
    source, target = "greenhouse", "acme"

    def serve(self, server, numbers):
        server.on(JOBS, Answer(board(numbers), etag=True))

    def test_the_second_request_is_conditional(self, server, visit):
        self.serve(server, [1])
        visit()
        visit()
        assert [request.status for request in server.requests] == [304]

    def test_fewer_ads_than_counted_are_a_partial_listing(self, server, visit):
        server.on(JOBS, board([1], total=9))
        assert visit().partial == ["acme: it gave 1 of the 9 ads that it counts."]
        assert visit.wholes() == [False]

    def test_a_renamed_id_closes_nothing(self, server, visit):
        server.on(JOBS, {"jobs": [{"key": 1, "title": "Cook 1"}]})
        assert "no 'id'; their fields are: key, title" in (problem := visit().problems[0]) and "`id_field`" in problem
        assert not any(visit.wholes())

    def test_only_base_pay_is_the_salary_where_the_ad_gives_it(self, server, visit):
        base = "&lt;p&gt;The base salary is $70,000 - $80,000 per year.&lt;/p&gt;"
        cases = [
            ("OTE Range", base, 70_000),
            ("Annual Salary (On-Target Earnings)", base, 70_000),
            ("Bonus Range", "Sell.", None),
            ("OTE Range", "Sell.", 140_000),
            ("Base Salary, plus bonus", base, 140_000),
        ]
        pay = {"min_cents": 14_000_000, "max_cents": 16_000_000, "currency_type": "USD"}
        jobs = [
            {"id": n, "title": f"Cook {n}", "content": text, "pay_input_ranges": [pay | {"title": title}]}
            for n, (title, text, _) in enumerate(cases, 1)
        ]
        server.on(JOBS, {"jobs": jobs})
        visit()
        assert [row["salary_min"] for row in visit.rows()] == [low for *_, low in cases]

    def test_spellings_are_one_board(self, server, visit):
        self.serve(server, [1])
        visit("ACME", "https://boards.greenhouse.io/embed/job_board?for=Acme", " acme/")
        assert len(server.requests) == 1
        assert {ad.target for ad in visit.workspace.extracted(self.source)} == {"acme"}

    def test_a_target_that_is_no_board_fails_alone(self, server, visit):
        self.serve(server, [1])
        [problem] = visit("https://www.example.com/careers?gh_jid=4", "acme").problems
        assert problem.endswith("such as https://job-boards.greenhouse.io/acme.")
        assert server.paths == ["/v1/boards/acme/jobs"]


class TestLargeGreenhouse(SourceFaults):
    source, target = "greenhouse", "acme"

    @pytest.fixture(autouse=True)
    def small_limit(self, monkeypatch):
        monkeypatch.setattr("jobextract.download.exchange.REPLY_BYTES", 5000)

    def serve(self, server, numbers):
        server.on("/v1/boards/acme/jobs", lambda request: " " * 5001 if request.query else board(numbers))
        server.on("/v1/boards/acme/jobs/*", {"content": "Cook well."})

    def test_the_texts_come_one_by_one(self, server, visit):
        self.serve(server, [1, 2])
        visit()
        assert server.requests[1].query == {}
        assert [ad.fields["content"] for ad in visit.workspace.extracted(self.source)] == ["Cook well."] * 2
