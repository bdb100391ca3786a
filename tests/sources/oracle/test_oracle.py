import re

import pytest

from tests.support.faults import PagedFaults, paged

pytestmark = pytest.mark.slow

API = "/hcmRestApi/resources/latest/recruitingCEJobRequisition"
SITES = "abcd.fa.em2.oraclecloud.com/hcmUI/CandidateExperience/en/sites"


class TestOracle(PagedFaults):
    source, target = "oracle", f"{SITES}/CX_1"

    def serve(self, server, numbers):
        def search(request):
            page = paged(numbers, offset=re.search(r"offset=(\d+)", request.query["finder"])[1])
            ads = [{"Id": str(n), "Title": f"Cook {n}", "Relevancy": 3} for n in page]
            return {"items": [{"TotalJobsCount": len(numbers), "requisitionList": ads}], "hasMore": False}

        server.on(f"{API}s", search)
        server.on(f"{API}Details", {"items": [{"ExternalDescriptionStr": "<p>Cook well.</p>"}]})

    def test_a_named_site_is_asked_for_by_its_number(self, server, visit):
        self.serve(server, [1])
        server.on("/hcmUI/*", '<title>Acme Career Site UK</title><base href="/" data-sitenumber="CX_7">')
        assert visit(f"{SITES}/Kitchens").problems == []
        finders = [request.query["finder"] for request in server.requests if request.path.startswith(API)]
        assert finders == [
            "findReqs;siteNumber=CX_7,limit=200,offset=0,sortBy=POSTING_DATES_DESC",
            'ById;Id="1",siteNumber=CX_7',
        ]
        assert [row["company"] for row in visit.rows()] == ["Acme"]

    def test_an_ad_that_is_withdrawn_during_the_run_is_no_failure(self, server, visit):
        self.serve(server, [1])
        server.on(f"{API}Details", {"items": []})
        assert (visit().problems, visit.ads()) == ([], [])
