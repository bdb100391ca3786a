from threading import Event

from jobextract.normalise.place import gazetteer
from tests.support.processes import board_job
from tests.support.server import Server


def test_only_a_first_run_indexes_the_places_while_it_downloads(workspace, monkeypatch):
    began, overlapped, index_file = Event(), [], gazetteer.index_file
    monkeypatch.setattr(gazetteer, "index_file", lambda: began.set() or index_file())

    def listing(request):
        overlapped.append(began.wait(0 if overlapped else 30))
        return {"jobs": [board_job("alder", 1)], "meta": {"total": 1}}

    with Server() as server:
        server.on("/v1/boards/alder/jobs", listing)
        for _ in range(2):
            began.clear()
            assert not workspace.run("greenhouse", "alder", base_url=server.url, delay=0).problems
    assert overlapped[0] and not overlapped[-1]
