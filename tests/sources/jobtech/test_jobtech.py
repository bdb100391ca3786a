import json
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest
from jobextract.sources.jobtech import stream

from tests.support.boards import check, read_all, recorded, recorded_json
from tests.support.faults import PagedFaults, paged
from tests.support.server import Answer


def ad(number):
    return {"id": str(number), "headline": f"Cook {number}", "removed": False}


def lines(*ads):
    return "".join(json.dumps(each) + "\n" for each in ads).encode()


class TestJobTech(PagedFaults):
    source, target = "jobtech", "kock"

    def serve(self, server, numbers):
        def page(request):
            return {
                "total": {"value": len(numbers)},
                "hits": [*map(ad, paged(numbers, offset=request.query["offset"]))],
            }

        server.on("/search", page)

    @pytest.fixture
    def no_pause(self, monkeypatch):
        monkeypatch.setattr(stream, "BETWEEN_CALLS", timedelta(0))

    def test_the_search_stops_at_the_services_last_offset(self, server, visit):
        def page(request):
            first = int(request.query["offset"])
            return {"total": {"value": 9000}, "hits": [{"id": n} for n in range(first, first + 100)]}

        server.on("/search", page)
        assert "2,100 of 9,000" in visit(max_ads=5000, location=["Umeå"], days=2).partial[0]
        wanted = {"q": "kock Umeå", "limit": "100", "offset": "2000", "sort": "pubdate-desc", "published-after": "2880"}
        assert server.requests[-1].query == wanted
        assert server.requests[-1].headers["x-feature-freetext-bool-method"] == "and"

    @pytest.mark.slow
    @pytest.mark.usefixtures("no_pause")
    def test_the_snapshot_then_the_changes(self, server, visit, monkeypatch):
        monkeypatch.setattr(stream, "PIECE_BYTES", 70)
        server.on("/v2/snapshot", lines(ad(1), ad(2), ad(3)), lines(ad(3), ad(4)))
        server.on("/v2/stream", lines({"id": "2", "removed": True}, ad(4)), b"")
        for path in ("/v2/snapshot", "/v2/stream", "/v2/stream"):
            assert visit("snapshot").problems == []
            assert (server.paths, server.requests[0].headers["Accept"]) == ([path], "application/jsonl")
        assert list(server.requests[0].query) == ["updated-after"]
        assert visit.statuses() == {1: "open", 2: "closed", 3: "open", 4: "open"}
        assert visit.workspace.status()["sources"]["jobtech"]["extract"]["out"] == 4
        monkeypatch.setattr(stream, "SNAPSHOT_LASTS", timedelta(0))
        visit("snapshot")
        assert visit.statuses() == {1: "closed", 2: "closed", 3: "open", 4: "open"}

    def test_one_stream_call_a_minute(self, server, visit):
        server.on("/v2/snapshot", lines(ad(1)))
        visit("snapshot")
        assert visit("snapshot").partial
        assert server.requests == []

    @pytest.mark.parametrize("body", [b"", b"<p>Back soon</p>"])
    def test_a_broken_snapshot_is_asked_for_again(self, server, visit, body):
        server.on("/v2/snapshot", body, lines(ad(3)))
        assert "wrong shape" in visit("snapshot").problems[0]
        assert visit("snapshot").problems == []
        assert visit.ads() == [3]

    @pytest.mark.usefixtures("no_pause")
    @pytest.mark.parametrize("end", ["dropped", "within a line", "after a line"])
    def test_transfers_that_end_after_ten_minutes_lose_and_close_nothing(self, server, visit, monkeypatch, end):
        clock = SimpleNamespace(now=0, monotonic=lambda: clock.now)
        monkeypatch.setattr(stream, "time", clock)
        ages = {1: 200, 2: 20, 3: 6, 4: 5, 5: 1}  # days since each ad changed
        changed = {n: (datetime.now(UTC) - timedelta(days=age)).isoformat() for n, age in ages.items()}

        def transfer(request):
            """Two ads fit in ten minutes."""
            after, before = request.query.get("updated-after", ""), request.query.get("updated-before", "9")
            ads = [ad(n) | {"headline": f"Cook {n} \ud83d"} for n, at in changed.items() if after < at < before]
            fits = len(lines(*ads[:2]))
            clock.now += 600 * (len(ads) > 2 and end == "after a line")
            if end == "dropped" and len(ads) > 2:
                return Answer(lines(*ads), cut_at=fits)
            return lines(*ads)[: fits + 9 * (end == "within a line")]

        server.on("/v2/*", transfer)
        assert visit("snapshot").problems == []
        assert [row["live"] for row in visit.rows()] == [True] * len(ages)
        assert (visit("snapshot").problems, server.paths) == ([], ["/v2/stream"])

    @pytest.mark.usefixtures("no_pause")
    def test_changes_that_keep_being_cut_off_go_on_in_the_next_run(self, server, visit):
        cut = lines(ad(8), ad(9))[:-9]
        server.on("/v2/snapshot", cut)
        server.on("/v2/stream", lines(ad(1)), cut)
        assert "keeps cutting" in visit("snapshot").problems[0]
        reached = server.requests[1].query["updated-before"]
        server.on("/v2/stream", lines(ad(2)), b"")
        assert visit("snapshot").problems == []
        overlap = datetime.fromisoformat(reached) - datetime.fromisoformat(server.requests[0].query["updated-after"])
        assert (overlap, visit.ads()) == (stream.OVERLAP, [1, 2])

    @pytest.mark.slow
    @pytest.mark.parametrize("target", ["volvo", "snapshot"])
    def test_recorded(self, server, visit, shared, target):
        server.on("/search", recorded(shared, "jobtech/search.json"))
        server.on("/v2/snapshot", lines(recorded_json(shared, "jobtech/ad.json")))
        [row] = read_all(visit, target)
        check([row], "Group", company="Volvo Personvagnar AB", city="Stockholm", country="SE", salary_raw=None)
        check([row], "Group", posted_at="2024-04-24", expires_at="2024-05-08", employment_types=["full_time"])
        assert round(row["latitude"]) == 59
        assert "Contact Person" not in str(row)
