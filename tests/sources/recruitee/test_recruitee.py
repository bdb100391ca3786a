from tests.support.faults import SourceFaults
from tests.support.server import Answer

HEADER = "X-Careers-Sites-Token"


class TestRecruitee(SourceFaults):
    source, target = "recruitee", "acme"

    def serve(self, server, numbers):
        template = {"id": 99, "title": "Cook 99", "tags": ["Sample"]}
        server.on("/api/offers/", {"offers": [*({"id": n, "title": f"Cook {n}"} for n in numbers), template]})

    def test_401_asks_for_a_token(self, server, visit):
        server.on("/api/offers/", Answer({"error": "Unauthorized"}, 401))
        assert "needs a token" in visit().problems[0]

    def test_a_token_goes_only_to_its_board_and_is_not_saved(self, server, visit, monkeypatch):
        monkeypatch.setenv("RECRUITEE_TOKENS", "Acme=first-secret-token==, other=second-secret-token")
        server.on("/*", lambda request: {"offers": [], "echo": request.headers[HEADER]})
        assert visit("acme", "open", base_url=server.url + "/{target}").problems == []
        sent = {request.path: request.headers[HEADER] for request in server.requests}
        assert sent == {"/acme/api/offers/": "first-secret-token==", "/open/api/offers/": None}
        saved = repr(list(visit.workspace.raw_records(self.source)))
        assert "echo" in saved
        assert "secret-token" not in saved

    def test_a_token_without_its_board_is_explained(self, server, visit, monkeypatch):
        monkeypatch.setenv("RECRUITEE_TOKENS", "only-a-token")
        server.on("/api/offers/", Answer(status=401))
        assert "RECRUITEE_TOKENS=acme=TOKEN" in visit().problems[0]
