import pytest

from tests.support.faults import PagedFaults, paged
from tests.support.server import Answer

pytestmark = pytest.mark.slow

CAREERS = '<title>Careers at Acme</title><script>window._EF_GROUP_ID = "acme.example";</script>'


class TestEightfold(PagedFaults):
    source, target = "eightfold", "acme"

    def listing(self, numbers, request):
        assert request.query["domain"] == "acme.example"
        positions = [{"id": n, "name": f"Cook {n}"} for n in paged(numbers, offset=request.query["start"])]
        return {"positions": positions, "count": len(numbers)}

    def serve(self, server, numbers):
        server.on("/careers", CAREERS)
        server.on("/api/pcsx/search", lambda request: {"data": self.listing(numbers, request)})
        server.on("/api/pcsx/position_details", lambda request: {"data": {"id": int(request.query["position_id"])}})

    @pytest.mark.parametrize(("message", "ads"), [("PCSX is not enabled for this user.", [1, 2, 3]), ("Blocked", [])])
    def test_the_other_api_is_asked_only_where_the_first_is_switched_off(self, server, visit, message, ads):
        server.on("/careers", CAREERS)
        server.on("/api/pcsx/*", Answer({"message": message}, 403))
        server.on("/api/apply/v2/jobs", lambda request: self.listing([1, 2, 3], request))
        server.on("/api/apply/v2/jobs/*", lambda request: {"id": int(request.path[-1])})
        assert bool(visit().problems) == (not ads)
        assert [int(path[-1]) for path in server.paths if "/v2/jobs/" in path] == ads
