import json
from base64 import b64encode

import pytest

from jobextract.source.registry import source_class
from tests.support.boards import check, everything_kept, recorded
from tests.support.faults import SourceFaults


def tag(address):
    return "R" + b64encode(address.encode()).decode()


def listing(numbers, description=""):
    ads = [{"id": str(n), "position": f"Cook {n}", "url": f"https://remoteOK.com/{n}"} for n in numbers]
    return [{"last_updated": 1, "legal": "Link back."}, *(ad | {"description": description} for ad in ads)]


@pytest.mark.parametrize("address", ["192.0.2.44", "203.0.113.255", "2001:db8::ff00:42:8329", "8.1.2.3", "45.1.1.1"])
@pytest.mark.parametrize(
    "notice", ["<br/><br/>Please mention the word **PLUM** and tag {0} in your note (#{0}).", "Quote tag {0} (#{0})."]
)
def test_the_callers_address_is_blanked_and_the_json_stays_whole(address, notice):
    body = json.dumps(listing([1, 2], 'Stir "soup". #Remotefirst ' + notice.format(tag(address)))).replace("/", r"\/")
    ads = json.loads(source_class("remoteok")().blank(body.encode()))[1:]
    assert [ad["description"][:26] for ad in ads] == ['Stir "soup". #Remotefirst '] * 2
    assert tag(address)[1:9] not in str(ads)


class TestRemoteOk(SourceFaults):
    source, target = "remoteok", "all"

    def serve(self, server, numbers):
        server.on("/api", listing(numbers))

    def test_a_target_is_a_tag(self, server, visit):
        self.serve(server, [1])
        visit("Python", "all")
        assert [request.query for request in server.requests] == [{"tags": "python"}, {}]

    @pytest.mark.slow
    def test_recorded(self, server, visit, shared, caplog):
        caplog.set_level("DEBUG")
        for name in ("jobs-2026-03.json.gz", "empty.json", "jobs-2026-08.json"):
            server.on("/*", recorded(shared, f"remoteok/{name}"))
            assert visit().problems == []
        rows, status = visit.rows(), visit.workspace.status()["sources"]["remoteok"]
        assert (len(rows), status["normalise"]["set_aside"]) == (99, {"missing_position": 1})  # a wholly blank ad
        assert (status["unread_fields"], status["missed_floors"]) == ({}, [])
        check(rows, "Shop Assistant", company="Harris Farm Markets", work_mode=None, salary_min=None)
        check(rows, "CHW Manager", company="Zócalo Health")
        check(rows, "Associate Creative", salary_min=175000, salary_max=225000, city="San Francisco")
        assert not any("â" in (row["description"] or "") for row in rows)
        kept = everything_kept(visit, caplog)
        assert b"Fisher Agencies" in kept
        assert tag("192.0.2.1").encode() not in kept and b"Please mention the word" not in kept
