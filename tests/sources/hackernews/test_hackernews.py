import pytest
from jobextract.sources.hackernews.normalise_comment import read_comment

from jobextract.normalise import html_to_text
from jobextract.util.errors import Skip
from tests.support.boards import check, read_all, recorded
from tests.support.faults import SourceFaults

THREADS = [
    {"objectID": "31", "title": "Ask HN: Who wants to be hired? (May 2026)", "created_at": "2026-05-01T15:00:00Z"},
    {"objectID": "30", "title": "Ask HN: Who is hiring? (May 2026)", "created_at": "2026-05-01T15:00:00Z"},
    {"objectID": "20", "title": "Ask HN: Who is hiring? (April 2026)", "created_at": "2026-04-01T15:00:00Z"},
]


def thread(numbers, title="Ask HN: Who is hiring?"):
    reply = {"id": 999, "text": "Inn | Head of Cook 999 | Remote", "children": []}
    comments = [{"id": n, "text": f"Inn | Head of Cook {n} | Remote", "children": [reply]} for n in numbers]
    return {"title": title, "children": [*comments, {"id": 998, "text": None, "children": []}]}


@pytest.mark.parametrize(
    ("text", "company", "title", "location", "salary"),
    [
        ("Ferrow | Data Engineer | Oslo, Norway | €70k", "Ferrow", "Data Engineer", ["Oslo, Norway"], "€70k"),
        ("Ferrow (YC W22)|REMOTE|Full-time|QA Lead||", "Ferrow", "QA Lead", ["REMOTE"], None),
        ("Senior Rust Developer | Ferrow | Berlin", "Ferrow", "Senior Rust Developer", ["Berlin"], None),
        ("Austin, TX | Ferrow | Designer", "Ferrow", "Designer", ["Austin, TX"], None),
        ("Ferrow - Site Reliability Engineer - London", "Ferrow", "Site Reliability Engineer", ["London"], None),
        ("Ferrow (Lisbon, hybrid) — iOS Developer — Swift", "Ferrow", "iOS Developer", ["Lisbon, hybrid"], None),
        ("Ferrow; Analyst; Toronto; ONSITE", "Ferrow", "Analyst", ["Toronto", "ONSITE"], None),
        ("Lead Ferry | Backend Engineer | Remote", "Lead Ferry", "Backend Engineer", ["Remote"], None),
        ("Ferrow | SRE | Designer | $9M raised | $120k", "Ferrow", "SRE; Designer", [], "$120k"),
        ("Ferrow | Engineer | Elixir, Phoenix | Remote", "Ferrow", "Engineer", ["Remote"], None),
        ("Ferrow | Full Stack | Paris | VISA", "Ferrow", "Full Stack", ["Paris"], None),
        ("Ferrow [https://example.com] | Writer | Remote", "Ferrow", "Writer", ["Remote"], None),
        (
            "Ferrow | Multiple Roles | Remote<p>Our engineers ship daily.<p>- Staff Engineer: search\n- Tester (web)",
            *("Ferrow", "Staff Engineer; Tester", ["Remote"], None),
        ),
        ("Ferrow is hiring a platform engineer to run our ferries.", "Ferrow", "platform engineer", [], None),
        ("We are hiring a data analyst. Apply soon.", None, "data analyst", [], None),
        ("Ferrow | Dublin | Full-time<p>We sell tickets.", "Ferrow", "Ferrow | Dublin | Full-time", ["Dublin"], None),
    ],
)
def test_the_first_line(text, company, title, location, salary):
    posting = read_comment(text)
    assert (posting.company, posting.title, posting.location, posting.salary) == (company, title, location, salary)


@pytest.mark.parametrize(
    "text",
    [
        "[flagged]",
        "Is there a thread for designers?",
        "SEEKING WORK | Remote | Go",
        "Location: Riga<p>Willing to relocate: no<p>Looking for backend work",
        "<p>",
    ],
)
def test_what_is_no_ad(text):
    with pytest.raises(Skip):
        read_comment(text)


@pytest.mark.parametrize(
    ("text", "sponsorship"),
    [
        ("Ferrow | Tester | Paris | ONSITE, VISA", "offered"),
        ("Ferrow | Tester | Paris | No visa", "not_offered"),
        ("Visa | Tester | Paris", None),
    ],
)
def test_the_visa_tag(text, sponsorship):
    posting = read_comment(text)
    found = posting.visa_sponsorship
    assert (found and found.value) == sponsorship
    assert html_to_text(posting.description) == text and (not found or found.text in text)


def test_a_shortened_link_is_restored():
    posting = read_comment(
        'Ferrow | Tester<p><a href="https:&#x2F;&#x2F;example.com&#x2F;jobs&#x2F;48213">https:...</a>'
    )
    assert posting.apply_url == "https://example.com/jobs/48213"
    assert "..." not in posting.description


class TestHackerNews(SourceFaults):
    source, target = "hackernews", "latest"

    def serve(self, server, numbers):
        server.on("/api/v1/search_by_date?tags=story,author_whoishiring", {"hits": THREADS})
        server.on("/api/v1/items/30", thread(numbers))

    def test_a_month(self, server, visit):
        self.serve(server, [1])
        server.on("/api/v1/items/20", thread([2]))
        assert visit("2026-04", "2026-03", "cooks").failed == ["2026-03", "cooks"]
        assert visit.ads() == [2]

    def test_the_thread_of_job_seekers_is_refused(self, server, visit):
        server.on("/api/v1/items/31", thread([1], THREADS[0]["title"]))
        assert "Check the id" in visit("31").problems[0]
        assert visit.ads() == []

    @pytest.mark.slow
    def test_recorded(self, server, visit, shared):
        server.on("/api/v1/search_by_date?tags=story,author_whoishiring", recorded(shared, "hackernews/threads.json"))
        server.on("/api/v1/search_by_date?tags=comment,story_49922569", recorded(shared, "hackernews/comments.json"))
        rows = read_all(visit)
        assert len(rows) == 6
        check(rows, "On-Premises SRE", company="Wave", work_mode="remote", salary_max=185500, posted_at="2026-07-09")
        check(
            rows, "Senior Software", company="ResortPass", city="New York City", work_mode="onsite", salary_max=180000
        )
        check(rows, "Engineering Leads; Senior Engineers", company="This Dot Labs")
