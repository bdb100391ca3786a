"""An invented job API, as a source and as the server behind it."""

import pytest

from jobextract.source import Posting, Source, registry
from tests.support.ads import prose
from tests.support.server import Server


class Board(Source):
    """An invented board."""

    name = "board"
    kind = "employer"
    is_api = lists_all = ids_within_target = True
    min_fill = {"description": 0.9}
    ignored_fields = ("views",)

    def download(self, http, target):
        http.get(f"{self.base_url}/{target}")

    def listed(self, reply):
        return [job["id"] for job in reply.json()["jobs"]]

    def extract(self, reply):
        return reply.json()["jobs"]

    def normalise(self, ad):
        return Posting(
            source_id=ad.require("id"),
            title=ad.require("name").strip(),
            url=f"https://quennell.example/jobs/{ad.get('id')}",
            company="Quennell Cycles",
            location="Leeds, UK",
            description=ad.get("body"),
        )


def job(number, **fields):
    return {"id": number, "name": f"Planner {number}0", "body": prose(number), **fields}


@pytest.fixture
def night(workspace, monkeypatch):
    """Run `board` against what its server is to answer: a list of jobs, or any `Answer`."""
    monkeypatch.setitem(registry._plug_in_modules(), "board", __name__)
    with Server() as server:

        def run(answer):
            server.on("/quennell", {"jobs": answer} if isinstance(answer, list) else answer)
            return workspace.run("board", "quennell", base_url=server.url, delay=0, workers=1)

        yield run
    registry.source_class.cache_clear()
