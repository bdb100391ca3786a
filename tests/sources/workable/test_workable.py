from tests.support.faults import PagedFaults, SourceFaults, paged
from tests.support.server import Answer


class TestWorkable(SourceFaults):
    source, target = "workable", "acme"
    unknown = Answer("Not Found", 404)

    def serve(self, server, numbers):
        jobs = [{"shortcode": f"A{n}", "title": f"Cook {n}", "city": city} for n in numbers for city in ("Ely", "York")]
        server.on("/api/v1/widget/accounts/acme?details=true", {"name": "Acme Kitchens", "jobs": jobs})

    def test_a_board_takes_one_request_and_an_ad_one_row(self, server, visit):
        self.serve(server, [1, 2])
        visit()
        assert len(server.requests) == 1
        assert len(list(visit.workspace.extracted(self.source))) == 2


class TestWorkableEachAd(PagedFaults):
    source, target, settings = "workable", "acme", {"each_ad": True}

    def serve(self, server, numbers):
        def page(request):
            offset = int(request.json().get("token", 0))
            results = [{"shortcode": f"A{n}", "title": f"Cook {n}"} for n in paged(numbers, offset=offset)]
            following = {"nextPage": str(offset + 2)} if offset + 2 < len(numbers) else {}
            return {"total": len(numbers), "results": results, **following}

        server.on("/api/v3/accounts/acme/jobs", page)
        server.on("/api/v2/accounts/acme/jobs/*", lambda request: {"title": f"Cook {request.path[-1]}"})
