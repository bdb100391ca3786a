import json
from html import escape

import pytest

from tests.support.boards import check, read_all, recorded
from tests.support.faults import SourceFaults


def page(**props):
    return f'<div data-page="{escape(json.dumps({"props": props}))}"></div>'


def entry(number, age="3 days"):
    return {"id": number, "title": f"Cook {number}", "url": f"/companies/inn/jobs/{number}", "createdAt": age}


class TestYCombinator(SourceFaults):
    source, target = "ycombinator", "operations"

    def serve(self, server, numbers, age="3 days"):
        server.on("/jobs/role/operations", page(jobPostings=[entry(number, age) for number in numbers]))
        job = {"description": "## The work\nYou will cook lunch for the team.", "visa": "Will sponsor"}
        server.on("/companies/*", page(job=job | {"hiringManager": {"name": "Hiring Contact"}}))

    @pytest.mark.parametrize(
        ("target", "places", "path"),
        [
            ("all", [], "/jobs"),
            ("all", ["New York"], "/jobs/location/new-york"),
            ("Software Engineer", ["remote"], "/jobs/role/software-engineer/remote"),
        ],
    )
    def test_addresses(self, server, visit, target, places, path):
        server.on(path, page(jobPostings=[]))
        assert visit(target, location=places).problems == []

    def test_an_older_age_is_no_change(self, server, visit):
        self.serve(server, [1])
        visit()
        self.serve(server, [1], age="4 days")
        visit()
        assert server.paths == ["/robots.txt", "/jobs/role/operations"]

    def test_robots_txt_governs(self, server, visit):
        self.serve(server, [1])
        server.on("/robots.txt", "User-agent: *\nDisallow: /companies/")
        assert "robots.txt" in visit().problems[0]
        assert visit.ads() == [1]

    def test_a_wall_for_a_detail_is_tried_again(self, server, visit):
        self.serve(server, [1])
        server.on("/companies/*", "<p>One moment</p>")
        assert "wrong shape" in visit().problems[0]
        self.serve(server, [1])
        visit()
        assert "/companies/inn/jobs/1" in server.paths

    @pytest.mark.slow
    def test_the_detail_completes_the_entry(self, server, visit):
        self.serve(server, [1])
        visit()
        self.serve(server, [1], age="4 days")
        visit()
        [row] = visit.rows()
        assert "cook lunch" in row["description"]
        assert row["visa_sponsorship"] == "offered" and "sponsor" not in row["description"]
        cited = [(each["text"], each["method"]) for each in row["evidence"] if each["field"] == "visa_sponsorship"]
        assert cited == [("Will sponsor", "structured")]
        assert "Hiring Contact" not in str(row)

    @pytest.mark.slow
    def test_recorded(self, server, visit, shared):
        server.on("/jobs/*", recorded(shared, "ycombinator/listing.html"))
        rows = read_all(visit)
        assert len(rows) == 2
        row = check(rows, "Backend", city="Bengaluru", salary_min=1_800_000, salary_currency="INR")
        assert (row["fetched_at"].date() - row["posted_at"]).days == 21
