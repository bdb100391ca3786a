import pytest

from tests.support.boards import check, everything_kept, read_all, recorded
from tests.support.faults import PagedFaults, paged

KEY, EMAIL = "kY8/pQ2+zR5tV7wX9aB1cD3eF=", "owner@example.org"


def listing(numbers, total):
    ads = [
        {"PositionID": "SAME", "PositionURI": f"https://www.usajobs.gov:443/job/{n}", "PositionTitle": f"Cook {n}"}
        for n in numbers
    ]
    items = [{"MatchedObjectDescriptor": ad} for ad in ads]
    return {"SearchResult": {"SearchResultCountAll": total, "SearchResultItems": items}}


class TestUsaJobs(PagedFaults):
    source, target = "usajobs", "cook"
    secrets = {"USAJOBS_API_KEY": KEY, "USAJOBS_EMAIL": EMAIL}

    def serve(self, server, numbers):
        server.on(
            "/api/search", lambda request: listing(paged(numbers, page=int(request.query["Page"]) - 1), len(numbers))
        )

    def test_the_request(self, server, visit):
        self.serve(server, [1])
        visit(location=["Boise, Idaho"], distance=80, days=7, remote=False)
        [request] = server.requests
        assert (request.headers["Authorization-Key"], request.headers["User-Agent"]) == (KEY, EMAIL)
        wanted = {"Keyword": "cook", "LocationName": "Boise, Idaho", "Radius": "50", "DatePosted": "7"}
        assert (wanted | {"RemoteIndicator": "False", "ResultsPerPage": "500"}).items() <= request.query.items()

    def test_a_missing_key_says_how_to_get_one(self, server, visit, monkeypatch):
        monkeypatch.setenv("USAJOBS_API_KEY", " ")
        assert "developer.usajobs.gov" in visit().problems[0]
        assert server.requests == []

    @pytest.mark.slow
    def test_no_key_is_kept(self, server, visit, caplog):
        caplog.set_level("DEBUG")
        server.on("/*", lambda request: listing([1], 1) | {"Echo": dict(request.headers)})
        visit()
        visit.rows()
        kept = everything_kept(visit, caplog)
        assert b"Authorization-Key" in kept
        assert KEY.encode() not in kept and EMAIL.encode() not in kept

    @pytest.mark.slow
    def test_recorded(self, server, visit, shared):
        server.on("/*", *(recorded(shared, f"usajobs/search-{year}.json") for year in (2016, 2026)), listing([], 0))
        rows = read_all(visit)
        assert len(rows) == 17
        check(rows, "REGISTERED NURSE", city="Eugene", region="Oregon", salary_min=60666, expires_at="2016-05-13")
        check(rows, "FITNESS", salary_min=13.79, salary_period="hour")
        check(rows, "Fall 2016", salary_min=None, employment_types=["part_time", "internship"])
        check(rows, "General Engineer", source_id="875440800", work_mode="remote", remote_countries=["US"])
