import pytest

from jobextract.extract.feeds import read_feed, read_xml

ITEM = {"id": "7", "url": "https://example.com/7", "title": "Café cook", "content": "<p>Cook</p>", "published": "May"}
FEEDS = {
    "rss": """<?xml version="1.0" encoding="ISO-8859-1"?>
        <rss xmlns:content="urn:c" xmlns:atom="urn:a"><channel><title>Acme</title><atom:link rel="next" href="?p=2"/>
        <item><guid>7</guid><link>https://example.com/7</link><title>Café cook</title><pubDate>May</pubDate>
        <description>A teaser</description><content:encoded><![CDATA[<p>Cook</p>]]></content:encoded></item>
        </channel></rss>""".encode("latin-1"),
    "atom": """\ufeff<feed xmlns="http://www.w3.org/2005/Atom"><title>Acme</title><link rel="next" href="?p=2"/>
        <entry><id>7</id><link rel="edit" href="x"/><link href="https://example.com/7"/><title>Café cook</title>
        <published>May</published><content type="html">&lt;p&gt;Cook&lt;/p&gt;</content></entry></feed>""".encode(),
    "json": """ {"title": "Acme", "next_url": "?p=2", "items": [{"id": "7", "url": "https://example.com/7",
        "title": "Café cook", "content_html": "<p>Cook</p>", "date_published": "May"}]}""".encode(),
}


@pytest.mark.parametrize("kind", FEEDS)
def test_every_kind_of_feed_has_one_shape(kind):
    feed = read_feed(FEEDS[kind])
    assert (feed.title, feed.items, feed.next_url) == ("Acme", [ITEM], "?p=2")


def test_markup_that_was_not_escaped_stays_markup():
    assert read_xml(b"<a><text>Cook <b>well</b> daily</text></a>", "a") == {"text": "Cook <b>well</b> daily"}


@pytest.mark.parametrize("body", [b"", b"<html><p>Soon</p></html>", b"<rss><channel><item>", b"{}", b"[]", b"{"])
def test_anything_else_is_refused(body):
    with pytest.raises(ValueError):
        read_feed(body)


def test_entities_are_never_expanded(tmp_path):
    (tmp_path / "private").write_text("private")
    nested = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    for entities in (f'<!ENTITY e0 "ha">{nested}', f'<!ENTITY e9 SYSTEM "{(tmp_path / "private").as_uri()}">'):
        with pytest.raises(ValueError, match="XML"):
            read_xml(f"<!DOCTYPE a [{entities}]><a><b>&e9;</b></a>".encode(), "a")


def test_forbidden_characters_are_fixed_in_the_declared_encoding_but_a_cut_off_document_is_refused():
    text = "<?xml version='1.0' encoding='ISO-8859-1'?><a><b>Küche & Bar&#x0B;&lt;</b><c><![CDATA[&nbsp;\x01]]></c></a>"
    assert read_xml(text.encode("latin-1"), "a") == {"b": "Küche & Bar<", "c": "&nbsp;"}
    with pytest.raises(ValueError, match="not well-formed"):
        read_xml(text.encode("latin-1")[:-4], "a")
