import pytest

from tests.support.faults import PagedFaults, paged
from tests.support.server import Answer

pytestmark = pytest.mark.slow

SEARCH = "/partenaire/offresdemploi/v2/offres/search"
SECRET, TOKEN = "s3cret-0123456789abcdef", "token-0123456789abcdef"


class TestFranceTravail(PagedFaults):
    source, target = "francetravail", "cuisinier"
    secrets = {"FRANCETRAVAIL_CLIENT_ID": "PAR_acme_0123456789", "FRANCETRAVAIL_CLIENT_SECRET": SECRET}

    @pytest.fixture(autouse=True)
    def token(self, server, visit):
        visit.settings = {"token_url": f"{server.url}/token"}
        server.on("/token", {"access_token": TOKEN, "expires_in": 1499})

    def serve(self, server, numbers):
        def search(request):
            page = paged(numbers, offset=request.query["range"].partition("-")[0])
            body = {
                "resultats": [{"id": f"A{n}", "intitule": f"Cook {n}"} for n in page],
                "echo": dict(request.headers),
            }
            return Answer(body, 206, {"Content-Range": f"offres 0-1/{len(numbers)}"}) if page else Answer(status=204)

        server.on(SEARCH, search)

    def test_one_token_serves_all_pages_and_is_not_saved(self, server, visit):
        self.serve(server, [1, 2, 3])
        visit(location=["2A"], days=7)
        token, first, _ = server.requests
        assert SECRET in token.body.decode()
        assert first.headers["Authorization"] == f"Bearer {TOKEN}"
        assert {
            "motsCles": "cuisinier",
            "departement": "2A",
            "publieeDepuis": "7",
            "range": "0-149",
        }.items() <= first.query.items()
        assert not any(TOKEN.encode() in reply.body for reply in visit.workspace.raw_records(self.source))

    def test_a_wrong_key_says_how_to_get_one(self, server, visit):
        server.on("/token", Answer({"error": "invalid_client"}, 400))
        assert "francetravail.io" in visit().problems[0]

    def test_ads_in_the_recorded_shape(self, server, visit, shared):
        body = (shared / "services/boards/francetravail/search.json").read_bytes()
        server.on(SEARCH, Answer(body, 206, {"Content-Range": "offres 0-1/2"}))
        visit()
        columns = ("company", "city", "salary_min", "salary_max", "salary_period", "experience_years_min")
        assert [tuple(row[name] for name in columns) for row in visit.rows()] == [
            ("EXEMPLE SAS", "Courbevoie", 30000, 40000, "year", 3),
            (None, "Lyon", 17, 18.7, "hour", 0),
        ]
