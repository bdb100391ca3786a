"""XML feeds are read as tables."""

import gzip

import pytest

import jobextract
from jobextract.util import limits
from jobextract.util.errors import JobextractError

URL, TEXT = "https://example.com/job/71", "You will cut and fit panes."
JOB = f"""<job><title><![CDATA[Glazier]]></title><date>Tue, 03 Mar 2026 09:00:00 GMT</date><url>{URL}</url>
    <company>Klar</company><city>Leeds</city><country>GB</country><description>{TEXT}</description></job>"""
FEEDS = {
    "source": f'<?xml version="1.0"?>\n<!-- nightly -->\n<source><publisher>Klar</publisher>{JOB}</source>',
    "nested": f"<source><jobs>{JOB}</jobs></source>",
    "rss": f"""<rss><channel><title>Jobs</title><item><title>Glazier</title><link>{URL}</link>
        <pubDate>Tue, 03 Mar 2026 09:00:00 GMT</pubDate><description>{TEXT}</description></item></channel></rss>""",
    "atom": f"""<feed xmlns="http://www.w3.org/2005/Atom"><entry><title>Glazier</title><link href="{URL}"/>
        <published>2026-03-03T09:00:00Z</published><content>{TEXT}</content></entry></feed>""",
}
SAVED = {
    "plain": str.encode,
    "marked": lambda text: text.encode("utf-8-sig"),
    "wide": lambda text: text.encode("utf-16"),
    "gzip": lambda text: gzip.compress(text.encode()),
}


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("kind", FEEDS)
def test_a_feed_gives_its_ads(tmp_path, kind, saved):
    (tmp_path / "feed").write_bytes(SAVED[saved](FEEDS[kind]))
    [ad] = jobextract.parse(tmp_path / "feed")
    assert (ad["title"], ad["url"], ad["description"]) == ("Glazier", URL, TEXT)
    assert str(ad["posted_at"]).startswith("2026-03-03")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("<urlset><url><loc>https://example.com</loc></url></urlset>", "<urlset> is no feed"),
        (FEEDS["source"][:-30], "not well-formed"),
        ("<rss><channel/></rss>", "no rows"),
        (f"<source>{JOB * 9}</source>", "the limit"),
    ],
    ids=["sitemap", "cut", "empty", "large"],
)
def test_other_xml_is_refused_with_its_cause(tmp_path, monkeypatch, content, cause):
    monkeypatch.setattr(limits, "RECORD_BYTES", 1000)
    (tmp_path / "ads.xml").write_text(content)
    with pytest.raises(JobextractError, match=cause):
        list(jobextract.parse(tmp_path / "ads.xml"))
