from tests.support.faults import SourceFaults
from tests.support.server import redirect


class TestBambooHR(SourceFaults):
    source, target = "bamboohr", "acme"
    unknown = redirect("/settings/account/expired.php")

    def serve(self, server, numbers):
        result = [{"id": str(n), "jobOpeningName": f"Cook {n}"} for n in numbers]
        server.on("/careers/list", {"meta": {"totalCount": len(result)}, "result": result})
        server.on("/careers/company-info", {"result": {"name": "Acme Kitchens"}})
        server.on("/careers/*", {"result": {"jobOpening": {"description": "Cook well."}}})

    def test_a_deleted_boards_jobs_close(self, server, visit):
        self.check_that_a_lasting_redirect_closes(server, visit, "/careers/list", 302)

    def test_the_name_is_asked_once_and_only_with_details(self, server, visit):
        self.serve(server, [1, 2])
        visit()
        assert server.paths.count("/careers/company-info") == 1
        assert [ad.context["employer"] for ad in visit.workspace.extracted(self.source)] == ["Acme Kitchens"] * 2
        visit()
        assert server.paths == ["/careers/list"]
