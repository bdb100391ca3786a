import pytest

from tests.support.faults import PagedFaults, paged
from tests.support.markup import next_data
from tests.support.server import Answer

pytestmark = pytest.mark.slow


class TestDayforce(PagedFaults):
    source, target = "dayforce", "acme/CANDIDATEPORTAL"

    def serve(self, server, numbers):
        def search(request):
            asked = request.json()
            if (request.headers["X-CSRF-TOKEN"], request.headers["Cookie"]) != (
                "t0",
                "__Host-next-auth.csrf-token=t0%7Ch",
            ):
                return Answer("Forbidden", 403)
            offered = numbers if asked["cultureCode"] == "fr-CA" else []
            page = paged(offered, offset=asked["paginationStart"])
            ads = [{"jobPostingId": n, "jobBoardId": 8, "jobTitle": f"Cook {n}"} for n in page]
            return {"jobPostings": ads, "maxCount": len(offered)}

        site = {"queryKey": ["site-info"], "state": {"data": {"isoCultureCodes": ["en-CA", "fr-CA"]}}}
        cookies = {"Set-Cookie": "other=1; Path=/, __Host-next-auth.csrf-token=t0%7Ch; Path=/; Secure"}
        server.on("/acme/CANDIDATEPORTAL", next_data({"dehydratedState": {"queries": [site]}}))
        server.on("/api/auth/csrf", Answer({"csrfToken": "t0"}, headers=cookies))
        server.on("/api/geo/acme/jobposting/search", search)
        server.on("/api/geo/acme/jobposting/acme/fr-CA/8/*", {"jobPostingContent": {"jobDescription": "Cook well."}})
