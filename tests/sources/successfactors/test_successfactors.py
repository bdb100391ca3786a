import pytest

from tests.support.faults import PagedFaults, paged

pytestmark = pytest.mark.slow


class TestSuccessFactors(PagedFaults):
    source, target = "successfactors", "jobs.example.com"

    def serve(self, server, numbers):
        def search(request):
            link = '<tr class="data-row"><td><a class="jobTitle-link" href="/job/Ely-Cook/{0}/">Cook {0}</a>'
            rows = "".join(map(link.format, paged(numbers, offset=request.query["startrow"])))
            counter = f'<span class="paginationLabel">Results <b>1 – 1</b> of <b>{len(numbers)}</b></span>'
            return f"{counter}<table>{rows}</table>" if rows else '<div id="noresults"></div>'

        server.on("/search/", search)
        server.on("/job/*", '<span itemprop="description">Cook well.</span>')

    def test_a_list_that_the_browser_builds_points_to_careers(self, server, visit):
        server.on("/search/", '<link rel="stylesheet" href="/platform/css/j2w/site.css"><div id="app"></div>')
        assert "`careers`" in visit().problems[0]

    def test_robots_txt_is_obeyed(self, server, visit):
        self.serve(server, [1])
        server.on("/robots.txt", "User-agent: *\nDisallow: /")
        assert "robots.txt" in visit().problems[0]
        assert server.paths == ["/robots.txt"]
