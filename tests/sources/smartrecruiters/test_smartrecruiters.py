from tests.support.faults import PagedFaults, paged

POSTINGS = "/v1/companies/acme/postings"


class TestSmartRecruiters(PagedFaults):
    source, target = "smartrecruiters", "Acme"
    unknown = None

    def serve(self, server, numbers):
        def page(request):
            content = [{"id": str(n), "name": f"Cook {n}"} for n in paged(numbers, offset=request.query["offset"])]
            return {"totalFound": len(numbers), "content": content}

        server.on(POSTINGS, page)
        server.on(f"{POSTINGS}/*", {"jobAd": {"sections": {}}})

    def test_unknown_board(self, server, visit, caplog):
        self.serve(server, [])
        visit()
        assert "An unknown board looks the same" in caplog.text
