import pytest

from tests.support.faults import SourceFaults

pytestmark = pytest.mark.slow


class TestJazzHR(SourceFaults):
    source, target = "jazzhr", "acme"

    def serve(self, server, numbers):
        link = '<a class="job_title_link" href="/apply/jobs/details/key{0}?&">Cook {0}</a>'
        rows = "".join(f"<tr><td>{link.format(n)}<td>Ely" for n in numbers)
        server.on("/apply/jobs", f'<table id="jobs_table"><tr><th>Position{rows}</table>')
        server.on("/apply/key*", '<div id="job-description">Cook well.</div>')

    def test_a_closed_account_is_no_empty_board(self, server, visit):
        server.on("/apply/jobs", "<title>JazzHR - Inactive Career Page</title>")
        assert "account is closed" in visit().problems[0]
        assert [visit().gone for _ in range(3)] == [[], [], ["acme"]]
