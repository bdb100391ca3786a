from tests.support.faults import SourceFaults
from tests.support.server import Answer


class TestAshby(SourceFaults):
    source, target = "ashby", "https://jobs.ashbyhq.com/Acme%20Kitchens"
    unknown = Answer("Not Found", 404)

    def serve(self, server, numbers):
        jobs = [{"id": f"a{n}", "title": f"Cook {n}", "isListed": True} for n in numbers]
        hidden = {"id": "b", "title": "Cook 99", "isListed": False}
        server.on("/posting-api/job-board/acme%20kitchens?includeCompensation=true", {"jobs": [*jobs, hidden]})
        server.on("/acme%20kitchens", "<title>Acme Kitchens Jobs</title>")

    def test_the_name_is_in_the_title_of_the_boards_page(self, server, visit):
        self.serve(server, [1])
        visit()
        assert [ad.context for ad in visit.workspace.extracted(self.source)] == [{"employer": "Acme Kitchens"}]
