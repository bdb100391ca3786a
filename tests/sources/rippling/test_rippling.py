from tests.support.faults import SourceFaults

JOBS = "/platform/api/ats/v1/board/acme/jobs"


class TestRippling(SourceFaults):
    source, target = "rippling", "acme"

    def serve(self, server, numbers, places=("Ely", "York")):
        entries = [
            {"uuid": f"a{n}", "name": f"Cook {n}", "workLocation": {"label": p}} for n in numbers for p in places
        ]
        server.on(JOBS, entries)
        server.on(f"{JOBS}/*", {"description": {"role": "<p>Cook well.</p>"}})

    def test_an_ad_is_asked_for_once_and_again_when_its_places_change(self, server, visit):
        for places, details in ((("Ely", "York"), 1), (("York", "Ely"), 0), (("York",), 1)):
            self.serve(server, [1], places)
            visit()
            assert server.paths.count(f"{JOBS}/a1") == details
