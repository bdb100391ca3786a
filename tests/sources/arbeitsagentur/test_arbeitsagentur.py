from base64 import b64decode

import pytest

from jobextract.util.errors import UsageError
from tests.support.boards import check, recorded_json
from tests.support.faults import PagedFaults, paged
from tests.support.server import Answer

SERVICE = "/jobboerse/jobsuche-service/pc"


def entry(number):
    return {"referenznummer": f"10000-{number}-S", "stellenangebotsTitel": f"Cook {number}"}


def detail(request):
    number = b64decode(request.path.rpartition("/")[2]).decode().split("-")[1]
    return entry(number) | {
        "stellenangebotsBeschreibung": "Sie kochen mittags für unsere Gäste und planen den Einkauf."
    }


class TestArbeitsagentur(PagedFaults):
    source, target = "arbeitsagentur", "Koch"

    def serve(self, server, numbers):
        def page(request):
            due = [entry(number) for number in paged(numbers, page=int(request.query["page"]) - 1)]
            return {"maxErgebnisse": len(numbers)} | ({"ergebnisliste": due} if due else {})

        server.on(f"{SERVICE}/v6/jobs", page)
        server.on(f"{SERVICE}/v4/jobdetails/*", detail)

    def test_the_requests(self, server, visit):
        self.serve(server, [1])
        visit(location=["Köln"], distance=20, days=7, offer="apprenticeship")
        wanted = {"was": "Koch", "wo": "Köln", "umkreis": "20", "veroeffentlichtseit": "7", "angebotsart": "4"}
        assert server.requests[0].query == wanted | {"size": "100", "page": "1"}
        assert [request.headers["X-API-Key"] for request in server.requests] == ["jobboerse-jobsuche"] * 2

    def test_days_that_the_agency_would_ignore(self, visit):
        with pytest.raises(UsageError, match="1, 7, 14 or 28"):
            visit(days=30)

    def test_a_last_page_that_has_emptied_meanwhile(self, server, visit):
        self.serve(server, [])
        first = {"maxErgebnisse": 3, "page": 1, "size": 2, "ergebnisliste": [entry(1), entry(2)]}
        server.on(f"{SERVICE}/v6/jobs", first, {"maxErgebnisse": 2, "page": 2, "size": 2})
        assert visit().problems == []
        assert visit.ads() == [1, 2]

    def test_a_withdrawn_version(self, server, visit):
        server.on("/*", Answer("No match found for request", 403))
        assert "newer jobextract" in visit().problems[0]

    def test_only_new_ads_cost_a_detail(self, server, visit):
        self.serve(server, [1])
        visit()
        self.serve(server, [2, 1])
        visit()
        assert len(server.requests) == 2

    def test_an_unknown_place_is_no_empty_result(self, server, visit):
        server.on("/*", {"maxErgebnisse": 0, "woOutput": {"suchmodus": "UNGUELTIG"}})
        assert "knows no place 'Koeln'" in visit(location=["Koeln"]).problems[0]

    def test_a_renamed_list_is_no_empty_result(self, server, visit):
        server.on("/*", {"maxErgebnisse": 1, "treffer": [entry(1)]})
        assert "wrong shape" in visit().problems[0]

    @pytest.mark.slow
    def test_an_ad_outlives_a_404_of_its_detail_and_keeps_its_text(self, server, visit):
        self.serve(server, [1])
        visit()
        self.serve(server, [2, 1])
        server.on(f"{SERVICE}/v4/jobdetails/*", Answer("", 404))
        visit()
        assert [(row["status"], bool(row["description"])) for row in visit.rows()] == [("open", True), ("open", False)]

    @pytest.mark.slow
    def test_recorded(self, server, visit, shared):
        search, whole = (recorded_json(shared, f"arbeitsagentur/{name}.json") for name in ("search", "detail"))
        search["ergebnisliste"].append({"referenznummer": whole["referenznummer"], "stellenangebotsTitel": "Software"})
        server.on(f"{SERVICE}/v6/jobs", search)
        server.on(f"{SERVICE}/v4/jobdetails/MTQyMjUtNWNjYzY1NmM1NDMwYjc2NC1T", whole)
        assert visit().problems == []
        rows = visit.rows()
        assert (len(rows), visit.workspace.status()["sources"]["arbeitsagentur"]["unread_fields"]) == (3, {})
        row = check(rows, "Software", city="Hamburg", salary_max=71321.79, salary_currency="EUR", salary_period="year")
        assert "PETRA IV" in row["description"] and row["work_mode"] != "remote"
        ranged = [row for row in rows if row["company"] == "eWolff GmbH"]
        check(ranged, "Data", city="Bielefeld", salary_min=65000, salary_max=95000, work_mode=None)
