from tests.support.faults import SourceFaults
from tests.support.server import Answer, redirect


def feed(texts):
    def position(number, text):
        part = text and f"<jobDescription><name>Tasks</name><value><![CDATA[{text}]]></value></jobDescription>"
        return (
            f"<position><id>{number}</id><name>Cook {number}</name><jobDescriptions>{part}</jobDescriptions></position>"
        )

    return f"<workzag-jobs>{''.join(position(*pair) for pair in texts.items())}</workzag-jobs>"


class TestPersonio(SourceFaults):
    source, target = "personio", "acme"

    def serve(self, server, numbers):
        server.on("/xml", feed(dict.fromkeys(numbers, "<p>Kochen</p>")))

    def test_a_redirect_away_is_an_unknown_board(self, server, visit):
        with type(server)() as home_page:
            server.on("/xml", redirect(home_page.url, 307))
            assert "may not exist" in visit().problems[0]
            assert home_page.requests == []

    def test_a_deleted_boards_jobs_close(self, server, visit):
        self.check_that_a_lasting_redirect_closes(server, visit, "/xml", 307)

    def test_a_board_is_asked_where_it_was_given_and_else_on_the_other_domain(self, server, visit):
        mirror = {"base_url": server.url + "/{target}.jobs.personio.de"}
        server.on("/acme.jobs.personio.com/xml", feed({1: "Kochen"}))
        assert visit("https://acme.jobs.personio.com/job/1", **mirror).problems == []
        assert not any(".de/" in path for path in server.paths)
        assert visit("acme", **mirror).problems == []
        assert [(row["url"], row["status"]) for row in visit.rows()] == [
            ("https://acme.jobs.personio.com/job/1", "open")
        ]

    def test_other_languages_are_asked_only_while_an_ad_lacks_its_text(self, server, visit):
        server.on("/xml", feed({1: "Kochen", 2: ""}))
        server.on("/xml?language=en", feed({1: "Cooking", 2: "Baking"}))
        server.on("/", "<title>Jobs bei Acme Küchen GmbH</title>")
        assert visit().problems == []
        assert server.paths.count("/xml") == 2
        assert [(row["description"], row["company"]) for row in visit.rows()] == [
            ("Tasks\n\nKochen", "Acme Küchen GmbH"),
            ("Tasks\n\nBaking", "Acme Küchen GmbH"),
        ]

    def test_a_language_that_is_not_served_is_passed_over(self, server, visit):
        server.on("/xml", feed({1: ""}))
        server.on("/xml?language=en", Answer("", 404))
        server.on("/xml?language=de", feed({1: "Kochen"}))
        assert visit().problems == []
        assert [(row["description"], row["status"]) for row in visit.rows()] == [("Tasks\n\nKochen", "open")]
