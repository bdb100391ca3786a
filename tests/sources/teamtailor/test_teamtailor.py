from tests.support.faults import PagedFaults, paged
from tests.support.server import Answer


class TestTeamtailor(PagedFaults):
    source, target = "teamtailor", "acme"
    unknown = Answer(status=404)

    def serve(self, server, numbers):
        def page(request):
            page = int(request.query.get("page", 1))
            items = [{"id": f"a{n}", "title": f"Cook {n}"} for n in paged(numbers, page=page - 1)]
            following = {"next_url": f"{server.url}/jobs.json?page={page + 1}"} if paged(numbers, page=page) else {}
            return {"title": "Acme", "items": items, **following}

        server.on("/jobs.json", page)
