import pytest

from tests.support.boards import check, read_all, recorded
from tests.support.faults import SourceFaults
from tests.support.server import redirect


def feed(numbers):
    link = "https://weworkremotely.com/remote-jobs/cook"
    items = (
        f"<item><title>Inn: Cook {n}</title><guid>{link}-{n}</guid><link>{link}-{n}</link></item>" for n in numbers
    )
    return f"<rss><channel>{''.join(items)}</channel></rss>"


class TestWeWorkRemotely(SourceFaults):
    source, target = "weworkremotely", "design"
    lists_all = True
    unknown = redirect("/remote-jobs.rss", 301)

    def serve(self, server, numbers):
        server.on("/categories/remote-design-jobs.rss", feed(numbers))

    def test_the_general_feed_is_not_whole(self, server, visit):
        server.on("/remote-jobs.rss", feed([1]))
        visit("all")
        assert (visit.ads(), visit.wholes()) == ([1], [False])

    @pytest.mark.parametrize(
        "target", ["Design", "remote-design-jobs", "https://weworkremotely.com/categories/remote-design-jobs.rss"]
    )
    def test_spellings_of_a_category(self, server, visit, target):
        self.serve(server, [1])
        assert visit(target).problems == []

    @pytest.mark.slow
    @pytest.mark.parametrize(("name", "count"), [("all.xml", 4), ("back-end.xml", 7), ("full-stack.xml.gz", 41)])
    def test_recorded(self, server, visit, shared, name, count):  # the last feed has one of its 42 items twice
        server.on("/*", recorded(shared, f"weworkremotely/{name}"))
        rows = read_all(visit)
        assert len(rows) == count
        assert not any(row["description"].startswith("Headquarters") for row in rows)
        if name == "all.xml":
            check(rows, "Maths", company="Mathmo", company_website="http://www.mathmo.com/", expires_at="2026-08-09")
        if name == "full-stack.xml.gz":
            assert {"AD", "BA", "BO"} < set(max((row["remote_countries"] for row in rows), key=len))
