import pytest

from jobextract.util.errors import UsageError
from tests.support.boards import check, everything_kept, read_all, recorded
from tests.support.faults import PagedFaults, paged
from tests.support.server import Answer

APP_ID, APP_KEY = "0a1b2c3d", "5f0e9d8c7b6a5f0e9d8c7b6a5f0e9d8c"


def job(number):
    link = f"https://www.adzuna.co.uk/jobs/land/ad/{number}?utm_medium=api&utm_source={APP_ID}"
    return {"id": str(number), "title": f"Cook {number}", "redirect_url": link}


class TestAdzuna(PagedFaults):
    source, target, unknown = "adzuna", "gb:cook", None
    secrets = {"ADZUNA_APP_ID": APP_ID, "ADZUNA_APP_KEY": APP_KEY}

    def serve(self, server, numbers):
        def page(request):
            due = paged(numbers, page=int(request.path.rpartition("/")[2]) - 1)
            return {"count": len(numbers), "results": [job(number) for number in due]}

        server.on("/v1/api/jobs/*", page)

    def test_each_place_is_a_search(self, server, visit):
        self.serve(server, [1])
        assert visit("line cook", country="UK", location=["Leeds", "York"], distance=5, days=3).problems == []
        assert server.paths == ["/v1/api/jobs/gb/search/1"] * 2
        assert [request.query["where"] for request in server.requests] == ["Leeds", "York"]
        wanted = {"what": "line cook", "distance": "5", "max_days_old": "3", "app_id": APP_ID, "app_key": APP_KEY}
        assert wanted.items() <= server.requests[0].query.items()

    def test_a_new_tracking_value_is_no_edit(self, server, visit):
        for search in "ab":
            found = job(1) | {"adref": search, "redirect_url": f"{job(1)['redirect_url']}&se={search}"}
            server.on("/v1/api/jobs/*", {"count": 1, "results": [found]})
            visit()
            assert visit.workspace.merge().tables.rows["changes"] == 1

    def test_all_sends_no_keywords(self, server, visit):
        self.serve(server, [1])
        visit("de:all")
        assert "what" not in server.requests[0].query

    def test_no_country_is_assumed(self, server, visit):
        assert "--country" in visit("cook").problems[0]
        assert server.requests == []

    def test_a_missing_key_says_how_to_get_one(self, server, visit, monkeypatch):
        monkeypatch.delenv("ADZUNA_APP_KEY")
        [problem] = visit("gb:cook", "gb:baker").problems
        assert "ADZUNA_APP_KEY" in problem and "developer.adzuna.com" in problem
        assert server.requests == []

    def test_a_wrong_key(self, server, visit):
        server.on("/*", Answer({"exception": "AUTH_FAIL"}, 401))
        assert "Check ADZUNA_APP_ID" in visit().problems[0]

    def test_max_ads_is_told(self, server, visit):
        self.serve(server, range(1, 9))
        assert "4 of 8" in visit(max_ads=3).partial[0]

    def test_the_quota_holds_across_runs_and_keeps_what_came(self, server, visit):
        self.serve(server, range(1, 5))
        visit(quota={"day": 3})
        self.serve(server, range(5, 9))
        [problem] = visit("gb:baker", quota={"day": 3}).problems
        assert "3 per day" in problem
        assert len(server.requests) == 1
        assert visit.ads() == [1, 2, 3, 4, 5, 6]

    @pytest.mark.parametrize("wrong", [{"quota": {"year": 5}}, {"quota": {"day": 0}}, {"max_ads": 0}, {"days": -1}])
    def test_wrong_settings(self, visit, wrong):
        with pytest.raises(UsageError, match=next(iter(wrong))):
            visit(**wrong)

    @pytest.mark.slow
    def test_no_key_is_kept(self, server, visit, caplog):
        caplog.set_level("DEBUG")
        self.serve(server, [1, 2, 3])
        visit()
        server.on("/v1/api/jobs/de/*", lambda request: f"<p>No such call: {request.target}</p>")
        server.on("/v1/api/jobs/fr/*", lambda request: Answer(request.target, 500))
        problems = visit("de:koch", "fr:chef").problems
        assert len(problems) == 2
        assert "REDACTED" not in str([(row["url"], row["apply_url"]) for row in visit.rows()])
        kept = everything_kept(visit, caplog) + str(problems).encode()
        assert b"No such call" in kept and b"Cook 3" in kept
        assert APP_ID.encode() not in kept and APP_KEY.encode() not in kept

    @pytest.mark.slow
    def test_recorded(self, server, visit, shared):
        server.on("/*", *(recorded(shared, f"adzuna/search-us-{year}.json") for year in (2025, 2020)), {"results": []})
        rows = read_all(visit, "us:all")
        new, old = ([row for row in rows if row["posted_at"].year == year] for year in (2025, 2020))
        assert (len(new), len(old)) == (3, 3)
        check(new, "Payroll", city="Herndon", salary_min=130487.75, salary_currency="USD", salary_is_estimate=True)
        check(old, "Software Developer", city=None, region="New York", salary_min=None)
        assert not any("Glassdoor" in row["company"] for row in rows)
        assert {row["description_quality"] for row in rows} == {"truncated"}
