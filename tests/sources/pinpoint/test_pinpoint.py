import pytest

from tests.support.faults import SourceFaults

pytestmark = pytest.mark.slow


class TestPinpoint(SourceFaults):
    source, target = "pinpoint", "acme"

    def serve(self, server, numbers):
        server.on("/postings.json", {"data": [{"id": str(n), "title": f"Cook {n}"} for n in numbers]})
