import json

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from jobextract.extract.pages import Page, find_ads
from jobextract.source import Reply
from jobextract.util.errors import Dropped

URL = "https://ferry.example/jobs/812"
TEXT = "Moor the ferry, check tickets and keep the car deck safe in all weathers. " * 6
AD = {
    "@type": "JobPosting",
    "title": "Deckhand",
    "description": TEXT,
    "datePosted": "2026-04-03",
    "hiringOrganization": {"name": "Skerry Ferries"},
    "jobLocation": {"address": {"addressLocality": "Oban"}},
}
BLOCK = json.dumps(AD)


def script(value):
    return f'<script type="application/ld+json">{value if isinstance(value, str) else json.dumps(value)}</script>'


def ads(html, url=URL, **reply):
    return find_ads(Page(Reply(url=url, body=html.encode() if isinstance(html, str) else html, **reply)))


def reason(html, **options):
    with pytest.raises(Dropped) as dropped:
        ads(html, **options)
    return dropped.value.reason


@pytest.mark.parametrize(
    "html",
    [
        script(BLOCK),
        script(BLOCK).replace("ld+json", "ld&#x2B;json"),
        script(BLOCK).replace('"application/ld+json"', "'application/ld+json; charset=utf-8' nonce=x"),
        script(BLOCK).replace("script", "SCRIPT", 1).replace("</script", "</SCRIPT"),
        script(f"<!-- {BLOCK} -->"),
        script(f"/*<![CDATA[*/{BLOCK}/*]]>*/"),
        script(f"//<![CDATA[\n{BLOCK}\n//]]>"),
        script('{"@type": "WebSite"}\n' + BLOCK),
        script(BLOCK[:-1] + ",}"),
        script(BLOCK.replace('"Deckhand",', '"Deckhand"\n')),
        script(BLOCK.replace('"Deckhand",', '"Deckhand", // as advertised\n')),
        script(BLOCK.replace("car deck", 'so-called "car deck", too,')),
        script(BLOCK.replace("car deck", "car\\'s \\deck\n\ud83d".replace("\ud83d", "\\ud83d"))),
        script(BLOCK.replace('"', "&quot;")),
        script(BLOCK.replace('"', "'")),
        script(BLOCK.replace('"JobPosting"', '"https://schema.org/jobPosting"').replace('"title"', '"schema:Title"')),
        script({"@type": "WebPage", "mainEntity": AD | {"title": {"@value": "Deckhand", "@language": "en"}}}),
        script(AD | {"hiringOrganization": {"@id": "#us"}}) + script({"@id": "#us", "name": "Skerry Ferries"}),
        script(BLOCK) + script(AD | {"description": "Short."}),
        script(BLOCK) + "<div><p>The capture ends he",
        script(BLOCK).removesuffix("</script>"),
    ],
    ids=lambda _: "",
)
def test_json_ld_as_sites_write_it(html):
    [ad] = ads(html)
    assert (ad["title"], ad["hiringOrganization"]["name"], ad["_tier"]) == ("Deckhand", "Skerry Ferries", "json-ld")
    assert ad["description"].endswith("all weathers. ")
    msgspec.json.encode(ad)


def test_good_json_ld_builds_no_tree():
    page = Page(Reply(url=URL, body=script(AD).encode()))
    find_ads(page)
    assert "tree" not in vars(page)


@pytest.mark.parametrize(
    ("encoding", "head", "header"),
    [
        ("cp1252", '<meta charset="iso-8859-1">', ""),
        ("cp1252", "", "text/html; charset=windows-1252"),
        ("utf-16", "", ""),
        ("utf-8-sig", '<meta charset="iso-8859-1">', ""),
        ("utf-8", "", ""),
    ],
)
def test_encodings(encoding, head, header):
    html = head + script(json.dumps(AD | {"title": "Fährführer"}, ensure_ascii=False))
    assert ads(html.encode(encoding), content_type=header)[0]["title"] == "Fährführer"


def test_a_cut_off_block_is_set_aside():
    assert reason(script(BLOCK)[:200]) == "unreadable_page"


def test_microdata_keeps_nested_items_apart_and_joins_the_text():
    [ad] = ads("""<div itemscope itemtype="http://schema.org/JobPosting" itemref="when"><h1 itemprop="title">Cooper</h1>
        <p itemprop="hiringOrganization" itemscope><b itemprop="name">Stave Works</b><i itemprop="description">Old</i>
        <div itemprop="description"><p>Raise casks.</p></div><div itemprop="description">Char them.</div></div>
        <time id="when" itemprop="datePosted" datetime="2026-01-02">Friday</time>""")
    assert (ad["_tier"], ad["datePosted"], ad["hiringOrganization"]["name"]) == (
        "microdata",
        "2026-01-02",
        "Stave Works",
    )
    assert ad["description"] == "<div><p>Raise casks.</p></div><div>Char them.</div>"


@pytest.mark.parametrize(("scope", "prefix"), [('typeof="s:JobPosting"', "s:"), ('typeof="WebPage"', "")])
def test_rdfa_with_a_prefix_or_without_its_type(scope, prefix):
    [ad] = ads(f"""<body prefix="s: http://schema.org/"><div {scope}><h1 property="{prefix}title">Küfer</h1>
        <p property="{prefix}hiringOrganization" typeof="Organization"><b property="{prefix}name">Stave Works</b></p>
        <div property="{prefix}description"><ul><li>Raise casks</li></ul></div></div>""")
    assert (ad["_tier"], ad["title"], ad["hiringOrganization"]["name"]) == ("rdfa", "Küfer", "Stave Works")
    assert ad["description"] == "<ul><li>Raise casks</li></ul>"


def test_rdfa_gives_the_same_fields_at_each_reading():
    page = """<div vocab="http://schema.org/" typeof="JobPosting"><h1 property="title">Küfer</h1>
        <p property="hiringOrganization" typeof="Organization"><b property="name">Stave Works</b></p></div>"""
    assert ads(page) == ads(page)


def test_a_lower_tier_fills_what_markup_lacks():
    [ad] = ads(script(AD | {"description": None}) + f"<h1>Deckhand</h1><p>Salary: £29,000</p><div><p>{TEXT}</p></div>")
    assert "car deck" in ad["description"]
    assert (ad["baseSalary"], ad["_tiers"]["description"]) == ("£29,000", "visible")


def others(count, description):
    return [AD | {"title": f"Purser {n}", "url": f"/jobs/{n}0", "description": description} for n in range(count)]


@pytest.mark.parametrize("teasers", [others(3, None), others(3, "Sell tickets and..."), others(9, "Sell tickets.")])
def test_teasers_are_no_ads(teasers):
    assert reason("<title>Jobs at Skerry</title>" + script(teasers), url="https://ferry.example/jobs") == "listing"
    assert [ad["title"] for ad in ads(script([*teasers, AD]))] == ["Deckhand"]


def test_whole_ads_on_one_page_keep_their_own_addresses():
    assert [ad["_address"] for ad in ads(script(others(2, TEXT)))] == [
        f"https://ferry.example/jobs/{n}0" for n in (0, 1)
    ]


def test_a_careers_page_that_calls_itself_an_ad():
    assert reason(script(AD | {"title": "Work with us", "datePosted": None})) == "listing"


def test_references_cannot_multiply_a_page():
    nodes = [{"@id": f"#{n}", "name": "x", "next": [{"@id": f"#{n + 1}"}] * 300} for n in range(6)]
    [ad] = ads(script([AD | {"jobLocation": {"@id": "#0"}}, *nodes]))
    assert len(msgspec.json.encode(ad)) < 10_000_000


def test_nesting_past_the_limit_is_refused():
    assert reason(script("[" * 300 + BLOCK + "]" * 300)) == "too_deep"


def test_microdata_ads_that_are_never_closed_are_read_up_to_the_limit():
    opened = '<div itemscope itemtype="JobPosting"><b itemprop="title">Miller {}</b><p itemprop="description">Mill.</p>'
    assert len(ads("".join(map(opened.format, range(200))))) == 200
    assert len(ads("</div>".join(map(opened.format, range(500))))) == 500
    assert reason("".join(map(opened.format, range(500)))) == "too_deep"


FRAGMENTS = [
    script(BLOCK),
    BLOCK,
    BLOCK[:90],
    "<script>x=",
    "</script>",
    '"',
    "\\",
    "<h1>",
    "<th>",
    "<li>",
    "Location:",
]
FRAGMENTS += [
    "<div itemscope itemtype=JobPosting>",
    "<a itemprop=title href=//[>",
    "<link rel=canonical href=//[>",
    TEXT,
]


@given(st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=5), max_size=12))
def test_any_page_gives_titled_ads_or_a_reason(parts):
    try:
        assert all(ad["title"] for ad in ads("".join(parts)))
    except Dropped as dropped:
        assert dropped.reason in {"no_job_posting", "not_html", "listing", "unreadable_page"}
